"""Work that nobody asked for takes a share of the reactor, and addresses take turns."""

from functools import partial

import pytest
from twisted.internet.defer import Deferred
from twisted.internet.task import Clock

from teahouse_server.lobby.runner import THINKING_S
from teahouse_server.runtime import spare_time
from teahouse_server.runtime.counters import Counters
from teahouse_server.runtime.workers import InLine, NoAnswer
from tests.support.world import World, step

JOB_S = 0.0003


def test_a_crowd_at_one_address_takes_its_share_and_keeps_another_waiting_for_one_job():
    clock, done = Clock(), []
    spare = spare_time.SpareTime(clock, Counters(), InLine(), 1)

    def job(address):
        clock.rightNow += JOB_S
        done.append(address)

    for _ in range(1000):
        spare.run(["crowd"], partial(job, "crowd"))
    at_once = len(done)
    spare.run(["crowd", "stranger"], partial(job, "stranger"))
    while calls := clock.getDelayedCalls():
        before = len(done)
        clock.advance(max(0, calls[0].getTime() - clock.seconds()))
        assert (len(done) - before) * JOB_S <= 2 * spare_time.SLICE_S
    assert (len(done), done.index("stranger")) == (1001, at_once + 1)
    assert len(done) * JOB_S / clock.seconds() == pytest.approx(spare_time.SHARE, rel=0.05)


class Held:
    """Workers whose answers a test gives."""

    def __init__(self):
        self.asked = []

    def run(self, work, seconds):
        assert seconds == THINKING_S
        self.asked.append((work, Deferred()))
        return self.asked[-1][1]


def thinking(world, workers):
    """A player at a table whose bot is being thought for."""
    player, before = world.guest(), len(workers.asked)
    player.ask(sit={"room_id": "classic", "alone": True})
    for request in ({"add_bot": {}}, {"add_bot": {}}, {"ready": {}}):
        player.ask(**request)
    for _ in range(10):
        step([player]) if player.deciding else world.wait(1.1)
        if len(workers.asked) > before:
            break
    return player


@pytest.fixture
def workers():
    return Held()


@pytest.mark.parametrize(("failure", "faults"), [(NoAnswer(), 0), (ZeroDivisionError(), 1)])
def test_a_worker_that_fails_costs_no_game(workers, failure, faults):
    world = World(workers=workers)
    player = thinking(world, workers)
    game, seq = player.table.game.id, player.table.seq
    workers.asked[0][1].errback(failure)
    world.wait()
    assert (player.table.game.id, player.table.seq, world.context.counters.faults) == (game, seq + 1, faults)


@pytest.mark.parametrize("change", ["paused", "void", "halted"])
def test_an_answer_for_a_table_that_has_moved_on_is_not_played(workers, change):
    world = World(workers=workers)
    player, admin = thinking(world, workers), world.admin()
    if change == "halted":
        world.context.tables.halt()
    elif change == "paused":
        admin.administer(paused=True)
    else:
        admin.ask(administer={"key": "k", "place": {"table_id": player.table.table_id}, "void_game": True})
    moves, (work, answer) = world.context.counters.moves, workers.asked[0]
    answer.callback(work())
    world.wait(2)
    assert (world.context.counters.moves, world.context.counters.faults) == (moves, 0)
    if change == "paused":
        admin.administer(paused=False)
        assert len(workers.asked) == 2


def test_only_so_many_think_at_once(workers):
    world = World(workers=workers)
    most = 2 * world.settings.limits.workers
    for _ in range(most + 1):
        thinking(world, workers)
    assert len(workers.asked) == most
    work, answer = workers.asked[0]
    answer.callback(work())
    world.wait()
    assert len(workers.asked) == most + 1
