"""When a commit begins, and what goes on while it lasts."""

from queue import SimpleQueue
from threading import Event
from types import SimpleNamespace

import pytest
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_server.storage import database
from teahouse_server.storage.engine import database_thread
from teahouse_server.storage.engine.commit_pace import PERIOD_S, SQLITE_WINDOW_S, CommitPace
from teahouse_server.storage.engine.database_thread import DatabaseThread
from teahouse_server.storage.engine.group_commit import STALL_S
from tests.support.world import World, in_play, refused


def test_a_few_tables_never_wait_however_fast_they_play():
    pace = CommitPace(SQLITE_WINDOW_S)
    for turn in range(1000):
        pace.committing(turn / 2000, [turn % 5])
        assert pace.next_commit == turn / 2000


@pytest.mark.parametrize(("rate", "window_ms"), [(100, 0), (400, 3), (1000, 3), (2500, 7.5), (9000, 12)])
def test_commits_are_further_apart_as_load_grows_and_at_once_when_it_has_gone(rate, window_ms):
    pace = CommitPace(SQLITE_WINDOW_S)
    for turn in range(rate + 1):
        pace.committing(turn / rate, [turn])
    assert 1000 * (pace.next_commit - 1) == pytest.approx(window_ms, abs=0.1)
    pace.committing(later := 1 + 3 * PERIOD_S, [1])
    assert pace.next_commit == later


def test_on_a_quiet_server_one_move_after_another_waits_for_no_time():
    world = World()
    players = in_play(world)
    first = players[0].post(make_move=players[0].answer(players[0].hint()))
    world.clock.advance(0)
    second = players[1].post(make_move=players[1].answer(pb.GameMove(doudizhu={"pass_turn": {}})))
    world.clock.advance(0)
    assert players[0].replies[first].HasField("move_accepted")
    assert players[1].replies[second].HasField("move_accepted")


@pytest.fixture
def stalled(tmp_path):
    """A world whose next commit lasts until `end` is called, with a move in it."""
    with database.for_server(str(tmp_path / "t.db")) as engine:
        world = World(engine=engine)
        players, reader, store = in_play(world), world.guest(), world.context.store
        reader.ask(watch={"place": {"table_id": players[0].table.table_id}})
        reader.ask(leave=pb.Leave())  # so the table that they were last at is the one that waits
        move = players[0].answer(players[0].hint())
        usual, held = store._execute, Deferred()
        store._execute = lambda write: held.addCallback(lambda _: write())
        sent = players[0].post(make_move=move)
        world.wait()
        store._execute = usual
        yield SimpleNamespace(world=world, mover=players[0], sent=sent, reader=reader, end=held.callback)
        world.crash()


@pytest.mark.parametrize("seconds", [0, STALL_S + 1])
def test_reads_are_answered_while_a_commit_stalls(stalled, seconds):
    stalled.world.wait(seconds)
    reader = stalled.reader
    assert reader.ask(get_profile={}).profile.account.id == reader.id
    assert reader.ask(get_leaderboard={"by": "coins"}).HasField("leaderboard")
    assert reader.ask(list_rooms={}).HasField("room_list")
    assert stalled.sent not in stalled.mover.replies
    stalled.end(None)
    assert stalled.mover.replies[stalled.sent].HasField("move_accepted")


def test_a_long_stall_pauses_play_and_refuses_writes(stalled):
    stalled.world.wait(STALL_S + 1)
    with refused(pb.ERROR_CODE_STORAGE_UNAVAILABLE):
        stalled.reader.ask(write_post={"key": "first-post", "text": "hello"})


def test_a_read_reflects_the_readers_own_earlier_request(tmp_path):
    with database.for_server(str(tmp_path / "t.db")) as engine:
        world = World(engine=engine)
        leaver, *_ = in_play(world)
        quote = leaver.ask(leave=pb.Leave()).quote
        leaver.post(leave=pb.Leave(accept=quote))
        assert leaver.account().points == -quote.points < 0
        world.crash()


def test_the_thread_answers_at_once_or_else_through_the_reactor():
    calls, go_on, answers = SimpleQueue(), Event(), []
    reactor = SimpleNamespace(callFromThread=lambda *call: calls.put(call))
    patient, hasty = DatabaseThread(reactor, 60), DatabaseThread(reactor, 0)
    patient.run(lambda: "quick").addBoth(answers.append)
    patient.run(lambda: 1 / 0).addErrback(lambda failure: answers.append(failure.type))
    hasty.run(lambda: go_on.wait(60) and "slow").addBoth(answers.append)
    assert answers == ["quick", ZeroDivisionError]
    go_on.set()
    function, outcome = calls.get(timeout=60)
    function(outcome)
    assert answers[2:] == ["slow"]


def test_after_a_stall_the_reactor_does_not_stand_by_until_the_disk_is_quick_again(monkeypatch):
    calls, instants = SimpleQueue(), iter([0, database_thread.STALLED_S, 1, 1, 2, 2])
    monkeypatch.setattr(database_thread, "monotonic", lambda: next(instants))
    thread = DatabaseThread(SimpleNamespace(callFromThread=lambda *call: calls.put(call)), 60)
    assert thread.run(lambda: "stalls").called
    assert not thread.run(lambda: "backlog").called
    assert calls.get(timeout=60)[1] == "backlog"
    assert thread.run(lambda: "quick").called
