"""What a review finds, and that every shipped puzzle is one."""

import random

import pytest

from teahouse_protocol import pb
from teahouse_protocol.cards import read_ranks, write_ranks
from teahouse_server.games import classic, doudizhu
from teahouse_server.games.landlord.search.packed import unpack
from teahouse_server.games.landlord.search.solver import Solver
from teahouse_server.games.landlord.study import review as reviewing
from teahouse_server.games.landlord.study.puzzles import puzzles_of
from teahouse_training.puzzles import puzzles
from tests.support import plain_dou_dizhu as plain
from tests.support.positions import dealt, in_play, run

STUDIES = {"classic": classic.RULES.study, "doudizhu": doudizhu.RULES.study}
OPENING = 3
"""The steps before the first lead of `in_play`."""


def reviewed(game, script, seat):
    return doudizhu.RULES.study.review(run(game, script).view(0), seat)


def test_a_certain_win_that_was_missed_is_both_advice_and_the_turn():
    review = reviewed(in_play("8888S", "X", "34"), "S X", 1)
    [advice], [turn] = review.advice, review.turns
    assert (advice.step, write_ranks(advice.better.ranks), advice.certain) == (OPENING, "8888", True)
    assert (review.solved_from, review.cut_off, review.landlord_wins) == (OPENING, False, True)
    assert [(ply.seat, write_ranks(ply.ranks)) for ply in turn.line] == [
        (1, "8888"),
        (2, ""),
        (3, ""),
        (1, "S"),
    ]


def test_a_certain_win_that_was_let_go_is_shown_though_the_others_gave_it_back():
    review = reviewed(in_play("8888S", "X", "34"), "S pass pass 8888", 1)
    assert [(each.step, write_ranks(each.better.ranks), each.certain) for each in review.advice] == [
        (OPENING, "8888", True)
    ]


def test_a_hand_that_could_have_gone_out_at_once_is_advised_to_though_it_won():
    [advice] = reviewed(in_play("55", "346", "347"), "5 pass pass 5", 1).advice
    assert (advice.step, write_ranks(advice.better.ranks), advice.certain) == (OPENING, "55", False)


def test_another_way_to_a_certain_win_is_no_miss_though_the_partner_spoils_it():
    review = reviewed(in_play("7K", "33445X", "3669"), "7 X pass pass 33 66 pass pass 3 K", 2)
    assert not any(each.certain and each.step > OPENING + 1 for each in review.advice)


def test_advice_is_the_same_whatever_the_hidden_cards_and_a_turn_is_not():
    lucky, unlucky = (
        reviewed(in_play("559K", hand, "334"), script, 1)
        for hand, script in (("34", "55 pass pass K pass pass 9"), ("66", "55 66"))
    )
    assert [each for each in lucky.advice if each.step == OPENING] == list(unlucky.advice)
    assert not any(each.certain for each in unlucky.advice)
    assert ([turn.step for turn in lucky.turns], [turn.step for turn in unlucky.turns]) == ([], [OPENING])


def test_a_yielders_void_bomb_is_no_missed_win():
    game = run(dealt("99993", "54", "67"), "decline decline yield")
    review = reviewed(game, "4 pass pass 5", 1)
    assert not any(len(ply.ranks) == 4 for ply in [each.better for each in review.advice])
    assert not any(len(ply.ranks) == 4 for turn in review.turns for ply in turn.line)


def test_a_search_that_is_cut_off_says_so_and_claims_nothing_earlier(monkeypatch):
    monkeypatch.setattr(reviewing, "SOLVER_STEPS", 1)
    review = reviewed(
        in_play("3579J", "468T", "468Q"), "3 pass pass 5 pass pass 7 pass pass 9 pass pass J", 1
    )
    assert review.cut_off
    assert all(turn.step >= review.solved_from > OPENING for turn in review.turns)


@pytest.mark.parametrize(("game", "fewest"), [("classic", 200), ("doudizhu", 20)])
def test_every_puzzle_has_one_winning_move_which_is_not_the_first_hint(game, fewest):
    study, shipped = STUDIES[game], puzzles_of(game).values()
    assert len(shipped) >= fewest
    assert [each.difficulty for each in shipped] == sorted(each.difficulty for each in shipped)
    assert {each.difficulty for each in shipped} >= {1, 2}
    for puzzle in shipped:
        replay = puzzle.set_up(study)
        [winning] = Solver(study.planner.variant, 10_000).winning_moves(replay.layout())
        hint = getattr(study.hints(replay.game.view(puzzle.seat), puzzle.seat).moves[0], game)
        assert list(hint.play.ranks) != unpack(winning.cards), puzzle


@pytest.mark.parametrize("game", STUDIES)
def test_a_sample_of_solutions_by_a_plain_minimax(game):
    small = sorted(puzzles_of(game).values(), key=lambda each: len("".join(each.hands)))[:16]
    for puzzle in random.Random(1).sample(small, 4):
        first = STUDIES[game].play_puzzle(puzzle.id, pb.Practise()).puzzle.solution[0]
        turn, seats = puzzle.seat - 1, len(puzzle.hands)
        standing = plain.read(game, puzzle.to_beat) if puzzle.to_beat else None
        winning = []
        for play in [*plain.plays(game, puzzle.hands[turn], standing), *[None] * bool(standing)]:
            cards = play.cards if play else ""
            hands = [plain.minus(hand, cards * (seat == turn)) for seat, hand in enumerate(puzzle.hands)]
            owner = turn if play else puzzle.by - 1
            if plain.landlord_wins(game, hands, (turn + 1) % seats, play or standing, owner) == (turn == 0):
                winning.append(read_ranks(cards))
        assert winning == [list(first.ranks)], puzzle


@pytest.mark.slow
def test_the_generator_makes_puzzles_that_can_be_read_back():
    _, puzzle = next(puzzles("classic", 1))
    assert type(puzzle).read("classic", puzzle.line()) == puzzle
    assert puzzle.set_up(STUDIES["classic"]).seat == puzzle.seat
