"""The measurements. Each has a server of its own, newly started."""

import math
import sys
import tempfile
from contextlib import closing, contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from time import perf_counter

from tests.benchmarks.bench import node
from tests.benchmarks.bench.driver import SEATS, Driver, Window
from tests.benchmarks.bench.process import Process, free_port
from tests.benchmarks.bench.relays import AutobahnTable, BoardgameTable, ColyseusTable
from tests.benchmarks.bench.teahouse import Client, Pinger, TeahouseTable, hand_in
from tests.benchmarks.bench.wire import HOST, Failure, Loop

SETTLE_S = 1
PEAK_P99_MS = 50
TRIALS = 6
TRIAL_S = 3
STRIDE = 1.6
SATURATED = 0.9


class Server(StrEnum):
    TEAHOUSE = "teahouse"
    RELEASE = "release"
    COLYSEUS = "colyseus"
    BOARDGAME = "boardgame.io"
    AUTOBAHN = "autobahn"


TABLES = {
    Server.TEAHOUSE: TeahouseTable,
    Server.RELEASE: TeahouseTable,
    Server.COLYSEUS: ColyseusTable,
    Server.BOARDGAME: BoardgameTable,
    Server.AUTOBAHN: AutobahnTable,
}


@dataclass(frozen=True)
class Steady:
    tables: int
    window: Window
    kib_per_connection: float


@dataclass(frozen=True)
class Peak:
    held: Window | None
    broke: Window | None
    limit: str


@dataclass(frozen=True)
class Crowd:
    players: int
    window: Window
    kib_per_player: float
    longest_pause_ms: float


@dataclass(frozen=True)
class Restart:
    tables: int
    seconds: float


def note(text):
    print(text, file=sys.stderr, flush=True)


def _command(server, port, folder):
    match server:
        case Server.TEAHOUSE | Server.RELEASE:
            python = sys.executable if server is Server.TEAHOUSE else node.VENV / "release" / "bin" / "python"
            place = ["--host", HOST, "--port", port, "--database", folder / "teahouse.db"]
            return [python, "-m", "teahouse_server", "serve", "--load-test", *place]
        case Server.COLYSEUS:
            return [*node.command("colyseus.mjs"), port]
        case Server.BOARDGAME:
            return [*node.command("boardgame.cjs"), port]
        case Server.AUTOBAHN:
            return [sys.executable, node.PEERS / "relay.py", port]


@contextmanager
def seated(server, tables, options):
    """A driver with its tables warmed up, and the memory that the server had while idle."""
    with tempfile.TemporaryDirectory(prefix="bench-", dir=options.folder) as name:
        folder, port = Path(name), free_port()
        process = Process(_command(server, port, folder), options.server_core, folder / "log", options.wrap)
        with closing(Loop(port)) as loop:
            try:
                process.start()
                idle_kib = process.resident_kib()
                note(f"{server}: process {process.pid}; seating {tables} tables")
                driver = Driver(loop, process)
                driver.seat(TABLES[server], tables)
                yield driver, idle_kib
                if "Traceback" in process.log.read_text():
                    raise Failure("the server logged an error")
            except (Failure, OSError) as fault:
                raise Failure(f"{server}: {fault}\n{process.log.read_text()[-2000:]}") from None
            finally:
                process.stop()


def _measure(driver, options, each_turn=None):
    driver.play(options.rate, SETTLE_S)
    note(f"  measuring process {driver.server.pid} for {options.seconds:g} s from now")
    return driver.play(options.rate, options.seconds, each_turn=each_turn)


def steady(driver, idle_kib, options):
    window, tables = _measure(driver, options), len(driver.tables)
    return Steady(tables, window, (driver.server.resident_kib() - idle_kib) / (tables * SEATS))


def peak(driver, options):
    """Strides up or down from a guess until the limit is bracketed, and then bisects."""
    held = broke = None
    seconds = min(TRIAL_S, options.seconds)
    first = driver.play(options.rate, SETTLE_S)
    rate = options.rate / max(first.server_share, first.driver_share)
    for _ in range(TRIALS):
        trial = driver.play(round(rate), seconds, give_up=True)
        note(f"  {trial.rate} moves a second: p99 {trial.p99_ms:.1f} ms")
        if trial.p99_ms < PEAK_P99_MS:
            held = trial
        else:
            broke = trial
        if held and broke:
            rate = math.sqrt(held.rate * broke.rate)
        else:
            rate = rate * STRIDE if held else rate / STRIDE
    return Peak(held, broke, _limit(broke))


def _limit(broke):
    if broke is None:
        return "not reached; the server may do more"
    if broke.driver_share >= SATURATED:
        return "THE DRIVER; the server may do more"
    return "the server's CPU" if broke.server_share >= SATURATED else "pauses, the disk or other load"


def growth(options):
    found = []
    for tables in (max(1, options.tables * 3 // 10), options.tables * 3):
        with seated(Server.TEAHOUSE, tables, options) as (driver, idle_kib):
            found.append(steady(driver, idle_kib, options))
    return found


def crowd(options):
    tables = math.ceil(options.tables * 10 / SEATS)
    with seated(Server.TEAHOUSE, tables, options) as (driver, idle_kib):
        pinger = Pinger(driver.loop)
        driver.loop.wait_until(lambda: pinger.welcomed, "a login")
        window = _measure(driver, options, pinger.ping)
        driver.loop.wait_until(lambda: not pinger.waiting, "the answer to a ping")
        players, grown_kib = tables * SEATS, driver.server.resident_kib() - idle_kib
        return Crowd(players, window, grown_kib / players, 1000 * pinger.longest_s)


def restart(options):
    # The second loop is made first, since select takes only a low descriptor.
    with closing(Loop(0)) as loop, seated(Server.TEAHOUSE, options.tables, options) as (driver, _):
        loop.port = driver.loop.port
        player = driver.tables[-1].seats[1]
        driver.server.kill()
        began = perf_counter()
        driver.server.start()
        resumed = Client(loop, player.token)
        loop.wait_until(lambda: resumed.welcomed, "a login")
        seconds = perf_counter() - began
        snapshot = resumed.snapshot
        if not (snapshot and snapshot.HasField("view") and hand_in(snapshot.view.doudizhu, 1) == player.hand):
            raise Failure("a resumed player did not get their hand back")
        return Restart(options.tables, seconds)
