"""What still gets an answer while tables play on a disk whose every sync takes a second."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter, sleep

from teahouse_protocol import pb
from tests.benchmarks.bench.players.driver import SEATS
from tests.benchmarks.bench.players.probes import HealthProbe, RequestProbe, ping, read
from tests.benchmarks.bench.players.teahouse import Player, TeahouseTable
from tests.benchmarks.bench.players.wire import Failure, Loop
from tests.benchmarks.bench.servers import DATABASE, run_tool

SHORTEST_S, LONGEST_S = 5, 60
HOLD = "held-syncs"


@dataclass(frozen=True)
class Stall:
    seconds: float
    syncs: int
    checkpoints: int
    ping_ms: float
    health_ms: float
    read_ms: float


class PatientPlayer(Player):
    """A commit of several syncs lasts long enough to pause play. What is refused then is sent again."""

    def __init__(self, table):
        self._sent, self._refused = {}, []
        super().__init__(table)

    def request(self, message):
        super().request(message)
        self._sent[message.id] = message

    def refused(self, reply):
        if reply.error.code != pb.ERROR_CODE_STORAGE_UNAVAILABLE:
            super().refused(reply)
        self._refused.append(self._sent[reply.id])

    def answered(self, kind, reply):
        del self._sent[reply.id]
        super().answered(kind, reply)

    def status_changed(self):
        while self._refused:
            self.request(self._refused.pop())


class PatientTable(TeahouseTable):
    player = PatientPlayer

    def heard(self, update, actor):
        repeats_decision = self._decision and update.decision.id == self._decision.id
        if actor or update.seq <= self._decision_seq or not repeats_decision:  # or it is about a pause
            super().heard(update, actor)

    def confirm(self, seq):
        if self._unconfirmed == SEATS + 1:  # a pause and its end may have come before the move
            self._move_seq = max(self._move_seq, seq)
        super().confirm(seq)


def environment(folder):
    """Builds the library that holds a server's syncs, and returns the variables that load it."""
    library = folder / "hold_syncs.so"
    run_tool("cc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("hold_syncs.c"))
    return {"LD_PRELOAD": str(library), "HOLD_SYNCS": str(folder / HOLD)}


def _hold_and_probe(port, folder):
    """Holds the syncs until a checkpoint, which alone syncs the database's own file, has come and gone."""
    hold, database, synced = folder / HOLD, str(folder / DATABASE), []
    with closing(Loop(port)) as loop:
        probes = RequestProbe(loop, ping), HealthProbe(loop), RequestProbe(loop, read)
        hold.touch()
        began = perf_counter()
        try:
            while (seconds := perf_counter() - began) < LONGEST_S:
                synced = hold.read_text().splitlines()
                if seconds > SHORTEST_S and database in synced[:-1]:
                    break
                for probe in probes:
                    probe.poll()
                loop.turn(0.005)
        finally:
            hold.unlink()
        loop.wait_until(lambda: not any(probe.waiting for probe in probes), "the last answers")
    if database not in synced:
        raise Failure(f"{len(synced)} syncs were held in {LONGEST_S} s, and none was a checkpoint's")
    sleep(1)  # for the sync that is still held
    return Stall(seconds, len(synced), synced.count(database), *(max(probe.waits_ms) for probe in probes))


def measure(driver, folder, rate):
    # In a process of their own, the probes do not wait while the driver reads a second's updates.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        probing = pool.submit(_hold_and_probe, driver.loop.port, folder)
        driver.play(rate, 2 * LONGEST_S, probing.done)
        return probing.result()
