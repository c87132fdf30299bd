"""Each row of the order of absence, and the rule sheet's timeouts and escapes."""

import pytest

from teahouse_protocol import pb
from teahouse_protocol.cards import rank_of
from teahouse_server.table.room import Durations, Room
from tests.support.world import (
    PASS,
    World,
    deal,
    doudizhu,
    in_play,
    keep_playing,
    on_turn,
    play_out,
    refused,
    step,
)


def history(player):
    return list(player.table.view.doudizhu.history)


def points(result):
    return {share.seat: share.points for share in result.shares}


def with_bots(world):
    (player,) = world.seated("doudizhu-3", 1)
    for _ in range(2):
        player.ask(add_bot=pb.AddBot())
    player.ask(ready=pb.Ready())
    return player


# Nothing happens during a hold


def test_an_admins_pause_stops_every_clock_and_refuses_moves(world):
    landlord, gone, _ = in_play(world)
    gone.drop()
    world.wait(5)
    admin = world.admin()
    admin.administer(paused=True)
    world.wait(1000)
    frozen = landlord.table.decision.remaining_ms
    assert landlord.table.status.pause == pb.PAUSE_ADMIN
    with refused(pb.ERROR_CODE_PAUSED):
        landlord.move(landlord.hint())
    with refused(pb.ERROR_CODE_PAUSED):
        landlord.escape()
    admin.administer(paused=False)
    assert landlord.table.decision.remaining_ms == frozen == pytest.approx(25_000, abs=100)
    assert landlord.sees(gone.seat) is not None


def test_failing_storage_announces_nothing_and_stops_every_clock(world, caplog):
    landlord, follower, _ = in_play(world)
    move, before = landlord.answer(landlord.hint()), history(follower)
    world.broken = True
    sent = landlord.post(make_move=move)
    world.wait(1000)
    assert sent not in landlord.replies
    assert history(follower) == before
    assert follower.heard[-1].server_status.storage_failing
    assert "database or disk is full" in caplog.text
    with refused(pb.ERROR_CODE_STORAGE_UNAVAILABLE):
        follower.move(PASS)
    with refused(pb.ERROR_CODE_STORAGE_UNAVAILABLE):
        world.guest()
    assert follower.ask(ping=pb.Ping()).HasField("done")
    world.broken = False
    world.wait(1)
    assert landlord.replies[sent].HasField("move_accepted")
    assert follower.deciding
    assert follower.table.decision.remaining_ms > 29_900
    assert follower.table.status.pause == pb.PAUSE_UNSPECIFIED


def test_an_outage_that_only_a_request_met_ends_too(world):
    world.broken = True
    with refused(pb.ERROR_CODE_STORAGE_UNAVAILABLE):
        world.guest("Ada")
    world.broken = False
    world.wait(1)
    assert world.guest("Ada").welcome.account.name == "Ada"


def test_a_recovered_game_waits_for_those_who_were_online(world):
    players = in_play(world)
    world.restart()
    landlord = players[0].again()
    world.wait(20)
    assert landlord.table.status.pause == pb.PAUSE_RECOVERY
    with refused(pb.ERROR_CODE_PAUSED):
        landlord.move(landlord.hint())
    for player in players[1:]:
        player.again()
    assert (landlord.table.status.pause, landlord.table.decision.remaining_ms) == (0, 30_000)


def test_a_recovered_game_waits_thirty_seconds_at_most(world):
    players = in_play(world)
    world.restart()
    landlord = players[0].again()
    world.wait(29.9)
    assert landlord.table.status.pause == pb.PAUSE_RECOVERY
    world.wait(0.1)
    assert (landlord.table.status.pause, landlord.table.decision.remaining_ms) == (0, 30_000)


# Everyone is offline


def test_with_everyone_offline_nothing_is_played_and_the_turn_clock_stands(world):
    players = in_play(world)
    before = history(players[0])
    for player in players:
        player.drop()
    world.wait(170)
    back = players[0].again()
    assert history(back) == before
    assert back.table.decision.remaining_ms > 29_800


def test_a_deal_that_everyone_deserts_is_void(world):
    players = in_play(world)
    for player in players:
        player.drop()
    world.wait(180)
    for player in players:
        (result,) = player.again().welcome.missed
        assert (result.ending, set(points(result).values())) == (pb.ENDING_VOID, {0})


def test_a_lone_person_among_bots_escapes(world):
    player = with_bots(world)
    player.drop()
    world.wait(180)
    (result,) = player.again().welcome.missed
    assert (result.ending, result.shares[0].escaped, points(result)) == (
        pb.ENDING_ESCAPE,
        True,
        {1: -2, 2: 1, 3: 1},
    )
    assert not result.view.doudizhu.history


