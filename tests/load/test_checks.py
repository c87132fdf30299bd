"""A player must notice each wrong message from a fake server."""

import errno

import pytest
from websockets.datastructures import Headers
from websockets.exceptions import InvalidStatus
from websockets.http11 import Response

from teahouse_client.errors import Unreachable
from teahouse_load import limits
from teahouse_load.arguments import Stage
from teahouse_load.figures.stats import ErrorKind
from teahouse_load.plan import Plan, TableKind
from teahouse_load.players.player import Player
from teahouse_load.players.table_group import Run, TableGroup
from teahouse_load.strategy import first_hint
from teahouse_protocol import pb

GAME = pb.GameInfo(id="9-1", participants=[{"seat": 1, "account_id": 7}, {"seat": 2, "account_id": 8}])
ROLL = pb.Bobing.Deed(seat=1, rolled={"dice": [1, 2, 3, 4, 5, 6]})
OTHER_ROLL = pb.Bobing.Deed(seat=1, rolled={"dice": [2, 2, 3, 4, 5, 6]})


def snapshot(seq, *deeds, turn=2):
    return pb.TableSnapshot(
        table_id=9,
        seq=seq,
        your_seat=1,
        seats=[{"number": 1, "account_id": 7}, {"number": 2, "account_id": 8}],
        room={"durations": {"grace_ms": 180_000}},
        game=GAME,
        view={"bobing": {"history": deeds}},
        decision={"id": seq, "seats": [turn]},
    )


class FakeServer:
    """Takes the connection's place. The player has rolled once, and awaits the reply."""

    def __init__(self):
        run = Run(Plan((TableKind("bobing", 2, ("bobing-1",)),), (Stage(1, 1),)), first_hint)
        group = TableGroup(run, 0)
        self.stats, self.player = run.stats, Player(group)
        group.members.append(self.player)
        self.session, self.player._socket = self.player.session, self
        self.session.log_in(pb.Login(token="t"))
        self.welcome(snapshot(4, turn=1))

    def flush(self):
        for data in self.session.outgoing():
            self.request = pb.ClientMessage.FromString(data)

    def say(self, **message):
        happened = self.session.receive(pb.ServerMessage(**message).SerializeToString())
        self.flush()
        self.player._on_events(happened)

    def close(self, code=None):
        self.player._on_events(self.session.closed(code))

    def welcome(self, table):
        self.close()
        self.session.connected()
        self.say(greeting={"protocol_version": 1})
        self.say(reply={"id": self.request.id, "welcome": {"account": {"id": 7}}}, snapshot=table)

    def accept(self, deed=ROLL):
        update = {"table_id": 9, "seq": 5, "events": [{"action": {"bobing": {"deed": deed}}}]}
        self.say(reply={"id": self.request.id, "move_accepted": {"seq": 5}}, update=update)
        return self


def test_an_honest_server_is_accused_of_nothing():
    server = FakeServer().accept()
    server.welcome(snapshot(7, ROLL, pb.Bobing.Deed(seat=2, skipped=True)))
    assert (server.stats.errors, server.stats.all_moves, server.stats.resumes) == ({}, 1, 1)


@pytest.mark.parametrize(
    ("table", "errors"),
    [
        (snapshot(4), {ErrorKind.LOST_MOVE: 1, ErrorKind.REWOUND: 1}),
        (snapshot(8), {ErrorKind.LOST_MOVE: 1}),
        (snapshot(8, OTHER_ROLL), {ErrorKind.LOST_MOVE: 1}),
        (None, {ErrorKind.LOST_MOVE: 1}),
    ],
)
def test_a_move_that_is_gone_after_a_resume_counts_once(table, errors):
    server = FakeServer().accept()
    server.welcome(table)
    server.welcome(table)
    assert server.stats.errors == errors


def test_a_move_that_is_accepted_but_not_made():
    assert FakeServer().accept(pb.Bobing.Deed(seat=1, skipped=True)).stats.errors == {ErrorKind.LOST_MOVE: 1}


def test_a_gap():
    server = FakeServer().accept()
    server.say(update={"table_id": 9, "seq": 7})
    assert server.stats.errors == {ErrorKind.GAP: 1}


@pytest.mark.parametrize(
    ("changes", "errors"),
    [
        ({"shares": [{"seat": 1, "score": 2}, {"seat": 2, "score": -2}]}, {}),
        ({"shares": [{"seat": 1, "score": 2}, {"seat": 2, "score": -1}]}, {ErrorKind.UNBALANCED: 1}),
        ({"shares": [{"seat": 1, "points": 1}]}, {ErrorKind.UNBALANCED: 1}),
        ({"shares": [{"seat": 1, "coins": 1}]}, {ErrorKind.UNBALANCED: 1}),
        ({"shares": [{"seat": 1, "coins": 1}], "rewarded": True}, {}),
        ({"shares": [{"seat": 1, "escaped": True}]}, {ErrorKind.UNEARNED_ESCAPE: 1}),
        ({"ending": pb.ENDING_VOID}, {ErrorKind.VOID_GAME: 1}),
        ({"view": {"bobing": {}}}, {ErrorKind.LOST_MOVE: 1}),
    ],
)
def test_results(changes, errors):
    server = FakeServer().accept()
    result = {"game": GAME, "shares": [{"seat": 1}], "view": {"bobing": {"history": [ROLL]}}, **changes}
    server.say(update={"table_id": 9, "seq": 6, "events": [{"result": result}]})
    assert server.stats.errors == errors


def test_a_close_for_flooding_says_what_to_do():
    server = FakeServer()
    server.close(pb.CLOSE_CODE_FLOODING)
    advice = f"the server closed a link with CLOSE_CODE_FLOODING; {limits.LIFT_LIMITS}"
    assert server.stats.examples == {ErrorKind.LIMIT: advice}


@pytest.mark.parametrize(
    ("cause", "remedy"),
    [
        (InvalidStatus(Response(429, "", Headers())), limits.LIFT_LIMITS),
        (InvalidStatus(Response(503, "", Headers())), limits.LIFT_LIMITS),
        (OSError(errno.EMFILE, ""), limits.MORE_FILES),
        (ConnectionRefusedError(errno.ECONNREFUSED, ""), None),
    ],
)
def test_a_limit_met_in_dialling_says_what_to_do(cause, remedy):
    error = Unreachable("cannot reach it")
    error.__cause__ = cause
    advice = limits.advice_on_dial(error)
    assert (advice and advice.partition("; ")[2]) == remedy
