"""Creating a tournament, entering it, and finding it again."""

import pytest
from msgspec.structs import replace

from teahouse_protocol import pb
from teahouse_server.settings.schema import Limits
from teahouse_server.tournaments import acts
from tests.support.club_night import (
    FINISHED,
    PLAYING,
    WAITING,
    ClubNight,
    create,
    registered,
)
from tests.support.postgresql import on_both_databases
from tests.support.world import EPOCH, UNHURRIED, World, refused, refused_because


def test_the_usual_settings_are_filled_in_and_a_copy_creates_no_second(world):
    organiser, asked = registered(world), {"key": "k", "setup": {"name": " 周六 ", "game": "doudizhu"}}
    first, again = (organiser.ask(create_tournament=asked).tournament for _ in range(2))
    usual = {
        "seats": 3,
        "rounds": 4,
        "deals": 3,
        "turn_seconds": 20,
        "deal_seconds": 1200,
        "break_seconds": 8,
    }
    assert first.setup == pb.Tournament.Setup(name="周六", game="doudizhu", **usual)
    assert (again, first.progress.phase, first.organiser_id) == (first, WAITING, organiser.id)


@pytest.mark.parametrize(
    ("setup", "cause", "field"),
    [
        ({"name": " "}, 0, "name"),
        ({"name": "x" * 41}, 0, "name"),
        ({"name": "a\x1bb"}, 0, "name"),
        ({"game": "bobing"}, pb.CAUSE_NOT_A_DUPLICATE_GAME, "game"),
        ({"seats": 4}, pb.CAUSE_SEATS_OUT_OF_RANGE, "seats"),
        ({"rounds": 13}, pb.CAUSE_TOURNAMENT_SETTING, "rounds"),
        ({"deals": 13}, pb.CAUSE_TOURNAMENT_SETTING, "deals"),
        ({"turn_seconds": 4}, pb.CAUSE_TOURNAMENT_SETTING, "turn_seconds"),
        ({"starts_at": EPOCH - 3600}, pb.CAUSE_BAD_START_TIME, "starts_at"),
        ({"starts_at": 2**64 - 1}, pb.CAUSE_BAD_START_TIME, "starts_at"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(world, setup, cause, field):
    with refused_because(cause, field):
        create(registered(world), **setup)


def test_who_may_create_one_and_how_many(world):
    with refused_because(pb.CAUSE_TOURNAMENT_NEEDS_ACCOUNT):
        create(world.guest())
    organiser = registered(world)
    with refused(pb.ERROR_CODE_NOT_ADMIN):
        create(organiser, listed=True)
    codes = [create(organiser).code for _ in range(3)]
    with refused_because(pb.CAUSE_TOO_MANY_OWN_TOURNAMENTS):
        create(organiser)
    organiser.ask(direct_tournament={"code": codes[0], "end": True})
    assert create(organiser).code not in codes


def test_a_full_server_still_lets_an_admin_create_one():
    world = World(settings=replace(UNHURRIED, limits=Limits(tournaments=1)))
    create(registered(world))
    with refused_because(pb.CAUSE_TOO_MANY_TOURNAMENTS):
        create(registered(world))
    assert create(world.admin()).code


@on_both_databases
def test_the_lobby_lists_an_admins_and_ones_own(world):
    night, listed = ClubNight(world, 1), create(world.admin(), listed=True)

    def codes(client):
        return [each.code for each in client.ask(list_tournaments={}).tournament_list.entries]

    assert codes(world.guest()) == [listed.code]
    assert (
        codes(world.admin())
        == codes(night.organiser)
        == codes(night.entrants[0])
        == [listed.code, night.code]
    )
    night.entrants[0].ask(withdraw_from_tournament={"code": night.code})
    [entry] = night.entrants[0].ask(list_tournaments={}).tournament_list.entries
    assert entry.setup.listed and entry.setup == listed.setup


@pytest.mark.parametrize("code", ["", "nonsense", "AAAAAAAA", "茶" * 8, "AAAA\0AAA"])
def test_an_unknown_code_is_named(world, code):
    with refused_because(pb.CAUSE_NO_SUCH_TOURNAMENT):
        world.connect().ask(get_tournament={"code": code})


def test_a_code_is_read_as_it_is_typed_and_needs_no_login(world):
    night = ClubNight(world, 2)
    assert world.connect().ask(get_tournament={"code": f" {night.code.lower()} "}).tournament == night.look()


def test_bots_and_test_accounts_enter_only_where_they_belong(world):
    night = ClubNight(world, 0)
    with refused_because(pb.CAUSE_NO_BOTS_IN_TOURNAMENT):
        night.enter(world.guest(bot=True))
    with refused_because(pb.CAUSE_TEST_ACCOUNTS_APART):
        night.enter(world.guest(test=True))
    with refused_because(pb.CAUSE_TEST_ACCOUNTS_APART):
        world.guest().ask(enter_tournament={"code": create(world.guest(test=True)).code})
    night.code = create(night.organiser, bots_allowed=True).code
    assert night.entry(night.enter(world.guest(bot=True))).declared_bot


def test_it_is_full_at_its_limit(world, monkeypatch):
    monkeypatch.setattr(acts, "MOST_ENTRANTS", 2)
    night = ClubNight(world, 2)
    night.enter(night.entrants[0])
    with refused_because(pb.CAUSE_TOURNAMENT_FULL):
        night.enter()
    night.entrants[0].ask(withdraw_from_tournament={"code": night.code})
    night.enter(world.guest("Late"))
    assert [each.name for each in night.look().entrants] == ["P1", "Late"]


def test_it_begins_at_its_time_once_two_have_entered(world):
    night = ClubNight(world, 1, starts_at=EPOCH + 600)
    with refused_because(pb.CAUSE_TOO_FEW_ENTRANTS):
        night.act(begin=True)
    night.enter()
    world.wait(100)
    assert night.look().progress.phase == WAITING
    world.epoch += 600
    world.wait(40)
    assert (night.look().progress.phase, night.look().progress.tables) == (PLAYING, 2)


def test_one_that_is_forgotten_ends_and_frees_its_place(world):
    night = ClubNight(world, 2)
    world.epoch += 31 * 86_400
    world.wait(40)
    assert night.look().progress.phase == FINISHED


def test_a_follower_is_sent_each_change_and_only_the_progress_while_tables_play(world):
    night, screen = ClubNight(world, 5), world.connect()
    screen.ask(follow_tournament={"code": night.code})
    night.enter()
    night.begin().play(night.at_table(1))
    world.wait(1)
    assert len(next(each.tournament for each in screen.heard if each.HasField("tournament")).entrants) == 6
    assert screen.heard[-1].tournament_progress.playing_tables == [2]
    night.act(end=True)
    world.wait(1)
    assert screen.heard[-1].tournament == night.look()
