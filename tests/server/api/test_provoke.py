"""The faults that a development server provokes on request."""

import pytest

from teahouse_client.snapshot import Gap, apply_update
from teahouse_protocol import pb
from teahouse_server.settings.schema import Mode, Settings
from tests.support.real.wire import CLOSE, Wire, add_factory, request
from tests.support.world import World, in_play, refused, step

URL = "ws://127.0.0.1:1/ws"
FAULTS = [{"missed_update": True}, {"redirect": True}, {"recovery_pause_ms": 1}, {"close_code": 4000}]


def development(**options):
    world = World(mode=Mode(development=True), **options)
    world.context.node.url = URL
    return world


@pytest.fixture
def dev():
    return development()


def updates(client, since):
    return [message.update for message in client.heard[since:] if message.HasField("update")]


@pytest.mark.parametrize("fault", FAULTS)
def test_an_ordinary_server_provokes_nothing(world, fault):
    for client in (in_play(world)[0], world.connect()):
        with refused(pb.ERROR_CODE_NOT_DEVELOPMENT):
            client.ask(provoke=fault)
        client.ask(list_rooms={})


@pytest.mark.parametrize(
    "fault",
    [
        {},
        {"missed_update": False},
        {"redirect": False},
        *({"recovery_pause_ms": ms} for ms in (0, 30_001)),
        *({"close_code": code} for code in (0, -1, 1000, 4999)),
    ],
)
def test_a_bad_argument_is_refused(dev, fault):
    with refused(pb.ERROR_CODE_INVALID_ARGUMENT):
        in_play(dev)[0].ask(provoke=fault)


@pytest.mark.parametrize("fault", [{"missed_update": True}, {"recovery_pause_ms": 1}])
def test_a_fault_at_a_table_needs_one(dev, fault):
    with refused(pb.ERROR_CODE_NOT_LOGGED_IN):
        dev.connect().ask(provoke=fault)
    with refused(pb.ERROR_CODE_NOT_SEATED):
        dev.guest().ask(provoke=fault)


def test_only_the_asker_misses_one_update_and_a_snapshot_heals_it(dev):
    mover, other, _ = players = in_play(dev)
    mover.may_miss_updates = True
    mover.ask(provoke={"missed_update": True})
    seq, heard, others_heard = mover.table.seq, len(mover.heard), len(other.heard)
    assert step(players).move_accepted.seq == seq + 1
    assert [update.seq for update in updates(other, others_heard)] == [seq + 1, seq + 2]
    (after_gap,) = updates(mover, heard)
    with pytest.raises(Gap):
        apply_update(mover.table, after_gap)
    mover.ask(get_snapshot={})
    step(players)
    assert mover.table.seq == seq + 3
    history = mover.table.view.doudizhu.history
    assert history == other.table.view.doudizhu.history
    dev.restart()
    assert mover.again().table.view.doudizhu.history == history


def test_the_update_that_takes_the_seat_away_is_not_missed(dev):
    (player,) = dev.seated("doudizhu-3", 1)
    player.ask(provoke={"missed_update": True})
    player.ask(leave={})
    assert player.seat == 0


def test_the_next_request_is_redirected_and_not_carried_out(dev):
    client = dev.guest()
    client.ask(provoke={"redirect": True})
    client.ask(ping={})
    sit = client.post(sit={"room_id": "doudizhu-3"})
    dev.wait()
    error = client.replies[sit].error
    assert (error.code, error.url, client.close_code) == (pb.ERROR_CODE_REDIRECT, URL, 4005)
    assert client.again().ask(sit={"room_id": "doudizhu-3"}).HasField("done")


def test_a_recovery_pause_stops_the_clocks_and_ends_by_itself(dev):
    mover, other, _ = players = in_play(dev)
    move = mover.hint()
    other.ask(provoke={"recovery_pause_ms": 5000})
    remaining_ms = mover.table.decision.remaining_ms
    with refused(pb.ERROR_CODE_PAUSED):
        mover.move(move)
    with refused(pb.ERROR_CODE_PAUSED):
        mover.ask(provoke={"recovery_pause_ms": 1})
    dev.wait(4.8)
    assert {player.table.status.pause for player in players} == {pb.PAUSE_RECOVERY}
    dev.wait(0.2)
    assert (mover.table.status.pause, mover.table.decision.remaining_ms) == (0, remaining_ms)
    mover.move(move)


def test_a_recovery_pause_needs_a_game(dev):
    with refused(pb.ERROR_CODE_NO_GAME):
        dev.seated("doudizhu-3", 1)[0].ask(provoke={"recovery_pause_ms": 1})


@pytest.mark.parametrize("ended", [False, True])
def test_a_recovery_pause_replays(dev, ended):
    players = in_play(dev)
    players[0].ask(provoke={"recovery_pause_ms": 1000})
    if ended:
        dev.wait(2)
        step(players)
    view = players[0].table.view
    dev.restart()
    back = players[0].again()
    assert (back.table.view, back.table.status.pause) == (view, pb.PAUSE_RECOVERY)
    step([back, *(player.again() for player in players[1:])])


@pytest.mark.parametrize("code", pb.CloseCode.values()[1:])
def test_every_close_code_comes_with_a_reason_and_no_penalty(code):
    factory = add_factory(development(settings=Settings()))
    token = Wire(factory).logged_in().welcome.reply.welcome.token
    for _ in range(8):  # six real floods shut an address out
        wire = Wire(factory).logged_in(token)
        assert wire.welcome.reply.HasField("welcome")
        wire.feed(request(provoke={"close_code": code}))
        wire.world.wait()
        (_, reply), (opcode, payload) = wire.frames()
        assert pb.ServerMessage.FromString(reply).reply.HasField("done")
        assert (opcode, int.from_bytes(payload[:2])) == (CLOSE, code)
        assert payload[2:] == URL.encode() if code == pb.CLOSE_CODE_REDIRECT else payload.endswith(b".")
