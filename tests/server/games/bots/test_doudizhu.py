"""What the two-deck bots choose."""

import random

import pytest

from teahouse_protocol import pb
from teahouse_protocol.cards import DECK, rank_of, read_ranks, write_ranks
from teahouse_server.games.doudizhu import RULES
from teahouse_server.games.doudizhu.bot.plan import PLANNER
from teahouse_server.games.landlord.bot.position import position_in
from teahouse_server.games.landlord.search.move import outlines_in
from teahouse_server.games.landlord.search.packed import pack, unpack
from tests.support.positions import dealt, declined, in_play, on_turn, run, spoken

EXPERT, NORMAL, EASY = pb.BOT_LEVEL_EXPERT, pb.BOT_LEVEL_NORMAL, pb.BOT_LEVEL_EASY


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
    ("hand", "void", "sizes"),
    [
        ("33555779", False, [1, 2, 5]),
        ("3344555667799", False, [1, 2, 10]),
        ("33344477JJ", False, [10]),
        ("33444455", False, [2, 2, 4]),
        ("333922", False, [1, 2, 3]),
        ("SSXX", False, [4]),
        ("SSXX", True, [2, 2]),
        ("33333", True, [2, 3]),
        ("33444455", True, [2, 6]),
    ],
)
def test_the_plan(hand, void, sizes):
    assert sorted(size for *_, size in outlines_in(PLANNER.plan(pack(read_ranks(hand)), void)[1])) == sizes


@pytest.mark.parametrize("void", [False, True])
def test_a_plan_uses_up_the_hand_in_plays_that_it_has(void):
    chance = random.Random(1)
    for _ in range(200):
        hand = pack(map(rank_of, chance.sample(DECK, chance.randint(1, 42))))
        planned = outlines_in(PLANNER.plan(hand, void)[1])
        assert sum(size for *_, size in planned) == len(unpack(hand))
        assert set(planned) <= {play.outline for play in PLANNER.variant.plays(hand, None, void)}


def test_a_farmer_knows_an_open_hand_and_a_yielder_the_kitty():
    def known(game):
        return write_ranks(unpack(position_in(game.view(on_turn(game)).doudizhu, PLANNER.variant).known))

    assert known(run(dealt("3", "55599", "4", kitty="K"), "grab 5")) == "5599K"
    yielded = run(declined("33", "55", "44", kitty="9K"), "yield 9")
    assert [known(yielded), known(run(yielded, "pass"))] == ["", "K"]


@pytest.mark.parametrize("level", [NORMAL, EXPERT])
@pytest.mark.parametrize(
    ("hands", "script", "choice"),
    [
        pytest.param(["3599", "K", LONG], "", "99", id="gives a last card no single"),
        pytest.param(["34", "58", "69X"], "3 pass", "X", id="blocks a last card"),
        pytest.param(["3" + LONG, "5S", "469X"], "3 S", "pass", id="leaves its partner a trick"),
        pytest.param(["3" + LONG, "5S", "469999"], "3 S", "pass", id="does not bomb its partner"),
        pytest.param(["3" + LONG, "45", "9"], "3 4", "9", id="overtakes to go out"),
        pytest.param(["23", "3459999", LONG], "2", "9999", id="bombs in need"),
        pytest.param(["3" + LONG, "44662", "5"], "3 2 pass pass", "4", id="feeds its partner"),
        pytest.param(["3K", "4J", "99992222"], "3 J", "9999 2222", id="bombs its partner to win"),
        pytest.param(["352", "44QQA", "AA", "5"], "3 A pass pass pass 4", "pass", id="lets a third be fed"),
        pytest.param(["8888S", "X", LONG], "", "8888", id="keeps its last card for last"),
    ],
)
def test_what_any_player_would_do(level, hands, script, choice):
    assert bot(run(in_play(*hands), script), level) in choice.split()


@pytest.mark.parametrize("level", [NORMAL, EXPERT])
def test_a_partner_keeps_a_trick_that_an_open_hand_cannot_beat(level):
    game = run(dealt("46KKAAX", "422", "4445777JJQQKK22"), "grab 4 2")
    assert bot(game, level) == "pass"


def test_the_normal_bot_wants_the_landlords_role_with_a_strong_hand_only():
    strong, weak = "55555999999KKKKK22222SSXX", "345566899TJQQK"
    assert [bot(dealt("3", hand, "3")) for hand in (strong, weak)] == ["grab", "decline"]
    assert [bot(declined(hand, "3", "3")) for hand in (strong, weak)] == ["keep", "yield"]
