"""Leaderboards cannot be climbed faster than people play, and strangers are matched to fair tables."""

import pytest

from teahouse_protocol import pb
from tests.support.fair_play import CAFE, HOME, PHONE, escape_from, gather, guest_at, world_with
from tests.support.moderating import reverse
from tests.support.postgresql import on_both_databases
from tests.support.world import begun, play_out, refused, step


def tallies(player):
    return dict(player.ask(get_profile={}).profile.tallies)


def quick_sit(world, address):
    player = guest_at(world, address)
    player.ask(sit={"room_id": "doudizhu-3"})
    return player


@pytest.mark.parametrize("plays_on", [False, True])
def test_a_game_that_the_only_rival_left_counts_on_no_profile(plays_on):
    world = world_with()
    leaver, stayer = begun(world, seats=2)
    leaver.ask(leave={})
    play_out([stayer]) if plays_on else stayer.ask(leave={})
    assert stayer.table.HasField("last_result")
    assert (tallies(stayer), tallies(leaver)) == ({}, {})


@on_both_databases
def test_games_count_no_faster_than_people_play_and_a_reversal_takes_only_what_counted(engine):
    world = world_with(engine, pace_lead_seconds=300)
    admin, (player, rival) = world.admin(), begun(world, seats=2)

    def play(games):
        for _ in range(games):
            step([player, rival])
            admin.administer("bobing-1", stop=True)
            player.ask(begin={})
        return tallies(player)["bobing.games"]

    assert play(5) == 3
    world.epoch += 240
    since = world.epoch
    assert play(5) == 5
    reverse(admin, player, since)
    assert tallies(rival)["bobing.games"] == 3
    world.sql("UPDATE accounts SET paced_until = paced_until + 86400 * 365")  # as a wrong clock would
    assert play(1) == 4
    world.context.store.close()


@pytest.mark.parametrize("order", [(HOME, HOME, CAFE), (HOME, CAFE, HOME), (CAFE, HOME, HOME)])
@pytest.mark.parametrize("together", [False, True])
def test_a_stranger_is_not_matched_with_two_from_one_address(order, together):
    world = world_with()
    players = [guest_at(world, address) for address in order]
    for player in players:
        player.post(sit={"room_id": "doudizhu-3"})
        world.wait(0 if together else 0.1)
    world.wait(0.1)
    assert sorted(len(player.table.seats) for player in players) == [1, 2, 2]


@pytest.mark.parametrize("order", [(HOME, HOME, HOME), (HOME, PHONE, CAFE)])
def test_three_at_one_address_or_at_three_are_matched(order):
    world = world_with()
    players = [quick_sit(world, address) for address in order]
    assert len(players[0].table.seats) == 3


def test_an_accomplice_cannot_follow_by_the_tables_number_but_friends_can_gather():
    world = world_with()
    first, _ = quick_sit(world, HOME), quick_sit(world, CAFE)
    with refused(pb.ERROR_CODE_TABLE_FULL):
        guest_at(world, HOME).ask(sit={"table_id": first.table.table_id})
    assert len(gather([guest_at(world, each) for each in (CAFE, HOME, HOME)])[0].table.seats) == 3


def pair_at_their_limit(world):
    pair = [guest_at(world, HOME), guest_at(world, PHONE)]
    escape_from([guest_at(world, "203.0.113.9"), *pair])
    return pair


def test_a_stranger_is_not_sent_to_a_table_that_plays_for_nothing():
    world = world_with(daily_gain=1)
    assert gather(pair_at_their_limit(world))[0].table.status.for_nothing
    assert len(quick_sit(world, CAFE).table.seats) == 1


def test_readiness_is_withdrawn_when_the_stakes_change():
    world = world_with(daily_gain=1)
    pair, stranger = pair_at_their_limit(world), quick_sit(world, CAFE)
    stranger.ask(ready={})
    world.wait(60)
    for player in pair:
        player.ask(sit={"table_id": stranger.table.table_id})
        world.wait()
    for player in pair:
        player.ask(ready={})
    world.wait(25)
    assert stranger.table.status.for_nothing
    assert not (stranger.sees(stranger.seat).ready or stranger.table.HasField("game"))
