"""Real worker processes, on a fake clock."""

import multiprocessing
import os
import time
from functools import partial
from pathlib import Path
from queue import SimpleQueue

import pytest
from twisted.internet.task import Clock

from teahouse_protocol import pb
from teahouse_server.runtime import workers
from tests.support.real.commands import with_settings
from tests.support.real.processes import wait_for
from tests.support.real.raw import Raw


class Reactor(Clock):
    def __init__(self):
        super().__init__()
        self.from_threads = SimpleQueue()

    def callFromThread(self, call, *args):
        self.from_threads.put(partial(call, *args))


@pytest.fixture
def reactor():
    return Reactor()


@pytest.fixture
def run(reactor):
    """Gives the work's result, or the class of its failure."""
    pool = workers.WorkerPool(reactor, 1)

    def run(work, after_s=0):
        outcome = []
        pool.run(work, 2).addErrback(lambda failure: failure.type).addCallback(outcome.append)
        reactor.advance(after_s)
        while not outcome:
            reactor.from_threads.get(timeout=60)()
        return outcome[0]

    yield run
    pool.close()
    wait_for(lambda: not multiprocessing.active_children())


def test_work_runs_in_another_process_and_its_exception_comes_back(run):
    worker = run(os.getpid)
    assert (run(partial(divmod, 1, 0)), run(os.getpid)) == (ZeroDivisionError, worker)
    assert worker != os.getpid()


@pytest.mark.parametrize(("work", "after_s"), [(partial(os._exit, 1), 0), (partial(time.sleep, 600), 2)])
def test_one_that_dies_or_hangs_is_replaced_after_a_rest(run, reactor, work, after_s):
    first = run(os.getpid)
    reactor.advance(workers.START_S)
    assert [run(work, after_s), run(os.getpid)] == [workers.NoAnswer] * 2
    wait_for(lambda: not multiprocessing.active_children())
    reactor.advance(workers.REST_S)
    assert run(os.getpid) not in (first, workers.NoAnswer)


def children(pid):
    return [
        int(each)
        for listing in Path(f"/proc/{pid}/task").glob("*/children")
        for each in listing.read_text().split()
    ]


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and ") Z " not in stat.read_text()


@pytest.mark.slow
@pytest.mark.parametrize("end", ["kill", "stop"])
def test_a_game_outlives_the_servers_workers_and_none_outlives_the_server(tmp_path, end):
    with with_settings(tmp_path, "durations = { bot_pause = 0.05, trustee_pause = 0.05 }") as server:

        def begin():
            player = Raw(server)
            player.ask(sit={"room_id": "doudizhu-3", "alone": True})
            for request in ({"add_bot": {}}, {"add_bot": {}}, {"ready": {}}):
                player.ask(**request)
            player.until(lambda table: table.HasField("game"))
            player.ask(set_trustee={"on": True})
            player.until(lambda table: table.seq > 15)
            return player, children(server.process.pid)

        assert children(server.process.pid) == []
        player, started = begin()
        assert started
        getattr(server, end)()
        wait_for(lambda: not any(map(is_running, started)))
        server.start()
        player, started = begin()
        for pid in started:
            if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes():
                os.kill(pid, 9)
        player.until(lambda table: table.HasField("last_result"))
        assert player.table.last_result.ending == pb.ENDING_PLAYED
        wait_for(lambda: "A worker process" in server.log.read_text())
        assert "Traceback" not in server.log.read_text()
