"""Whole deals through the real dispatcher, lobby, table and storage."""

import pytest

from teahouse_protocol import pb
from teahouse_protocol.cards import rank_of, read_ranks
from teahouse_protocol.draw import seed_hash
from teahouse_server.settings.schema import Mode
from tests.support.world import PASS, World, deal, doudizhu, in_play, on_turn, play, play_out, refused, step


@pytest.mark.parametrize(
    ("room", "seats", "stake", "coins"),
    [("doudizhu-3", 3, 1, False), ("doudizhu-4-coins", 4, 1, True), ("doudizhu-3-stake10", 3, 10, False)],
)
def test_a_deal_moves_points_and_coins_and_they_survive_a_restart(world, room, seats, stake, coins):
    players = deal(world, room, seats)
    result = play_out(players)
    landlord = result.view.doudizhu.landlord
    assert sorted(abs(share.points) for share in result.shares) == [stake] * (seats - 1) + [
        stake * (seats - 1)
    ]
    assert abs(result.shares[landlord - 1].points) == stake * (seats - 1)
    world.restart()
    for player, share in zip(players, result.shares, strict=True):
        account = player.again().account()
        assert (account.points, account.coins) == (share.points, 1000 + (share.points if coins else 0))
        assert account.title == ("秀才" if share.won else "庶民")
        assert player.sees(player.seat).points == share.points


def test_updates_applied_to_a_snapshot_equal_a_fresh_snapshot_at_every_step(world):
    players = deal(world)
    while True:
        for player in players:
            kept = player.timeless()
            player.ask(get_snapshot=pb.GetSnapshot())
            assert player.timeless() == kept
        if not players[0].table.HasField("game"):
            break
        step(players)


def test_bots_fill_seats_and_the_house_stands_behind_them(world):
    (player,) = world.seated("doudizhu-3", 1)
    for _ in range(2):
        player.ask(add_bot=pb.AddBot(fast=True))
    assert [seat.bot for seat in player.table.seats] == [0, pb.BOT_LEVEL_NORMAL, pb.BOT_LEVEL_NORMAL]
    player.ask(ready=pb.Ready())
    points = play_out([player]).shares[0].points
    assert world.sql("SELECT account_id, amount FROM ledger WHERE currency = 'points'") == [
        (player.id, points),
        (None, -points),
    ]


def test_the_seed_is_promised_first_and_revealed_last(world):
    players = world.seated("doudizhu-3", 3)
    promised = players[0].table.status.seed_hash
    with refused(pb.ERROR_CODE_STALE_SEED):
        players[0].ask(ready=pb.Ready(entropy=b"blind"))
    with refused(pb.ERROR_CODE_INVALID_ARGUMENT):
        players[0].ask(ready=pb.Ready(entropy=bytes(33), seed_hash=promised))
    for player in players:
        player.ask(ready=pb.Ready(entropy=bytes([player.seat]), seed_hash=promised))
    *_, echo, start = (message.update for message in players[0].heard)
    assert echo.events[0].seat.entropy == b"\3"
    assert [each.entropy for each in start.events[0].game.participants] == [b"\1", b"\2", b"\3"]
    result = play_out(players)
    assert seed_hash(result.seed) == promised != players[0].table.status.seed_hash
    before_the_end = b"".join(message.SerializeToString() for message in players[0].heard[:-1])
    assert result.seed not in before_the_end


def test_a_players_bytes_change_the_deal():
    def hand(entropy):
        players = World().seated("doudizhu-3", 3)
        for player in players:
            player.ask(ready=pb.Ready(entropy=entropy, seed_hash=player.table.status.seed_hash))
        return players[0].ranks

    assert hand(b"a") == hand(b"a") != hand(b"b")


def test_the_first_drawer_rotates_even_across_a_restart(world):
    players = deal(world)
    first = play_out(players).view.doudizhu.first_drawer
    world.restart()
    players = [player.again() for player in players]
    for player in players:
        player.ask(ready=pb.Ready())
    assert players[0].table.view.doudizhu.first_drawer == first % 3 + 1


def test_three_readies_at_once_all_count(world):
    players = world.seated("doudizhu-3", 3)
    for player in players:
        player.post(ready=pb.Ready())
    world.wait()
    assert all(player.table.HasField("game") for player in players)


