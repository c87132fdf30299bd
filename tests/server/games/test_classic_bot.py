"""What the classic bots choose, and that it is always legal."""

import pytest

from teahouse_protocol import pb
from teahouse_protocol.cards import ACE, BIG_JOKER, TWO, read_ranks, write_ranks
from teahouse_protocol.draw import Draw
from teahouse_protocol.plays.classic import classify
from teahouse_server.games.classic import RULES, moves
from teahouse_server.games.classic.bot import easy, normal
from teahouse_server.games.classic.bot.counting import hidden_hands
from teahouse_server.games.classic.bot.features import Outlook
from teahouse_server.games.classic.bot.pattern import BOMB, PAIR, SINGLE
from teahouse_server.games.classic.bot.plan import pack, plan
from teahouse_server.games.classic.bot.position import Position
from teahouse_server.games.classic.bot.weights import WEIGHTS, Situation
from teahouse_server.table.game_api import Setup
from tests.support.positions import on_turn

NORMAL, EASY = pb.BOT_LEVEL_NORMAL, pb.BOT_LEVEL_EASY


def ranks(text):
    return () if text == "-" else tuple(read_ranks(text))


def position(hand, counts, turns="", kitty=""):
    """Seat 1 is the landlord and made the first of the turns. `-` is a pass."""
    history = [(number % 3 + 1, ranks(word)) for number, word in enumerate(turns.split())]
    by, standing = next((turn for turn in reversed(history[-2:]) if turn[1]), (0, ()))
    seat = len(history) % 3 + 1
    return Position(
        seat, 1, ranks(hand), dict(enumerate(counts, 1)), ranks(kitty), history, classify(standing), by
    )


@pytest.mark.parametrize(
    ("hand", "counts", "turns", "choice"),
    [
        pytest.param("33344", (5, 9, 9), "", "33344", id="goes out"),
        pytest.param("345679K", (7, 9, 9), "", "34567", id="leads a whole run"),
        pytest.param("399", (3, 1, 9), "", "99", id="gives a last card no single"),
        pytest.param("322", (3, 3, 3), "SX - -", "22", id="cashes a winner"),
        pytest.param("3SX", (5, 3, 9), "22", "SX", id="bombs to win"),
        pytest.param("468T2", (1, 9, 5), "3 -", "2", id="blocks a last card"),
        pytest.param("4679J2", (12, 2, 6), "3 A", "", id="lets its partner be"),
        pytest.param("2", (12, 2, 1), "3 A", "2", id="overtakes to go out"),
        pytest.param("3668899J", (9, 8, 1), "4 2 - -", "3", id="feeds its partner"),
    ],
)
def test_the_normal_bot(hand, counts, turns, choice):
    assert write_ranks(normal.choose(position(hand, counts, turns))) == choice


@pytest.mark.parametrize(
    ("hand", "counts", "turns", "choice"),
    [
        pytest.param("345679K", (7, 9, 9), "", "34567", id="leads low and long"),
        pytest.param("559K", (9, 4, 9), "3", "9", id="keeps a pair whole"),
        pytest.param("59", (9, 9, 2), "3 4", "", id="lets its partner be"),
        pytest.param("349999", (9, 6, 9), "2", "", id="saves a bomb"),
        pytest.param("349999", (1, 6, 9), "2", "9999", id="bombs in need"),
    ],
)
def test_the_easy_bot(hand, counts, turns, choice):
    assert write_ranks(easy.choose(position(hand, counts, turns))) == choice


@pytest.mark.parametrize("level", [NORMAL, EASY])
@pytest.mark.parametrize(
    ("hand", "highest", "bid"),
    [("3456789TJQKA222SX", 0, 3), ("3456789TJQKA222SX", 2, 3), ("3345578899JJQQKK4", 0, 0)],
)
def test_bids(level, hand, highest, bid):
    hands = [{"seat": 1, "cards": [rank * 4 for rank in ranks(hand)]}]
    view = pb.GameView(classic={"phase": pb.Classic.PHASE_BID, "hands": hands, "bid": highest})
    assert RULES.bot_move(view, 1, level) == moves.bid(bid)


@pytest.mark.parametrize(
    ("hand", "sizes"),
    [("3455667789", [5, 5]), ("33344479", [8]), ("3332", [4]), ("334455K", [1, 6]), ("9999SX", [4, 4])],
)
def test_plans(hand, sizes):
    assert sorted(pattern.size for pattern, _ in plan(pack(ranks(hand))).plays) == sizes


def test_counting_uses_the_cards_played_the_kitty_and_passes():
    hands = hidden_hands(position("345", (9, 3, 9), "222S", kitty="67X"))
    assert [hands[seat].beats(SINGLE, TWO) for seat in (1, 3)] == [1, 0]
    assert hands[1].beats(PAIR, ACE) == hands[1].beats(BOMB, BIG_JOKER) == 0
    hands = hidden_hands(position("345", (3, 9, 9), "99 - TT JJ - -"))
    assert hands[2].beats(PAIR, 9) < hands[3].beats(PAIR, 9)


def test_each_feature_has_a_weight_in_each_situation():
    features = Outlook(position("34", (2, 9, 9))).of_play(classify([3]), plan(pack([4])))
    assert {name: len(row) for name, row in WEIGHTS.items()} == dict.fromkeys(features, len(Situation))


@pytest.mark.parametrize("levels", [(NORMAL,) * 3, (EASY, NORMAL, EASY)])
def test_every_move_is_legal_and_follows_from_the_view(levels):
    for seed in range(8):
        game = RULES.start(Setup((1, 2, 3), Draw(bytes([seed]) * 32, {})))
        while game.question:
            seat = on_turn(game)
            move = RULES.bot_move(game.view(seat), seat, levels[seat - 1])
            plan.cache_clear()
            assert RULES.bot_move(game.view(seat), seat, levels[seat - 1]) == move
            game.move(seat, move)
        assert min(hand.count for hand in game.view(1).classic.hands) == 0