def test_a_lone_person_whom_a_restart_cut_off_does_not(world):
    player = with_bots(world)
    world.restart()
    world.wait(211)
    (result,) = player.again().welcome.missed
    assert result.ending == pb.ENDING_VOID


# The grace period


def test_back_at_179_seconds_to_the_same_seat_and_hand(world):
    landlord, gone, other = in_play(world)
    gone.drop()
    keep_playing(world, [landlord, other], 179)
    back = gone.again()
    played = [each.doudizhu for each in other.events("action") if each.doudizhu.seat == gone.seat]
    in_all = sorted([*back.ranks, *(rank_of(card) for each in played for card in each.played.cards)])
    assert (back.seat, in_all) == (gone.seat, gone.ranks)
    assert back.sees(back.seat).timeouts == 0


def test_back_at_181_seconds_to_exactly_one_escape_charge(world):
    landlord, gone, other = in_play(world, "doudizhu-3-coins")
    gone.drop()
    keep_playing(world, [landlord, other], 181)
    back = gone.again()
    (result,) = back.welcome.missed
    assert points(result) == {landlord.seat: 2, gone.seat: -2, other.seat: 0}
    world.wait(1000)
    account = back.account()
    assert (back.table, account.points, account.coins) == (None, -2, 998)
    assert world.sql("SELECT account_id, total FROM tallies WHERE name = 'doudizhu.escapes'") == [
        (gone.id, 1)
    ]


def test_the_trustee_finishes_the_deal_of_a_player_whom_a_restart_cut_off(world):
    landlord, gone, other = in_play(world)
    world.restart()
    present = [landlord.again(), other.again()]
    world.wait(30)
    keep_playing(world, present, 200)
    assert present[0].sees(gone.seat) is not None
    result = play_out(present)
    assert result.ending == pb.ENDING_PLAYED
    assert gone.again().welcome.missed == [result]


def test_a_restart_excuses_only_the_spell_offline_that_it_caused(world):
    players = in_play(world)
    world.restart()
    landlord, gone, other = (player.again() for player in players)
    gone.drop()
    keep_playing(world, [landlord, other], 181)
    assert landlord.table.last_result.ending == pb.ENDING_ESCAPE


# Trusteeship


@pytest.mark.parametrize("online", [True, False])
def test_the_trustee_moves_after_a_pause_online_or_not(world, online):
    landlord, trusting, other = in_play(world)
    trusting.ask(set_trustee=pb.SetTrustee(on=True))
    if not online:
        trusting.drop()
    landlord.move(landlord.hint())
    world.wait(0.9)
    assert other.sees(trusting.seat).trustee
    assert not other.deciding
    world.wait(0.1)
    assert other.deciding
    assert history(other)[-1] == pb.Doudizhu.Action(seat=trusting.seat, passed={})


def test_a_move_of_ones_own_ends_trusteeship_and_so_does_the_deals_end(world):
    landlord, *farmers = in_play(world)
    landlord.ask(set_trustee=pb.SetTrustee(on=True))
    landlord.move(landlord.hint())
    assert not landlord.sees(landlord.seat).trustee
    for player in (landlord, *farmers):
        player.ask(set_trustee=pb.SetTrustee(on=True))
    while landlord.table.HasField("game"):
        world.wait(1)
    assert landlord.table.last_result.shares[landlord.seat - 1].won
    assert not any(seat.trustee for seat in landlord.table.seats)
    with refused(pb.ERROR_CODE_NO_GAME):
        landlord.ask(set_trustee=pb.SetTrustee(on=True))


# An offline seat's turn


@pytest.mark.parametrize(("drops_after", "moved_after"), [(0, 10), (25, 30)])
def test_an_offline_seat_is_played_after_ten_seconds_or_at_its_deadline(world, drops_after, moved_after):
    landlord, follower, _ = in_play(world)
    world.wait(drops_after)
    landlord.drop()
    world.wait(moved_after - drops_after - 0.1)
    assert not follower.deciding
    assert not follower.sees(landlord.seat).online
    world.wait(0.2)
    assert follower.deciding
    assert follower.sees(landlord.seat).timeouts == 0


# Timeouts


def test_two_warnings_and_then_an_escape(world):
    landlord, *farmers = in_play(world)
    for _ in range(2):
        world.wait(30)
        assert history(landlord)[-1].HasField("played")
        for farmer in farmers:
            farmer.move(PASS)
    seat = landlord.seat
    world.wait(30)
    assert [(each.seat, each.count, each.limit) for each in landlord.events("timed_out")] == [
        (seat, count, 3) for count in (1, 2, 3)
    ]
    assert landlord.events("vacated") == [pb.SeatVacated(seat=seat, reason=pb.SeatVacated.REASON_ESCAPED)]
    assert points(farmers[0].table.last_result) == {seat: -2, farmers[0].seat: 1, farmers[1].seat: 1}
    assert [each.ready for each in farmers[0].table.seats] == [False, False]


