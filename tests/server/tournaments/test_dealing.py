"""Every table has the same cards, and nobody learns one early."""

import pytest

from teahouse_client.fairness import Check, verify
from teahouse_client.receipts import Receipt
from teahouse_protocol import pb
from tests.support.club_night import (
    BREAK,
    PLAYING,
    ClubNight,
)
from tests.support.world import on_turn, refused, refused_because


def hand(player):
    view = getattr(player.table.view, player.table.room.game)
    return list(view.hands[player.seat - 1].cards)


@pytest.mark.parametrize(("game", "seats"), [("classic", 3), ("doudizhu", 3), ("doudizhu", 4)])
def test_each_direction_has_one_hand_and_every_game_verifies(world, game, seats):
    night = ClubNight(world, 2 * seats, game=game, seats=seats, rounds=1)
    night.act(begin=True)
    for number in (1, 2):
        seen = {each.table.status.seed_hash for each in night.entrants}
        for each in night.entrants:
            each.ask(ready={"entropy": bytes([each.id]), "seed_hash": each.table.status.seed_hash})
        night.until(lambda progress: progress.phase == PLAYING)
        assert len({(each.seat, *hand(each)) for each in night.entrants}) == seats
        night.play_deal()
        for each in night.entrants:
            result = each.table.last_result
            receipt = Receipt(result.game.id, *seen, each.seat, bytes([each.id]), drawer_before=1)
            assert verify(result, receipt).checks == dict.fromkeys(Check, True)
            assert night.result(each, number).score == result.shares[each.seat - 1].score
    assert {(each.account().points, each.account().coins) for each in night.entrants} == {
        (0, world.guest().account().coins)
    }


def test_a_table_that_finishes_first_is_told_only_its_scores(world):
    night, admin = ClubNight(world).begin(), world.admin()
    first, other = night.at_table(1), night.at_table(2)
    night.play(first)
    for table in (first[0].table, first[0].again().table):
        assert sum(table.status.held_scores) == 0 != table.status.held_scores[0]
        assert [each.seat for each in table.view.classic.hands if each.cards] in ([], [table.your_seat])
        assert not table.decision.seats and not table.HasField("last_result")
    game_id, place = first[1].table.game.id, {"table_id": other[0].table.table_id}
    for request in ({"list_results": {"game_id": game_id}}, {"review_game": {"game_id": game_id}}):
        with refused_because(pb.CAUSE_NO_SUCH_GAME):
            first[1].ask(**request)
    with refused_because(pb.CAUSE_NO_SUCH_DEAL):
        night.deal(1)
    for request in ({"look": {"place": place}}, {"watch": {"place": place}}, {"sit": place}):
        with refused(pb.ERROR_CODE_NO_SUCH_TABLE):
            admin.ask(**request)
    assert not admin.ask(get_overview={"game": "classic"}).overview.tables
    assert not first[1].ask(get_account_data={}).account_data.results

    night.play(other)
    world.wait()
    assert world.guest().ask(list_results={"game_id": game_id}).result_list.entries[0].result.seed


def test_a_deal_that_is_stopped_at_one_table_shows_no_card_and_no_seed(world):
    night = ClubNight(world).begin()
    night.act(void={"deal": 1, "table": 1})
    player = night.at_table(1)[0]
    result = player.table.last_result
    assert (result.ending, result.seed, result.HasField("view")) == (pb.ENDING_VOID, b"", False)
    assert verify(result).checks == {}
    promised = player.table.status.seed_hash
    night.play_deal()
    assert {each.table.status.seed_hash for each in night.entrants} == {promised}


def test_when_all_three_pass_the_deal_scores_nothing_and_is_not_dealt_again(world):
    night = ClubNight(world).begin()
    players = night.at_table(1)
    for _ in players:
        on_turn(players).move(pb.GameMove(classic={"bid": 0}))
    assert (players[0].table.status.held_scores, players[0].table.view.classic.kitty) == ([0, 0, 0], [])
    night.play_deal()
    result = players[0].table.last_result
    assert (result.ending, result.view.classic.deal, night.result(players[0], 1).score) == (
        pb.ENDING_PLAYED,
        1,
        0,
    )
    assert verify(result).consistent
    with refused_because(pb.CAUSE_NOTHING_TO_STUDY):
        players[0].ask(review_game={"game_id": result.game.id})


def test_a_lone_table_has_one_of_bots_beside_it(world):
    night = ClubNight(world, 2, rounds=1, deals=1).begin()
    final = night.play_out()
    assert [each.account_id > 0 for each in final.last_deal.results].count(True) == 2 == len(final.entrants)
    assert (len(final.last_deal.results), final.last_deal.top) == (6, 2)
    assert not world.context.tables.runners and not world.sql("SELECT * FROM seats")


def test_players_cannot_seat_or_deal_at_its_tables(world):
    night = ClubNight(world, 2)
    night.act(begin=True)
    for request in ({"add_bot": {}}, {"remove_bot": {"seat": 1}}, {"begin": {}}):
        with refused_because(pb.CAUSE_TOURNAMENT_TABLE):
            night.entrants[0].ask(**request)


def test_the_last_move_of_a_held_deal_can_be_sent_again(world):
    night = ClubNight(world).begin()
    players = night.at_table(1)
    for _ in players:
        mover = on_turn(players)
        sent = mover.answer(pb.GameMove(classic={"bid": 0}))
        first = mover.ask(make_move=sent)
    assert mover.ask(make_move=sent).move_accepted == first.move_accepted


def test_no_deal_begins_while_the_server_drains(world):
    night = ClubNight(world).begin()
    world.context.node.set_draining(True)
    night.play_deal()
    world.wait(60)
    assert night.look().progress.phase == BREAK
    world.context.node.set_draining(False)
    world.wait(2)
    assert night.look().progress.deal == 2
