"""A full server, or a crowded address, costs no player their seat; and neither is a way out of an escape."""

import pytest

from teahouse_protocol import pb
from teahouse_server.settings.schema import Limits, Rate, Rates, Settings
from tests.support.real.wire import PONG, Wire, add_factory, request
from tests.support.world import World, in_play, keep_playing, refused

HOME, ELSEWHERE, PROXY = "192.0.2.1", "192.0.2.2", "192.0.2.9"
FULL = pb.CLOSE_CODE_SERVER_FULL


def game(rates=None, **limits):
    """A deal, one of whose players has lost their connection from home."""
    world = World(
        settings=Settings(limits=Limits(**limits), rates=rates or Rates(), trusted_proxies=(PROXY,))
    )
    add_factory(world)
    landlord, gone, other = in_play(world)
    Wire(world.factory, HOME).logged_in(gone.token).loseConnection()
    world.wait()
    return world, gone, [landlord, other]


def login(world, host, **method):
    wire = Wire(world.factory, host)
    wire.feed(request(login=method))
    world.wait()
    return wire


def returns(world, player, host=HOME, **headers):
    wire = Wire(world.factory, host, **headers).logged_in(player.token)
    for _ in range(3):
        world.wait(4)
        wire.put(PONG)
    return wire.welcome.snapshot.your_seat == player.seat and wire.close_code() is None


def test_room_is_kept_for_an_offline_seat():
    world, gone, _ = game(connections=3)
    assert [login(world, ELSEWHERE, guest={}).close_code() for _ in range(3)] == [None, None, FULL]
    assert world.sql("SELECT count(*) FROM accounts WHERE guest_seen_at IS NOT NULL") == [(5,)]
    assert returns(world, gone, "192.0.2.3")
    assert (world.factory.sockets, Wire(world.factory).close_code()) == (3, FULL)


def test_the_room_is_given_up_with_the_seat():
    world, _, present = game(connections=1)
    keep_playing(world, present, 181)
    assert login(world, ELSEWHERE, guest={}).close_code() is None


def test_nobody_else_can_stay_in_that_room():
    world, _, _ = game(connections=1)
    unseated = world.guest()
    unseated.drop()
    assert login(world, HOME, token=unseated.token).close_code() == FULL
    assert unseated.id not in world.context.presence.online
    idle, mute, guessing = (
        Wire(world.factory),
        Wire(world.factory, opening=b""),
        login(world, HOME, token="x"),
    )
    world.wait(5.1)
    assert (idle.close_code(), mute.connected, guessing.close_code()) == (FULL, False, FULL)


def test_a_seat_does_not_let_in_one_connection_after_another():
    world, gone, _ = game(connections=1)
    wire = Wire(world.factory).logged_in(gone.token)
    wire.ask(logout={})
    world.wait(11)
    assert wire.close_code() == FULL


@pytest.mark.parametrize("limit", ["connections", "connections_per_address"])
@pytest.mark.parametrize("via", [HOME, PROXY])
def test_a_crowd_at_the_same_address_does_not_keep_a_player_out(limit, via):
    world, gone, _ = game(**{limit: 2})
    for _ in range(100):
        Wire(world.factory, via, X_Forwarded_For=HOME)
    assert returns(world, gone, via, X_Forwarded_For=HOME)


def test_nor_do_neighbours_who_spend_the_addresss_requests():
    world, gone, _ = game(Rates(requests_per_address=Rate(200, 10_000)))
    neighbour = world.connect(HOME)
    with refused(pb.ERROR_CODE_RATE_LIMITED):
        for _ in range(400):
            neighbour.ask(ping={})
    assert returns(world, gone)


def test_nor_does_a_full_queue_of_passwords():
    world, gone, _ = game()
    for player, name in ((back := gone.again(), "Ada"), (world.guest(), "Bob")):
        player.ask(register={"name": name, "password": "long enough"})
    back.drop()
    passwords, _ = world.context.routes["login"].handler.args
    passwords._room = 0
    with refused(pb.ERROR_CODE_BUSY):
        world.connect().log_in(password={"name": "Bob", "password": "long enough"})
    assert world.connect().log_in(password={"name": "Ada", "password": "long enough"}).account.id == gone.id


def test_tripping_ones_own_addresss_limit_is_still_an_escape():
    world, _, present = game(connections_per_address=1)
    assert not all(Wire(world.factory).connected for _ in range(300))
    for _ in range(8):
        keep_playing(world, present, 23)
        neighbour = Wire(world.factory)
        assert login(world, HOME, guest={}).close_code() == pb.CLOSE_CODE_TOO_MANY_CONNECTIONS
        neighbour.loseConnection()
    assert present[0].table.last_result.ending == pb.ENDING_ESCAPE


@pytest.mark.parametrize(
    ("seconds", "filled_from", "escapes"), [(21, ELSEWHERE, 0), (15, ELSEWHERE, 1), (21, HOME, 1)]
)
def test_a_server_that_cannot_accept_blames_nobody_unless_they_filled_it(seconds, filled_from, escapes):
    world, _, present = game(connections=4)
    for _ in range(seconds + 1):
        while world.factory.admission.free_sockets():
            Wire(world.factory, filled_from, opening=b"")
        world.factory.admission.could_not_accept()
        world.wait(1)
    assert world.sql("SELECT count(*) FROM journal WHERE CAST(entry AS TEXT) LIKE '%ShutOut%'") == [
        (1 - escapes,)
    ]
    world.restart()
    present = [player.again() for player in present]
    keep_playing(world, present, 181)
    assert world.context.counters.escapes == escapes