@pytest.mark.parametrize("move_first", [True, False])
def test_a_move_and_its_deadline_on_the_same_instant(world, move_first):
    landlord, follower, _ = in_play(world)
    move, before = landlord.answer(landlord.hint()), len(history(landlord))
    (runner,) = world.context.tables.runners.values()
    left = (runner.table.match.decision.deadline - runner.now) / 1000
    world.wait(left - 0.001)
    if move_first:
        world.clock.rightNow += 0.001  # the timer is due, and has yet to fire
    else:
        world.clock.advance(0.0011)
    sent = landlord.post(make_move=move)
    world.wait()
    assert landlord.replies[sent].error.code == (0 if move_first else pb.ERROR_CODE_STALE_DECISION)
    assert len(history(landlord)) == before + 1
    assert landlord.sees(landlord.seat).timeouts == (0 if move_first else 1)
    world.wait(29.9)
    assert follower.deciding
    assert follower.sees(follower.seat).timeouts == 0


def test_nothing_a_player_does_stretches_a_turn(world):
    landlord, follower, _ = in_play(world)
    end = world.clock.seconds() + 30
    for _ in range(20):
        landlord.drop()
        landlord = landlord.again()
        with refused(pb.ERROR_CODE_MUST_LEAD):
            landlord.move(PASS)
        landlord.post(set_trustee=pb.SetTrustee(on=True))
        landlord.post(set_trustee=pb.SetTrustee(on=False))
        world.wait(1)
    world.wait(end - world.clock.seconds() - 0.1)
    assert not follower.deciding
    world.wait(0.1)
    assert follower.deciding


def test_others_joining_and_leaving_never_stretch_the_ready_deadline(world):
    player, _ = world.seated("doudizhu-3", 2)
    end = world.clock.seconds() + 30
    fidget = world.guest()
    for _ in range(20):
        fidget.ask(sit=pb.Sit(room_id="doudizhu-3"))
        fidget.ask(leave=pb.Leave())
        world.wait(1)
    world.wait(end - world.clock.seconds())
    assert player.sees(1).ready


def test_durations_are_room_settings():
    world = World(
        Room("quick", "doudizhu", 3, durations=Durations(turn=3, ready=2), clocks={"grab": 1, "yield": 1})
    )
    players = world.seated("quick", 3)
    world.wait(2 + 1 + 1 + 3 + 0.1)
    assert len(players[0].events("timed_out")) == 1


# Escapes


def test_leaving_is_quoted_and_only_a_confirmation_escapes(world):
    landlord, farmer, _ = in_play(world, "doudizhu-3-coins")
    seq = farmer.table.seq
    assert landlord.ask(leave=pb.Leave()).quote == pb.Quote(points=2, coins=2)
    assert farmer.table.seq == seq
    landlord.escape()
    account = landlord.account()
    assert (account.points, account.coins, farmer.account().coins) == (-2, 998, 1001)
    assert landlord.again().welcome.missed == []


def test_a_confirmation_of_an_outdated_lower_quote_gets_a_new_quote(world):
    players = deal(world)
    grabber = on_turn(players)
    leaver = next(player for player in players if player is not grabber)
    old = leaver.ask(leave=pb.Leave()).quote
    grabber.move(doudizhu(grab=True))
    new = leaver.ask(leave=pb.Leave(accept=old)).quote
    assert (old.points, new.points) == (2, 6)
    assert leaver.ask(leave=pb.Leave(accept=new)).HasField("done")
    assert leaver.account().points == -6


def test_a_deal_that_ends_while_a_player_is_away_is_told_until_they_show_life(world):
    landlord, gone, other = in_play(world)
    gone.drop()
    world.wait(10)
    while landlord.table.HasField("game"):
        step([landlord, other])
    result = landlord.table.last_result
    assert gone.again().welcome.missed == [result]
    back = gone.again()
    assert back.welcome.missed == [result]
    back.account()
    assert gone.again().welcome.missed == []


def test_a_result_sent_down_a_dead_link_is_told_again(world):
    seen, unseen, _ = players = deal(world)
    result = play_out(players)
    seen.ask(ready=pb.Ready())
    world.wait(20)
    seen.drop()
    unseen.drop()
    assert (seen.again().welcome.missed, unseen.again().welcome.missed) == ([], [result])
