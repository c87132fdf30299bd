"""From the grab to the last card: who is asked, what is refused, who sees what."""

from itertools import permutations

import pytest

from teahouse_protocol import pb
from teahouse_protocol.draw import Draw
from teahouse_protocol.refusal import Refusal
from teahouse_server.games.doudizhu import RULES
from teahouse_server.table.game_api import NOBODY, Absence, Setup
from tests.support.positions import (
    dealt,
    declined,
    everything,
    in_play,
    letters,
    move,
    on_turn,
    refused,
    run,
    selection,
    shown,
    shuffled,
)


def kitties(game):
    return [letters(game.view(viewer).doudizhu.kitty) for viewer in (NOBODY, *game.playing)]


def test_the_first_drawer_rotates_and_draws_the_odd_card():
    memo, drawers = 0, []
    for seed in range(6):
        game = shuffled(seed, 3, memo)
        view = game.view(NOBODY).doudizhu
        drawers.append(view.first_drawer)
        assert [hand.count for hand in view.hands] == [33 + (seat == drawers[-1]) for seat in (1, 2, 3)]
        game.stop()
        memo = game.outcome.memo
    assert drawers[1:] == [seat % 3 + 1 for seat in drawers[:-1]]


def test_the_order_of_sitting_down_does_not_matter():
    draw = Draw(bytes(32), {})
    assert everything(RULES.start(Setup((3, 1, 2), draw))) == everything(RULES.start(Setup((1, 2, 3), draw)))


def test_a_deal_needs_three_or_four_seats():
    with pytest.raises(ValueError, match="needs seats 1 to 3 or 1 to 4"):
        RULES.start(Setup((1, 2, 4), Draw(bytes(32), {})))


def test_the_first_grab_wins_and_plays_open():
    game = dealt("3", "4", "5", "6", kitty="KA")
    first = game.question
    assert (first.seats, first.clock) == ((2, 3, 4), "grab")
    assert refused(game, 1, move("grab")).code == pb.ERROR_CODE_NOT_YOUR_TURN
    assert not game.move(4, move("decline")).new_views
    assert (game.question.serial, game.question.seats) == (first.serial, (2, 3))
    assert refused(game, 4, move("grab")).code == pb.ERROR_CODE_NOT_YOUR_TURN
    assert kitties(game) == [""] * 5

    assert game.move(3, move("grab")).new_views
    assert refused(game, 2, move("grab")).code == pb.ERROR_CODE_NOT_YOUR_TURN
    assert (game.question.seats, game.question.clock) == ((3,), "turn")
    assert shown(game, NOBODY) == ["", "", "5KA", ""]
    assert kitties(game) == ["KA"] * 5


def test_the_marked_player_alone_sees_the_kitty_and_may_keep_it():
    game = declined("3", "4", "5", kitty="KA")
    assert (game.question.seats, game.question.clock) == ((1,), "yield")
    assert shown(game, 1) == ["3KA", "", ""]
    assert kitties(game) == ["", "KA", "", ""]
    run(game, "keep")
    assert kitties(game) == ["", "KA", "", ""]
    assert game.view(2).doudizhu.landlord == on_turn(game) == 1


def test_a_yield_passes_the_same_cards_on_once():
    game = declined("3K", "4", "5", kitty="KA")
    kitty = list(game.view(1).doudizhu.kitty)
    run(game, "yield")
    assert shown(game, 1) == ["3K", "", ""]
    assert list(game.view(2).doudizhu.hands[1].cards)[1:] == kitty
    assert kitties(game) == ["", "KA", "KA", ""]
    view = game.view(NOBODY).doudizhu
    assert (view.landlord, view.yielder, view.open) == (2, 1, False)
    assert refused(game, 2, move("yield")).code == pb.ERROR_CODE_WRONG_MOVE


@pytest.mark.parametrize("script", ["3 pass", "3 pass A pass pass"], ids=["following", "leading"])
@pytest.mark.parametrize("bomb", ["5555", "55555", "SSXX"])
def test_the_yielder_can_play_no_bomb(script, bomb):
    game = run(declined("55555ASSXX", "33", "4"), f"yield {script}")
    assert refused(game, 1, move(bomb)).code == pb.ERROR_CODE_BOMBS_VOID


def test_void_bombs_may_be_split_and_the_others_keep_theirs():
    game = run(declined("55555ASSXX", "33", "4444K"), "yield 3 pass A pass pass 555SS pass 4444")
    assert shown(game, 1)[0] == "55XX"


@pytest.mark.parametrize("seats", [3, 4])
def test_every_path_through_grab_and_yield_ends_with_one_landlord(seats):
    def answer(game, seat, word):
        timeout = word == "timeout"
        game.move(seat, RULES.absent_move(game.view(seat), seat, Absence.TIMEOUT) if timeout else move(word))

    def check(game, landlord):
        views = [game.view(viewer).doudizhu for viewer in (NOBODY, *game.playing)]
        assert {(view.phase, view.landlord) for view in views} == {(pb.Doudizhu.PHASE_PLAY, landlord)}
        assert game.question.seats == (landlord,)
        assert [hand.seat for hand in views[0].hands if hand.count > 34 - 9 * (seats == 4)] == [landlord]

    def after(seed, seats_answering, word):
        game = shuffled(seed, seats)
        for seat in seats_answering:
            answer(game, seat, word)
        return game

    for seed in range(8):
        start = shuffled(seed, seats)
        marked = start.view(NOBODY).doudizhu.marked_seat
        for order in permutations(start.question.seats):
            for silence in ("decline", "timeout"):
                for place, grabber in enumerate(order):
                    game = after(seed, order[:place], silence)
                    answer(game, grabber, "grab")
                    check(game, grabber)
                for word, landlord in (("keep", marked), ("timeout", marked), ("yield", marked % seats + 1)):
                    game = after(seed, order, silence)
                    answer(game, marked, word)
                    check(game, landlord)


