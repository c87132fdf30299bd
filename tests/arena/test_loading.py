"""Exported games load back."""

import json

import pytest

from teahouse_arena import Game
from teahouse_arena.records import server_record
from tests.support.world import World, in_play, play_out


def exported(result):
    return json.loads(json.dumps(server_record(result, 0)))


@pytest.mark.parametrize("seats", [3, 4])
def test_reset_takes_the_cards_of_a_servers_export(seats):
    players = in_play(World(), f"doudizhu-{seats}", seats)
    play_out(players)
    record = exported(players[0].table.last_result)
    game = Game("doudizhu", seats=seats)
    turn = game.reset(0, landlord=record["landlord"], hands=record["hands"], kitty=record["kitty"])
    assert turn.seat == record["landlord"]
    assert {str(seat): game.view(seat).state["hand"] for seat in game.seats} == record["hands"]
