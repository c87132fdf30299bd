"""Nothing that one player does ends a deal."""

import pytest

from teahouse_protocol import pb
from tests.support.club_night import (
    ABSENT,
    ASKING,
    ENTERED,
    REMOVED,
    ClubNight,
)
from tests.support.world import on_turn, play_out, refused_because

STOOD_IN, MISSED = pb.Tournament.ADJUSTMENT_STOOD_IN, pb.Tournament.ADJUSTMENT_MISSED


def test_a_leaver_is_played_for_and_can_take_the_seat_back_in_the_same_deal(world):
    night = ClubNight(world).begin()
    leaver, other, _ = night.at_table(1)
    seat = leaver.seat
    assert leaver.ask(leave={}).HasField("done")
    assert other.sees(seat).stand_in and other.table.HasField("game")
    night.enter(leaver)
    assert (leaver.seat, other.sees(seat).account_id) == (seat, leaver.id)
    assert leaver.table.view.classic.hands[seat - 1].cards


def test_a_leaver_is_left_alone_until_the_next_round(world):
    night = ClubNight(world).begin()
    leaver = night.entrants[0]
    leaver.ask(leave={})
    for _ in range(2):
        night.play_deal()
        assert not leaver.seat
    night.until(lambda progress: progress.round == 2)
    assert leaver.seat


def test_a_table_with_everyone_offline_plays_on_and_nobody_escapes(world):
    night = ClubNight(world, turn_seconds=600).begin()
    away = night.at_table(1)
    for each in away:
        each.drop()
    night.play_deal()
    assert all(night.result(each, 1).matchpoints <= 0.8 for each in away if night.result(each, 1).adjustment)
    assert (
        STOOD_IN in {night.result(each, 1).adjustment for each in away} or not night.result(away[0], 1).score
    )
    world.wait(500)
    assert away[0].again().seat and world.context.counters.escapes == 0


def test_after_two_timeouts_the_bot_plays_until_the_player_moves(world):
    night = ClubNight(world).begin()
    slow, *others = night.at_table(1)
    if slow.deciding:
        slow.move(pb.GameMove(classic={"bid": 3}))
    for count in (1, 2):
        night.play(others)
        assert not slow.sees(slow.seat).trustee
        world.wait(20.1)
        assert slow.sees(slow.seat).timeouts == count
    assert slow.sees(slow.seat).trustee
    slow.ask(set_trustee={"on": False})
    assert not slow.sees(slow.seat).trustee


def test_the_server_finishes_a_deal_at_its_time_limit(world):
    night = ClubNight(world, turn_seconds=600, deal_seconds=60).begin()
    for number in (1, 2):
        on_turn(night.at_table(number)).move(pb.GameMove(classic={"bid": 3}))
    world.wait(55)
    assert night.look().progress.playing_tables == [1, 2]
    world.wait(6)
    assert night.entrants[0].table.status.auto_play
    night.play_deal([])
    assert all(night.deal(1).game_ids)


def test_two_rounds_away_puts_an_entrant_out_and_last_until_the_organiser_admits_them(world):
    night = ClubNight(world, rounds=4, deals=1)
    away = night.entrants.pop(0)
    away.drop()
    night.begin().until(lambda progress: progress.round == 3, night.entrants)
    last = night.look().entrants[-1]
    assert (last.account_id, last.status, last.table, last.place) == (away.id, ABSENT, 0, 6)
    assert (last.percent, night.result(away, 2).adjustment) == (pytest.approx(40), MISSED)

    away = night.enter(away.again())
    assert night.entry(away).status == ASKING
    night.act(admit=away.id)
    night.until(lambda progress: progress.round == 4, night.entrants)
    assert away.seat


def test_a_latecomer_joins_the_next_round_with_forty_percent_and_none_joins_the_last(world):
    night = ClubNight(world).begin()
    late = night.enter()
    night.until(lambda progress: progress.round == 2, night.entrants)
    assert (night.entry(late).percent, night.look().progress.tables) == (pytest.approx(40), 3)
    assert late.seat
    with refused_because(pb.CAUSE_LAST_ROUND_SEATED):
        night.enter()


