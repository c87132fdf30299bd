"""What the organiser does, and does by a slip."""

from teahouse_protocol import pb
from tests.support.club_night import (
    BREAK,
    ENTERED,
    FINISHED,
    REMOVED,
    WITHDRAWN,
    ClubNight,
)
from tests.support.world import refused_because

VOID = pb.Tournament.ADJUSTMENT_VOID


def test_only_the_organiser_or_an_admin_directs_and_each_act_can_be_repeated(world):
    night = ClubNight(world)
    with refused_because(pb.CAUSE_NOT_THE_ORGANISER):
        night.entrants[0].ask(direct_tournament={"code": night.code, "begin": True})
    with refused_because(pb.CAUSE_FIELD_MISSING):
        night.act()
    night.organiser = world.admin()
    night.begin()
    for act in (
        {"begin": True},
        {"paused": True},
        {"remove": night.entrants[0].id},
        {"void": {"deal": 1}},
        {"end": True},
    ):
        night.act(**act)
        once = night.look()
        night.act(**act)
        assert night.look() == once
    with refused_because(pb.CAUSE_TOURNAMENT_OVER):
        night.enter()


def test_a_pause_lets_the_deal_finish_and_holds_the_next_and_the_final_standings(world):
    night = ClubNight(world, rounds=1).begin()
    for deal in (1, 2):
        night.act(paused=True)
        night.play_deal()
        world.wait(3600)
        assert (night.look().progress.phase, night.look().progress.deal) == (BREAK, deal)
        assert all(each.seat for each in night.entrants)
        night.act(paused=False)
        world.wait(1)
    assert night.look().progress.phase == FINISHED


def test_a_void_deal_counts_half_and_can_count_again(world):
    night = ClubNight(world, 9).begin()
    night.play_deal()
    night.act(paused=True)
    before = night.look()
    night.act(void={"deal": 1, "table": 2})
    assert {(each.matchpoints, each.adjustment) for each in night.deal(1).results if each.table == 2} == {
        (2, VOID)
    }
    night.act(void={"deal": 1})
    assert {each.percent for each in night.look().entrants} == {50}
    night.act(void={"deal": 1, "undo": True})
    assert night.look() == before


def test_a_deal_that_was_stopped_cannot_count_again_but_one_that_was_finished_can(world):
    night = ClubNight(world, 9).begin()
    night.play(night.at_table(1))
    night.act(void={"deal": 1})
    assert [bool(each) for each in night.deal(1).game_ids] == [True, False, False]
    with refused_because(pb.CAUSE_DEAL_WAS_STOPPED):
        night.act(void={"deal": 1, "table": 2, "undo": True})
    night.act(void={"deal": 1, "table": 1, "undo": True})
    assert [each.table for each in night.deal(1).results if each.adjustment != VOID] == [1, 1, 1]
    for void in ({"deal": 0}, {"deal": 2}, {"deal": 1, "table": 4}):
        with refused_because(pb.CAUSE_NO_SUCH_DEAL):
            night.act(void=void)


def test_someone_removed_by_a_slip_gets_the_same_seat_back(world):
    night = ClubNight(world).begin()
    player = night.entrants[0]
    seat = player.seat
    night.act(remove=player.id)
    assert (player.seat, night.entry(player).status) == (0, REMOVED)
    night.enter(player)
    assert not player.seat
    night.act(admit=player.id)
    assert (player.seat, night.entry(player).status) == (seat, ENTERED)


def test_nobody_is_admitted_against_their_will(world):
    night = ClubNight(world).begin()
    player = night.entrants[0]
    player.ask(withdraw_from_tournament={"code": night.code})
    night.act(remove=player.id)
    with refused_because(pb.CAUSE_ENTRANT_WITHDREW):
        night.act(admit=player.id)
    with refused_because(pb.CAUSE_NOT_AN_ENTRANT):
        night.act(admit=world.guest().id)
    final = night.play_out()
    assert (final.entrants[-1].account_id, final.entrants[-1].status) == (player.id, WITHDRAWN)


def test_ending_early_drops_the_deal_in_progress_and_frees_everyone(world):
    night = ClubNight(world).begin()
    night.play_deal()
    shares = [(each.name, each.percent) for each in night.look().entrants]
    night.until(lambda progress: progress.deal == 2)
    night.play(night.at_table(1))
    night.act(end=True)
    assert [(each.name, each.percent) for each in night.look().entrants] == shares
    assert not any(each.seat for each in night.entrants) and not world.context.tables.runners


def test_it_ends_when_fewer_than_two_are_left(world):
    night = ClubNight(world, 2, rounds=3, deals=1).begin()
    night.entrants[0].ask(withdraw_from_tournament={"code": night.code})
    assert night.play_out().last_deal.number == 1
