"""What the classic bots choose."""

import pytest

from teahouse_protocol import pb
from teahouse_protocol.cards import read_ranks
from teahouse_server.games.classic import RULES, moves
from teahouse_server.games.classic.bot.plan import PLANNER
from teahouse_server.games.landlord.bot.position import position_in
from teahouse_server.games.landlord.search.move import outlines_in
from teahouse_server.games.landlord.search.packed import pack
from teahouse_server.games.landlord.weighing.batch import Batch
from teahouse_server.games.landlord.weighing.features import count_others
from tests.support.classic_views import bots_move, view_of

EXPERT, NORMAL, EASY = pb.BOT_LEVEL_EXPERT, pb.BOT_LEVEL_NORMAL, pb.BOT_LEVEL_EASY


@pytest.mark.parametrize("level", [NORMAL, EXPERT])
@pytest.mark.parametrize(
    ("hand", "counts", "turns", "choice"),
    [
        pytest.param("33344", (5, 9, 9), "", "33344", id="goes out"),
        pytest.param("345679K", (7, 9, 9), "", "34567", id="leads a whole run"),
        pytest.param("399", (3, 1, 9), "", "99", id="gives a last card no single"),
        pytest.param("322", (3, 3, 3), "SX - -", "22", id="cashes a winner"),
        pytest.param("6SX", (3, 9, 9), "3 A -", "SX", id="keeps the rocket whole"),
        pytest.param("3SX", (5, 3, 9), "22", "SX", id="bombs to win"),
        pytest.param("468T2", (1, 9, 5), "3 -", "2", id="blocks a last card"),
        pytest.param("457QQA2", (1, 9, 7), "SX - - T -", "2", id="takes the trick of a last card"),
        pytest.param("3355SX", (1, 6, 9), "Q", "SX", id="keeps its bomb for the points"),
        pytest.param("33552S", (1, 6, 9), "X - - Q", "S", id="shows its partner that it needs no help"),
        pytest.param("4679J2", (12, 2, 6), "3 A", "pass", id="lets its partner be"),
        pytest.param("2", (12, 2, 1), "3 A", "2", id="overtakes to go out"),
        pytest.param("3668899J", (9, 8, 1), "4 2 - -", "3", id="feeds its partner"),
    ],
)
def test_what_any_player_would_do(level, hand, counts, turns, choice):
    assert bots_move(level, hand, counts, turns) == choice


@pytest.mark.parametrize(
    ("hand", "counts", "turns", "choice"),
    [
        pytest.param("345679K", (7, 9, 9), "", "34567", id="leads low and long"),
        pytest.param("559K", (9, 4, 9), "3", "9", id="keeps a pair whole"),
        pytest.param("59", (9, 9, 2), "3 4", "pass", id="lets its partner be"),
        pytest.param("349999", (9, 6, 9), "2", "pass", id="saves a bomb"),
        pytest.param("349999", (1, 6, 9), "2", "9999", id="bombs in need"),
    ],
)
def test_the_easy_bot(hand, counts, turns, choice):
    assert bots_move(EASY, hand, counts, turns) == choice


@pytest.mark.parametrize("level", [EXPERT, NORMAL, EASY])
@pytest.mark.parametrize(
    ("hand", "highest", "bid"),
    [("3456789TJQKA222SX", 0, 3), ("3456789TJQKA222SX", 2, 3), ("3345578899JJQQKK4", 0, 0)],
)
def test_bids(level, hand, highest, bid):
    hands = [{"seat": 1, "cards": [rank * 4 for rank in read_ranks(hand)]}]
    view = pb.GameView(classic={"phase": pb.Classic.PHASE_BID, "hands": hands, "bid": highest})
    assert RULES.bot_move(view, 1, level) == moves.bid(bid)


@pytest.mark.parametrize(
    ("hand", "sizes"),
    [("3455667789", [5, 5]), ("33344479", [8]), ("3332", [4]), ("334455K", [1, 6]), ("9999SX", [2, 4])],
)
def test_plans(hand, sizes):
    plays = outlines_in(PLANNER.plan(pack(read_ranks(hand)), False)[1])
    assert sorted(size for *_, size in plays) == sizes


def chances_of_beating(cards, *position):
    """For the next seat and the one after."""
    counting = count_others(Batch([position_in(view_of(*position)[0].classic, PLANNER.variant)]))
    width, length, top, _ = PLANNER.variant.move_of(pack(read_ranks(cards))).outline
    return [
        round(chance, 3)
        for chance in counting.beats[0, :, counting.bodies.index[width, length, top]].tolist()
    ]


def test_counting_uses_the_cards_played_the_kitty_and_passes():
    assert chances_of_beating("2", "345", (9, 3, 9), "222S", "67X") == [0, 1]
    assert chances_of_beating("AA", "345", (9, 3, 9), "222S", "67X") == [0, 0]
    passed, played = chances_of_beating("99", "345", (3, 9, 9), "99 - TT 2222 - -")
    assert passed < played