def test_an_entrant_at_another_table_is_fetched_between_its_games_and_never_during_one(world):
    night = ClubNight(world)
    idle, *busy = night.entrants[:4]
    idle.ask(sit={"room_id": "doudizhu-4"})
    for each in busy:
        each.ask(sit={"room_id": "doudizhu-3"})
        each.ask(ready={})
    night.begin()
    assert idle.table.room.tournament == night.code
    assert [each.table.room.id for each in busy] == ["doudizhu-3"] * 3
    play_out(busy)
    night.until(lambda progress: progress.deal == 2, night.entrants)
    assert [each.table.room.tournament for each in busy] == [night.code] * 3


def test_a_ban_takes_the_player_off_and_the_deal_goes_on(world):
    night = ClubNight(world).begin()
    banned, other, _ = night.at_table(1)
    seat = banned.seat
    world.admin().administer(player=banned.account().name, ban_seconds=3600)
    assert other.sees(seat).stand_in and night.entry(banned).status == REMOVED
    night.play_deal()
    assert night.deal(1).game_ids[0]


@pytest.mark.parametrize("removed", [False, True])
def test_someone_who_comes_back_during_a_deal_that_began_without_them_plays_the_next(world, removed):
    night = ClubNight(world, deals=3).begin()
    player = night.entrants[0]
    night.act(remove=player.id) if removed else player.ask(leave={})
    night.until(lambda progress: progress.deal == 2, night.entrants)
    night.act(admit=player.id) if removed else night.enter(player)
    assert not player.seat
    night.until(lambda progress: progress.deal == 3, night.entrants)
    assert player.seat


def test_missing_the_last_two_rounds_puts_an_entrant_last_too(world):
    night = ClubNight(world, deals=1)
    (away := night.entrants.pop(0)).drop()
    last = night.begin().play_out().entrants[-1]
    assert (last.account_id, last.status) == (away.id, ABSENT)


def test_those_who_never_played_have_no_final_place_and_are_nobodys_victims(world):
    night = ClubNight(world, 3).begin()
    night.entrants.pop().drop()
    night.play_deal()
    late = night.enter(world.guest("Late"))
    night.act(end=True)
    assert (night.entry(late).place, night.look().entrants[-1].name) == (0, "Late")
    assert (
        max(each.total for each in late.ask(get_leaderboard={"by": "tournaments"}).leaderboard.entries) <= 2
    )
    assert not late.ask(get_profile={}).profile.tournaments


def test_an_ordinary_table_deals_no_second_game_to_an_entrant_who_is_awaited(world):
    night = ClubNight(world)
    for each in (busy := night.entrants[:3]):
        each.ask(sit={"room_id": "doudizhu-3"})
        each.ask(ready={})
    night.begin()
    play_out(busy)
    assert not any(each.seat for each in busy)


def test_someone_who_returns_as_they_are_dropped_can_be_admitted_before_the_next_round(world):
    night = ClubNight(world, rounds=3, deals=1)
    (away := night.entrants.pop(0)).drop()
    night.begin().until(lambda progress: progress.deal == 2, night.entrants)
    night.act(paused=True)
    night.play_deal()
    away = night.enter(away.again())
    night.act(admit=away.id)
    night.act(paused=False)
    night.until(lambda progress: progress.deal == 3)
    assert (night.entry(away).status, bool(away.seat)) == (ENTERED, True)


def test_removing_one_of_the_last_two_pauses_so_that_it_can_be_undone(world):
    night = ClubNight(world, 2, deals=1).begin()
    night.play_deal()
    night.act(remove=night.entrants[0].id)
    world.wait(60)
    night.act(admit=night.entrants[0].id)
    night.act(paused=False)
    assert night.play_out().last_deal.number == 2


def test_nobody_still_asks_to_come_back_in_the_final_standings(world):
    night = ClubNight(world).begin()
    night.play_deal()
    night.act(remove=night.entrants[0].id)
    night.enter(night.entrants[0])
    night.act(end=True)
    assert night.entry(night.entrants[0]).status == REMOVED
