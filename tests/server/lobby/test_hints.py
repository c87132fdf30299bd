"""Hints that come with each decision, for a connection that has asked once."""

import pytest

from teahouse_protocol import pb
from tests.support.world import deal, on_turn, step


def with_hints(player):
    client = player.world.connect()
    client.log_in(token=player.token, hints=True)
    client.token = player.token
    return client


def pushed(client):
    return [message.hints for message in client.heard if message.HasField("hints")]


@pytest.mark.parametrize("room", ["doudizhu-3", "classic"])
def test_each_decision_brings_its_own_seats_hints_once_and_nobody_elses(world, room):
    first, second, plain = deal(world, room)
    players = [with_hints(first), with_hints(second), plain]
    spectator = with_hints(world.guest())
    spectator.ask(watch={"place": {"table_id": plain.table.table_id}})
    asked = {player: {} for player in players}
    while any(player.deciding for player in players):
        for player in players:
            if player.deciding:
                hints = player.ask(get_hints={}).hints
                asked[player][hints.decision_id] = hints
        player = on_turn(players)
        player.ask(set_trustee={"on": True}), player.ask(set_trustee={"on": False})
        player.move(
            pb.GameMove(classic={"bid": 3}) if player.hint().classic.HasField("bid") else player.hint()
        )
    assert [pushed(player) for player in players[:2]] == [
        list(asked[player].values()) for player in players[:2]
    ]
    assert (pushed(plain), pushed(spectator)) == ([], [])


def test_a_snapshot_brings_them_again(world):
    players = deal(world)
    step(players)
    player = with_hints(on_turn(players))
    player.ask(get_snapshot={})
    assert pushed(player) == [player.ask(get_hints={}).hints] * 2