def test_of_two_grabs_at_once_one_wins_and_the_other_is_told(world):
    first, second = (player for player in deal(world) if player.deciding)
    sent = [player.post(make_move=player.answer(doudizhu(grab=True))) for player in (first, second)]
    world.wait()
    assert first.replies[sent[0]].HasField("move_accepted")
    assert second.replies[sent[1]].error.code == pb.ERROR_CODE_STALE_DECISION
    assert second.table.view.doudizhu.landlord == first.seat


@pytest.mark.parametrize("answer", ["grab", "decline", "silence"])
def test_a_bot_that_would_grab_waits_for_the_people_who_may(answer):
    world = World(mode=Mode(development=True))
    (person,) = world.seated("doudizhu-3", 1)
    strong = {"seat": 2, "ranks": read_ranks("SSXX22222222AAAAAAAAKKKKKKKKQQQQQ")}
    person.ask(script={"doudizhu": {"hands": [strong], "marked_seat": 3}})
    for request in ({"add_bot": {"fast": True}}, {"add_bot": {}}, {"ready": {}}):
        person.ask(**request)
    world.wait(9.8)
    assert (list(person.table.decision.seats), list(person.table.view.doudizhu.history)) == ([1, 2], [])
    if answer != "silence":
        person.move(doudizhu(grab=answer == "grab"))
    world.wait(0.3)
    assert next(each.doudizhu.seat for each in person.events("action") if each.doudizhu.grabbed) == (
        1 if answer == "grab" else 2
    )


def test_a_refused_move_changes_nothing_and_nobody_else_hears_of_it(world):
    landlord, follower, third = players = in_play(world)
    landlord.move(play([landlord.ranks[-1]]))
    held = follower.table.view.doudizhu.hands[follower.seat - 1].cards
    lone = next(card for card in held if list(held).count(card) == 1)
    missing = next(card for card in range(12, 64) if card not in held)
    before = [(len(player.heard), player.timeless()) for player in players]
    journal = world.sql("SELECT * FROM journal")
    for player, move, code in [
        (follower, play([rank_of(held[0])]), pb.ERROR_CODE_TOO_LOW),
        (follower, doudizhu(play={"cards": [missing]}), pb.ERROR_CODE_CARDS_NOT_HELD),
        (follower, doudizhu(play={"cards": [lone, lone]}), pb.ERROR_CODE_CARDS_NOT_HELD),
        (follower, doudizhu(grab=True), pb.ERROR_CODE_WRONG_MOVE),
        (follower, pb.GameMove(), pb.ERROR_CODE_WRONG_MOVE),
        (third, PASS, pb.ERROR_CODE_NOT_YOUR_TURN),
    ]:
        with refused(code):
            player.move(move)
    assert len(landlord.heard) == before[0][0]
    assert world.sql("SELECT * FROM journal") == journal
    for player, (_, table) in zip(players, before, strict=True):
        player.ask(get_snapshot=pb.GetSnapshot())
        assert player.timeless() == table


def test_nobody_is_sent_cards_that_are_hidden_from_them(world):
    players = deal(world)
    play_out(players)
    for player in players:
        views = player.events("view")
        assert len(views) >= 3
        for view in (each.doudizhu for each in views):
            assert [hand.seat for hand in view.hands if hand.cards] == [player.seat]
            assert not view.kitty or player.seat == view.marked_seat


@pytest.mark.parametrize("silent_in", [pb.Doudizhu.PHASE_GRAB, pb.Doudizhu.PHASE_YIELD])
def test_silence_declines_and_keeps_and_counts_no_timeout(world, silent_in):
    players = deal(world)
    while players[0].table.view.doudizhu.phase != silent_in:
        step(players)
    world.wait(25.1 if silent_in == pb.Doudizhu.PHASE_GRAB else 15.1)
    view = players[0].table.view.doudizhu
    assert (view.phase, view.landlord, view.open) == (pb.Doudizhu.PHASE_PLAY, view.marked_seat, False)
    assert on_turn(players).seat == view.landlord
    assert [seat.timeouts for seat in players[0].table.seats] == [0, 0, 0]


def test_nothing_is_announced_before_it_is_committed(world):
    players = in_play(world)
    move = players[0].answer(players[0].hint())
    heard = [len(player.heard) for player in players]
    players[0].post(make_move=move)
    players[1].post(get_snapshot=pb.GetSnapshot())
    players[1].post(get_hints=pb.GetHints())
    players[2].post(get_hints=pb.GetHints())  # refused, because of whose turn it now is
    assert [len(player.heard) for player in players] == heard
    world.wait()
    assert [len(player.heard) - before for player, before in zip(players, heard, strict=True)] == [1, 3, 2]
