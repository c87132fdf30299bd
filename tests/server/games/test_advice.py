"""What hints offer, and what the trustee chooses."""

import pytest

from teahouse_protocol import pb
from teahouse_protocol.plays.doudizhu import LARGEST_HAND
from teahouse_server.games import classic
from teahouse_server.games.doudizhu import RULES, moves
from teahouse_server.games.landlord.hints import HintWriter
from teahouse_server.table.game_api import Absence
from tests.support.classic_views import view_of, written
from tests.support.positions import dealt, declined, hinted, hints, in_play, on_turn, run, spoken


def yielder_leads(hand):
    return run(declined(hand + "K", "QQ", "Q"), "yield Q pass K pass pass")


def trustee(game):
    seat = on_turn(game)
    whys = [why for why in Absence if why is not Absence.OFFLINE or not game.view(seat).doudizhu.landlord]
    (choice,) = {spoken(RULES.absent_move(game.view(seat), seat, why)) for why in whys}
    return choice


def test_before_play_the_modest_answer_comes_first_and_is_the_trustees():
    grab, keep = dealt("3", "4", "5"), declined("3", "4", "5")
    assert (hinted(grab), trustee(grab)) == (["decline", "grab"], "decline")
    assert (hinted(keep), trustee(keep)) == (["keep", "yield"], "keep")


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        ("3344559", "334455 33 44 55 9 3 4 5"),
        ("33355", "33355 333 55 33 3 5"),
        ("33339", "9 333 33 3 3333"),
        ("3333", "3333 333 33 3"),
        ("33334444", "3333 4444 333444 33344 333 33 3 33444 444 44 4"),
        ("9SSXX", "9 SS S XX X SSXX"),
    ],
)
def test_the_order_of_leads(hand, expected):
    assert hinted(in_play(hand, "K", "K")) == expected.split()


@pytest.mark.parametrize(
    ("lead", "hand", "expected"),
    [
        ("5", "356699K", "K 6 9 pass"),
        ("55", "44777888899", "99 77 88 8888 pass"),
        ("33344", "555666699QQ", "55599 66699 6666 pass"),
        ("33344", "5555777888", "77788 77888 55577 5555 pass"),
        ("334455", "44556677", "445566 556677 pass"),
        ("3334445566", "777888TTJJQQ", "777888TTJJ pass"),
        ("5555", "4444666666SSXX", "666666 SSXX 6666 66666 pass"),
        ("2", "3AA2", "pass"),
    ],
)
def test_the_order_of_answers(lead, hand, expected):
    game = run(in_play(lead + "K", hand, "K"), lead)
    assert hinted(game) == expected.split()
    assert hints(game).nothing_beats == (expected == "pass")


@pytest.mark.parametrize(
    ("hand", "expected"), [("39999", "pass"), ("9999K", "K pass"), ("SSXX3", "pass"), ("9999", "9999 pass")]
)
def test_no_bomb_is_spent_on_a_partner_except_to_go_out(hand, expected):
    game = run(in_play("3K", "5K", hand), "3 5")
    assert (hinted(game), hints(game).nothing_beats) == (expected.split(), False)


@pytest.mark.parametrize(
    ("hand", "turns", "expected"),
    [
        ("34567789T", "", "3456789T 7"),
        ("34567K", "3", "K 4"),
        ("3344556679", "", "33445566 334455"),
        ("33334444", "", "3333 4444"),
        ("39999", "3 5", "pass"),
        ("3SX", "3 5", "pass"),
        ("SX", "3 5", "SX pass"),
    ],
)
def test_the_first_classic_hints(hand, turns, expected):
    offered = classic.RULES.hints(*view_of(hand, (9, 9, 9), turns))
    assert ([written(move) for move in offered.moves[:2]], offered.nothing_beats) == (expected.split(), False)


def test_void_bombs_are_never_hinted():
    assert hinted(yielder_leads("3333SSXX")) == ["SS", "XX", "333SS", "333", "33", "3", "S", "X"]


def test_the_worst_hand():
    hand = "".join(rank * 3 for rank in "3456789TJQKA") + "22SSXX"
    assert len(hinted(in_play(hand, "3", "3"))) == 227


@pytest.mark.parametrize(
    ("hand", "lead", "with_void_bombs"),
    [
        ("333444", "333", "333"),
        ("33335566", "55", "55"),
        ("3333SSX", "SS", "SS"),
        ("333334444", "4444", "333"),
        ("55554444", "4444", "444"),
        ("22222222SSXX", "22222222", "222"),
        ("SSXX", "SSXX", "SS"),
    ],
)
def test_the_trustees_lead(hand, lead, with_void_bombs):
    assert trustee(in_play(hand, "K", "K")) == lead
    assert trustee(yielder_leads(hand)) == with_void_bombs


def test_the_trustee_passes_even_when_it_could_win():
    assert trustee(run(in_play("34", "A", "K"), "3")) == "pass"


def test_hints_tie_as_pair_run_then_plane_then_triple_run():
    order = hinted(in_play("33334444555566667777TTJJQQ", "K", "K"))
    assert order[order.index("3344556677") + 1] == "333444TTJJ"
    assert order[order.index("333444555TTJJQQ") + 1] == "333444555666777"


@pytest.mark.parametrize("size", [1, 2, 41, LARGEST_HAND])
def test_written_hints_are_the_messages_that_protobuf_would_build(size):
    writer, ranks = HintWriter(moves.play, moves.pass_turn(), LARGEST_HAND), bytes([3] * (size - 1) + [17])
    expected = pb.Hints(moves=[moves.play(ranks), moves.play([4]), moves.pass_turn()])
    assert writer.hints([ranks, bytes([4])], following=True) == expected
