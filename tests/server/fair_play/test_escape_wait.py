"""The wait after too many escapes."""

import pytest

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from tests.support.fair_play import escape_from, get_ready, next_day, part, world_with
from tests.support.postgresql import on_both_databases
from tests.support.world import deal


def wait_of(player):
    with pytest.raises(Refusal) as caught:
        player.ask(sit=pb.Sit(room_id="doudizhu-3"))
    (*_, reply) = player.replies.values()
    assert caught.value.code == pb.ERROR_CODE_ESCAPED_TOO_OFTEN
    return reply.error.wait_seconds


def after_escapes(world, times):
    players = [world.guest() for _ in range(3)]
    for _ in range(times):
        escape_from(players)
    return players


@on_both_databases
def test_the_wait_begins_at_the_third_escape_and_doubles_up_to_an_hour(world):
    players = after_escapes(world, 2)
    for seconds in (60, 120, 240, 480, 960, 1920, 3600, 3600):
        escape_from(players)
        assert wait_of(players[-1]) == seconds
        world.epoch += seconds - 1
        assert wait_of(players[-1]) == 1
        world.epoch += 1
    assert world.context.tables.runners == {}


def test_the_wait_survives_a_restart_and_ends_with_the_day(world):
    next_day(world)
    world.epoch -= 10
    player = after_escapes(world, 3)[-1]
    world.restart()
    player = player.again()
    assert wait_of(player) == 10
    world.epoch += 10
    escape_from([world.guest(), world.guest(), player])
    player.ask(sit=pb.Sit(room_id="doudizhu-3"))
    assert player.seat


@pytest.mark.parametrize("place", [{"room_id": "bobing-1"}, {"open_private": {"game": "doudizhu"}}])
def test_tables_that_move_no_points_stay_open(world, place):
    player = after_escapes(world, 3)[-1]
    player.ask(sit=pb.Sit(**place))
    assert player.seat


@pytest.mark.parametrize("figure", ["escapes_before_wait", "first_wait_seconds", "longest_wait_seconds"])
def test_zero_turns_the_wait_off(figure):
    assert after_escapes(world_with(**{figure: 0}), 5)[-1].account().points == -10


def test_an_escape_from_a_private_table_does_not_count():
    player = world_with(escapes_before_wait=1).guest()
    player.ask(sit=pb.Sit(open_private={"game": "doudizhu"}))
    for _ in range(2):
        player.ask(add_bot=pb.AddBot())
    get_ready([player])
    player.escape()
    player.ask(sit=pb.Sit(room_id="doudizhu-3"))
    assert player.table.room.id == "doudizhu-3"


def test_being_cut_off_by_a_restart_does_not_count():
    world = world_with(escapes_before_wait=1)
    players = deal(world)
    world.restart()
    world.wait(600)
    player = players[0].again()
    player.ask(sit=pb.Sit(room_id="doudizhu-3"))
    assert player.seat
    part([player])