def test_a_pass_does_not_shut_a_player_out_and_the_last_to_play_leads():
    game = run(in_play("379", "48T", "5J"), "3 pass 5 7 8 pass")
    assert game.view(1).doudizhu.to_beat.seat == 2
    assert game.move(1, move("pass")).actions[0].doudizhu.ends_trick
    assert refused(game, 2, move("pass")).code == pb.ERROR_CODE_MUST_LEAD
    run(game, "4 J")
    assert game.question is None
    assert shown(game, NOBODY) == ["9", "T", ""]
    assert refused(game, 1, move("9")).code == pb.ERROR_CODE_NO_GAME


@pytest.mark.parametrize(
    ("seat", "attempt", "code", "cause"),
    [
        (2, move("4"), pb.ERROR_CODE_TOO_LOW, "4 is no higher"),
        (2, move("7"), pb.ERROR_CODE_TOO_LOW, "7 is no higher"),
        (2, move("99"), pb.ERROR_CODE_WRONG_KIND, "a pair cannot follow"),
        (2, move("A"), pb.ERROR_CODE_CARDS_NOT_HELD, "you lack A"),
        (2, move("9999"), pb.ERROR_CODE_CARDS_NOT_HELD, "you lack 9."),
        (2, move("XX"), pb.ERROR_CODE_CARDS_NOT_HELD, "you lack XX"),
        (2, selection(cards=[55]), pb.ERROR_CODE_CARDS_NOT_HELD, "card 55 (rank K) at all"),
        (2, selection(cards=[52, 52]), pb.ERROR_CODE_CARDS_NOT_HELD, "as often as you named it"),
        (2, move("4K"), pb.ERROR_CODE_NOT_A_PLAY, "4K is not a play"),
        (2, move("89TJQ"), pb.ERROR_CODE_NO_STRAIGHTS, "顺子"),
        (2, move("9994"), pb.ERROR_CODE_NO_TRIPLE_WITH_SINGLE, "三带一"),
        (2, move("999947"), pb.ERROR_CODE_NO_FOUR_WITH_TWO, "四带二"),
        (2, move("SX"), pb.ERROR_CODE_NO_ROCKET, "王炸"),
        (2, selection(), pb.ERROR_CODE_INVALID_ARGUMENT, "1 to 42 cards, not 0"),
        (2, selection(ranks=[9] * 5000), pb.ERROR_CODE_INVALID_ARGUMENT, "not 5000"),
        (2, selection(ranks=[13], cards=[52]), pb.ERROR_CODE_INVALID_ARGUMENT, "not both"),
        (2, selection(ranks=[2]), pb.ERROR_CODE_INVALID_ARGUMENT, "2 is not a rank"),
        (2, selection(ranks=[9, 2**32 - 1]), pb.ERROR_CODE_INVALID_ARGUMENT, "4294967295 is not a rank"),
        (2, selection(cards=[65]), pb.ERROR_CODE_INVALID_ARGUMENT, "65 is not a card"),
        (2, selection(cards=[0, 300]), pb.ERROR_CODE_INVALID_ARGUMENT, "0 is not a card"),
        (2, move("grab"), pb.ERROR_CODE_WRONG_MOVE, "play cards or pass"),
        (2, pb.GameMove(), pb.ERROR_CODE_WRONG_MOVE, "play cards or pass"),
        (3, move("A"), pb.ERROR_CODE_NOT_YOUR_TURN, "not your turn"),
        (NOBODY, move("pass"), pb.ERROR_CODE_NOT_YOUR_TURN, "not your turn"),
    ],
)
def test_a_refused_move_names_its_cause_and_changes_nothing(seat, attempt, code, cause):
    refusal = refused(run(in_play("37", "47999K", "A"), "7"), seat, attempt)
    assert refusal.code == code
    assert cause in refusal.message


def test_cards_are_no_answer_before_play():
    assert refused(dealt("3", "4", "5"), 2, move("4")).code == pb.ERROR_CODE_WRONG_MOVE
    assert refused(declined("3", "4", "5"), 1, move("pass")).code == pb.ERROR_CODE_WRONG_MOVE


def test_no_seat_is_skipped_or_added():
    game = in_play("3", "4", "5")
    with pytest.raises(Refusal, match="no seat can be skipped"):
        game.skip(1)
    with pytest.raises(Refusal, match="Nobody can join"):
        game.join(4)


def test_ranks_take_the_lowest_suits_and_cards_are_exact():
    game = in_play("555555", "3", "4")
    assert game.move(1, move("555")).actions[0].doudizhu.played.cards == [20, 20, 21]
    run(game, "pass pass")
    assert game.move(1, selection(cards=[22, 21])).actions[0].doudizhu.played.cards == [21, 22]
    assert game.view(1).doudizhu.hands[0].cards == [22]


def test_an_open_hand_loses_only_the_card_that_was_played():
    game = run(dealt("3", "555", "4"), "grab 5")
    assert [shown(game, viewer)[1] for viewer in (NOBODY, 1, 2, 3)] == ["55"] * 4
