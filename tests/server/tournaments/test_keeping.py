"""Crashes, backups, deleted accounts, and what a finished tournament leaves."""

import pytest

from teahouse_protocol import pb
from teahouse_server.app import GAMES
from teahouse_server.backups import restored_tables
from tests.support.club_night import (
    ENTERED,
    FINISHED,
    PLAYING,
    WITHDRAWN,
    ClubNight,
)
from tests.support.dump import erase, places


def test_a_crash_after_any_commit_loses_nothing_that_was_shown(world):
    """Through the seating, a deal's beginning, its end, and the change of round."""
    night = ClubNight(world, 4, deals=1, break_seconds=1)
    night.organiser.post(direct_tournament={"code": night.code, "begin": True})
    crashes = 0
    while (shown := night.look()).progress.phase != FINISHED:
        night.play(night.entrants)
        world.wait(world.random.choice([0, 0.002, 0.5, 1, 1.002, 1.004, 5]))
        world.restart()
        crashes += 1
        night.come_back()
        now = night.look()
        assert now.last_deal == shown.last_deal or now.last_deal.number > shown.last_deal.number
    assert crashes > 4 and all(all(night.deal(number).game_ids) for number in (1, 2))
    assert not any(each.adjustment for number in (1, 2) for each in night.deal(number).results)


def test_after_a_restart_the_next_deal_waits_a_while_for_those_who_are_not_back(world):
    night = ClubNight(world).begin()
    night.play_deal()
    world.restart()
    night.organiser = night.organiser.again()
    world.wait(25)
    assert night.look().progress.deal == 1
    world.wait(7)
    assert night.look().progress.deal == 2


def test_a_table_that_fails_is_void_for_the_deal_and_back_for_the_next(world):
    night = ClubNight(world).begin()
    world.context.tables.runners[night.at_table(1)[0].table.table_id].rejected()
    world.wait()
    night.come_back()
    night.play_deal()
    assert [bool(each) for each in night.deal(1).game_ids] == [False, True]
    [missed] = {each.SerializeToString() for client in night.entrants for each in client.welcome.missed}
    assert not pb.GameResult.FromString(missed).seed
    night.play_deal()
    assert all(night.deal(2).game_ids)
    world.context.counters.faults = 0


def test_a_restored_backup_deals_no_cards_that_may_have_been_seen(world):
    night = ClubNight(world)
    night.act(begin=True)
    promised = night.entrants[0].table.status.seed_hash
    world.crash()
    with world.engine.begin() as connection:
        restored_tables.close_all(connection, GAMES, world.epoch)
    world.start()
    night.come_back()
    night.until(lambda progress: progress.phase == PLAYING)
    assert len({promised, *(each.table.game.seed_hash for each in night.entrants)}) == 2


@pytest.mark.parametrize("finished", [False, True])
def test_deleting_an_account_takes_its_name_out(world, finished):
    night = ClubNight(world, 5, name="Organiser Olga's Cup")
    night.enter(night.organiser)
    gone = night.organiser
    night.begin().play_deal()
    if finished:
        night.act(end=True)
    night.organiser = admin = world.admin()
    night.look()
    admin.administer(player="Organiser Olga", delete_account=True)
    erase(world)
    shown = night.look()
    assert (shown.setup.name, shown.organiser, night.entry(gone).name) == (
        f"#{gone.id}'s Cup",
        *[f"#{gone.id}"] * 2,
    )
    assert night.entry(gone).status == (ENTERED if finished else WITHDRAWN)
    assert not places(world, "Organiser Olga")
    night.entrants.remove(gone)
    assert night.play_out().last_deal.number == (1 if finished else 4)


def test_the_results_stay_at_their_link_and_go_on_profiles_and_the_leaderboard(world):
    night = ClubNight(world, rounds=1).begin()
    player = night.entrants[0]
    assert not player.ask(get_profile={}).profile.tournaments
    final = night.play_out()
    world.restart()
    night.come_back()
    player, own = night.entrants[0], night.entry(player)
    assert night.look() == final

    profile = world.guest().ask(get_profile={"name": own.name}).profile
    [listed] = profile.tournaments
    assert (profile.tournaments_played, profile.mean_percent, profile.tallies) == (1, own.percent, {})
    assert (listed.code, listed.place, listed.entrants) == (night.code, own.place, 6)
    assert player.ask(get_account_data={}).account_data.tournaments == [listed]

    def board(period):
        entries = player.ask(get_leaderboard={"by": "tournaments", "period": period}).leaderboard.entries
        return {each.account.name: each.total for each in entries}

    beaten = {each.name: sum(other.place > each.place for other in final.entrants) for each in final.entrants}
    assert board(0) == board("PERIOD_WEEK") == beaten
    world.epoch += 7 * 86_400
    assert (board("PERIOD_WEEK"), board(0)) == ({}, beaten)
