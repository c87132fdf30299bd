"""Many tables hear of a commit or an outage over several turns of the reactor, with requests in between."""

from types import SimpleNamespace

import pytest
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_server.runtime import slices
from teahouse_server.storage.engine.group_commit import STALL_S
from tests.support.world import World, in_play


@pytest.fixture
def two_tables(monkeypatch):
    """The player on lead at each, and `finish`, until which only first slices are run."""
    world, waiting = World(), []
    first, last = in_play(world)[0], in_play(world)[0]
    moves = [player.answer(player.hint()) for player in (first, last)]
    call_later = world.clock.callLater

    def hold_slices(delay, function, *args):
        return waiting.append(args) if function is slices.for_each else call_later(delay, function, *args)

    def finish():
        while waiting:
            slices.for_each(*waiting.pop(0))
            world.wait()

    monkeypatch.setattr(slices, "SIZE", 1)
    monkeypatch.setattr(world.clock, "callLater", hold_slices)
    return SimpleNamespace(world=world, first=first, last=last, moves=moves, finish=finish, waiting=waiting)


def test_a_ping_is_answered_between_slices_and_the_commits_requests_after_the_last(two_tables):
    world, first, last = two_tables.world, two_tables.first, two_tables.last
    sent = [player.post(make_move=move) for player, move in zip((first, last), two_tables.moves, strict=True)]
    stored = world.context.store.flush()
    world.wait()
    assert first.replies[sent[0]].HasField("move_accepted")
    assert last.ask(ping={}).HasField("done")
    assert sent[1] not in last.replies and not stored.called
    two_tables.finish()
    assert last.replies[sent[1]].HasField("move_accepted") and stored.called


def test_nobody_times_out_at_a_table_that_has_yet_to_hear_of_an_outage(two_tables):
    world, last = two_tables.world, two_tables.last
    table = world.context.tables.runners[last.table.table_id].table
    world.context.node.set_storage_failing(True)
    world.broken = True
    assert not table.state.holds
    world.wait(last.table.decision.remaining_ms / 1000 + 1)
    assert table.pause == pb.PAUSE_STORAGE
    assert table.match.decision.id == last.table.decision.id


def test_a_move_is_taken_at_a_table_that_has_yet_to_hear_of_an_outages_end(two_tables):
    world, last = two_tables.world, two_tables.last
    table = world.context.tables.runners[last.table.table_id].table
    world.broken = True
    world.context.node.set_storage_failing(True)
    two_tables.finish()
    world.broken = False
    world.wait(1)
    assert table.pause == pb.PAUSE_STORAGE and not world.context.node.storage_failing
    sent = last.post(make_move=two_tables.moves[1])
    two_tables.finish()
    assert last.replies[sent].move_accepted.seq == last.table.seq
    assert not last.table.status.pause


def test_an_admins_begin_that_outlasted_an_outage_reaches_every_table(monkeypatch):
    monkeypatch.setattr(slices, "SIZE", 1)
    world = World()
    admin, tables = world.admin(), [world.seated(f"bobing-{number}", 2) for number in (1, 2, 3)]
    store, held = world.context.store, Deferred()
    with monkeypatch.context() as patch:
        patch.setattr(store, "_execute", lambda write: held.addCallback(lambda _: write()))
        admin.post(administer=pb.Administer(key="begin-everywhere", begin=True))
        world.wait(STALL_S + 1)
    held.callback(None)
    world.wait()
    assert [players[0].table.HasField("game") for players in tables] == [True] * 3


def test_the_last_status_that_anyone_hears_is_the_present_one(two_tables):
    node = two_tables.world.context.node
    node.set_draining(True)
    node.set_draining(False)
    two_tables.waiting.reverse()  # the later news overtakes, as when users leave in between
    two_tables.finish()
    for client in two_tables.world.clients:
        *_, status = (each.server_status for each in client.heard if each.HasField("server_status"))
        assert not status.draining


def test_one_failure_is_logged_and_keeps_nobody_else_waiting(caplog):
    done = []
    slices.for_each(None, [1, 0, 2], lambda number: done.append(2 // number), lambda: done.append("all"))
    assert done == [2, 1, "all"]
    assert caplog.records[0].exc_info[0] is ZeroDivisionError
