"""What the bots choose, and that it is always legal."""

import random
from collections import Counter

import pytest

from teahouse_protocol import pb
from teahouse_protocol.cards import DECK, rank_of, read_ranks, write_ranks
from teahouse_protocol.plays.doudizhu import classify
from teahouse_server.games.doudizhu import RULES
from teahouse_server.games.doudizhu.bot.plan import CACHED_STRETCHES, best_split, plan
from teahouse_server.games.doudizhu.bot.threats import Threats
from tests.support.positions import dealt, declined, in_play, move, on_turn, run, shuffled, spoken

NORMAL, EASY = pb.BOT_LEVEL_NORMAL, pb.BOT_LEVEL_EASY


def bot(game, level=NORMAL):
    seat = on_turn(game)
    return spoken(RULES.bot_move(game.view(seat), seat, level))


LONG = "6677TTJJQK"


@pytest.mark.parametrize(
    ("hands", "script", "choice"),
    [
        pytest.param(["3344559", LONG, LONG], "", "334455", id="leads a whole run"),
        pytest.param(["33339K", LONG, LONG], "", "9", id="keeps a bomb whole"),
        pytest.param(["33358899KAA", LONG, LONG], "", "33388", id="attaches a low pair"),
        pytest.param(["333589TJQK22", LONG, LONG], "", "333", id="attaches no 2s"),
        pytest.param(["399", "K", LONG], "", "99", id="gives a last card no single"),
        pytest.param(["3" + LONG, "5A", LONG], "3", "5", id="follows cheaply"),
        pytest.param(["3" + LONG, "45", "9A"], "3 4", "pass", id="lets its partner be"),
        pytest.param(["3" + LONG, "45", "9"], "3 4", "9", id="overtakes to go out"),
        pytest.param(["2" + LONG, "349999", LONG], "2", "pass", id="saves a bomb"),
        pytest.param(["23", "349999", LONG], "2", "9999", id="bombs in need"),
        pytest.param(["3" + LONG, "4A2", "5"], "3 A pass pass", "4", id="feeds its partner"),
    ],
)
def test_the_easy_bot(hands, script, choice):
    assert bot(run(in_play(*hands), script), EASY) == choice


def test_the_easy_bot_wants_the_landlords_role_with_a_strong_hand_only():
    strong, weak = "399992222X", "34556789JQ"
    assert [bot(dealt("3", hand, "3"), EASY) for hand in (strong, weak)] == ["grab", "decline"]
    assert [bot(declined(hand, "3", "3"), EASY) for hand in (strong, weak)] == ["keep", "yield"]


@pytest.mark.parametrize(
    ("hand", "void_bombs", "plays"),
    [
        ("33555779", False, "33555 77 9"),
        ("3344555667799", False, "3344556677 5 99"),
        ("33344477JJ", False, "33344477JJ"),
        ("33444455", False, "33 4444 55"),
        ("333922", False, "22 333 9"),
        ("SSXX", False, "SSXX"),
        ("SSXX", True, "SS XX"),
        ("33333", True, "33 333"),
        ("33444455", True, "334455 44"),
    ],
)
def test_the_plan(hand, void_bombs, plays):
    planned_plays = plan(Counter(read_ranks(hand)), void_bombs)
    assert sorted(write_ranks(sorted(planned.ranks)) for planned in planned_plays) == plays.split()


@pytest.mark.parametrize("void_bombs", [False, True])
def test_a_plan_is_legal_plays_that_use_up_the_hand(void_bombs):
    chance = random.Random(1)
    for _ in range(500):
        hand = sorted(map(rank_of, chance.sample(DECK, chance.randint(1, 42))))
        planned_plays = plan(Counter(hand), void_bombs)
        assert sorted(rank for planned in planned_plays for rank in planned.ranks) == hand
        assert all(classify(sorted(planned.ranks)) == planned.play for planned in planned_plays)
        assert not (void_bombs and any(planned.play.is_bomb for planned in planned_plays))
    assert best_split.cache_info().maxsize == CACHED_STRETCHES


def answers(game, seat, cards):
    return Threats(game.view(seat).doudizhu, [1]).higher_plays(classify(read_ranks(cards)))


def test_cards_that_have_been_played_are_no_threat():
    game = in_play("XX" + LONG, "S3", "4")
    assert answers(game, 2, "S") > 0
    assert answers(run(game, "XX"), 2, "S") == 0


def test_an_open_hand_is_counted_exactly():
    game = run(dealt("3", "55599KKKK2", "4"), "grab")
    threats = Threats(game.view(1).doudizhu, [2])
    assert [threats.higher_plays(classify(read_ranks(cards))) for cards in ("4", "44", "99", "444")] == [
        3,
        2,
        0,
        1,
    ]


FULL = "3344566778899TTJJQQKK"


@pytest.mark.parametrize(
    ("hands", "script", "choice"),
    [
        pytest.param(["33339K", LONG, LONG], "", "9", id="keeps a bomb whole"),
        pytest.param(["33358899KAA", LONG, LONG], "", "33388", id="attaches a low pair"),
        pytest.param(["3XX", LONG, LONG], "", "XX", id="cashes a winner before its last play"),
        pytest.param(["3599", "K", LONG], "", "99", id="gives a last card no single"),
        pytest.param(["3355", "KK", LONG], "", "3", id="gives a last pair no pair"),
        pytest.param(["3" + LONG, "4455669K", LONG], "3", "9", id="follows without breaking a run"),
        pytest.param(["34", "58", "69A"], "3 pass", "A", id="blocks a last card"),
        pytest.param(["3" + LONG, "45", "79A"], "3 4", "7", id="slips a loser in"),
        pytest.param(["3" + LONG, "5S", "469X"], "3 S", "pass", id="leaves its partner a trick"),
        pytest.param(["3" + LONG, "45", "9"], "3 4", "9", id="overtakes to go out"),
        pytest.param(["2" + FULL, "3459999", LONG], "2", "pass", id="saves a bomb"),
        pytest.param(["2" + FULL, "39999", LONG], "2", "9999", id="bombs to go out"),
        pytest.param(["23", "3459999", LONG], "2", "9999", id="bombs in need"),
        pytest.param(["3" + LONG, "44662", "5"], "3 2 pass pass", "4", id="feeds its partner"),
    ],
)
def test_the_normal_bot(hands, script, choice):
    assert bot(run(in_play(*hands), script)) == choice


def test_the_normal_bot_wants_the_landlords_role_with_a_strong_hand_only():
    strong, weak = "55555999999KKKKK22222SSXX", "345566899TJQQK"
    assert [bot(dealt("3", hand, "3")) for hand in (strong, weak)] == ["grab", "decline"]
    assert [bot(declined(hand, "3", "3")) for hand in (strong, weak)] == ["keep", "yield"]


@pytest.mark.parametrize("level", [NORMAL, EASY])
@pytest.mark.parametrize("seats", [3, 4])
@pytest.mark.parametrize("opening", ["grab", "keep", "yield"])
def test_bots_finish_any_deal_with_legal_moves_that_no_cache_changes(level, seats, opening):
    for seed in range(5):
        game = run(shuffled(seed, seats), "decline " * (seats - 1) * (opening != "grab") + opening)
        while game.question:
            choice = bot(game, level)
            best_split.cache_clear()
            assert bot(game, level) == choice
            game.move(on_turn(game), move(choice))
        assert game.outcome.ending == pb.ENDING_PLAYED
