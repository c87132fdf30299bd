import hashlib
import random
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

from teahouse_arena.games import notation_of
from teahouse_protocol import pb
from teahouse_protocol.cards import rank_of, read_ranks, write_ranks
from teahouse_protocol.classic_deal import DECK, deal
from teahouse_protocol.draw import Draw
from teahouse_protocol.plays.classic import beats, classify, legal_plays
from teahouse_server.app import DEFAULT_ROOMS, GAMES
from teahouse_server.games.classic import RULES, moves
from teahouse_server.settings import load
from teahouse_server.settings.errors import SettingsError
from teahouse_server.table.game_api import Setup
from tests.support.positions import on_turn, refused, scores

DRAW = Draw(bytes(32), {})
LINES = Path(__file__).with_name("classic.tsv").read_text(encoding="utf-8").splitlines()[1:]
RUN = "3456789TJQKA"


def start(*hands, kitty="", cap=48, draw=DRAW):
    fixed = [{"seat": seat, "ranks": read_ranks(hand)} for seat, hand in enumerate(hands, 1)]
    script = pb.GameScript(classic={"hands": fixed, "kitty": read_ranks(kitty), "first_bidder": 1})
    return RULES.start(Setup((1, 2, 3), draw, options={"cap": cap}, script=script))


def move(word):
    if word[0] == "b":
        return moves.bid(int(word[1]))
    return moves.pass_turn() if word == "-" else moves.play(read_ranks(word))


def run(game, words):
    for word in words.split():
        game.move(on_turn(game), move(word))
    return game


def test_the_judge():
    cases = dict(line.split("\t") for line in LINES) | {"三个5带对4": "triple_pair", "王炸": "rocket"}
    assert {case: RULES.judge(case)[0] for case in cases} == cases


def test_the_whole_table_of_plays():
    plays = legal_plays(map(rank_of, DECK), None)
    counts = [15, 13, 13, 182, 156, 36, 52, 45, 21822, 2939, 1326, 858, 13, 1]
    assert Counter(play.kind for play in plays) == dict(enumerate(counts, 1))
    text = "".join(sorted(write_ranks(play.ranks) + "\n" for play in plays))
    digest = "b9be095652cc63cfb77f2c64cc1b989d1963eaf0d92a8d80d15787db222e5428"
    assert hashlib.sha256(text.encode()).hexdigest() == digest
    assert all(classify(play.ranks) == play for play in plays)


@pytest.mark.parametrize("hand", ["333344445556667772SX", "QQQKKKAAA2222SX", "3344556677889TJ"])
def test_legal_plays_and_hints_against_brute_force(hand):
    held = Counter(read_ranks(hand))
    parts = product(*([(rank,) * n for n in range(count + 1)] for rank, count in held.items()))
    every = {play for part in parts if (play := classify(sum(part, ())))}
    for to_beat in [None, *random.Random(1).sample(sorted(every), 30)]:
        legal = sorted(play for play in every if to_beat is None or beats(play, to_beat))
        assert sorted(legal_plays(held.elements(), to_beat)) == legal
        view = pb.GameView(classic={"hands": [{"cards": [rank * 4 for rank in held.elements()]}]})
        view.classic.to_beat.played.cards.extend(rank * 4 for rank in (to_beat.ranks if to_beat else ()))
        hints = RULES.hints(view, 1)
        hinted = {classify(each.classic.play.ranks) for each in hints.moves} - {None}
        assert {play for play in legal if play.is_bomb} <= hinted <= set(legal)
        assert hints.nothing_beats == (not legal) == (not hinted)


@pytest.mark.parametrize(
    ("hand", "to_beat", "first"),
    [
        ("44555K", "3334", "555K"),  # a whole group before a lower one that would be split
        ("4444555KK", "3334", "555K"),  # a split before a broken bomb
        ("44466688KK", "33344", "44488"),
        ("3366677799K", "33344456", "33666777"),
        ("666777999SX", "33344456", "66677799"),  # the rocket is a bomb
        ("6667779SX", "33344456", "6667779S"),  # and never goes whole
        ("3556666777", "444435", "556666"),
    ],
)
def test_hints_take_the_cheapest_wings(hand, to_beat, first):
    view = pb.GameView(classic={"hands": [{"cards": [rank * 4 for rank in read_ranks(hand)]}]})
    view.classic.to_beat.played.cards.extend(rank * 4 for rank in read_ranks(to_beat))
    assert RULES.hints(view, 1).moves[0].classic.play.ranks == read_ranks(first)


def test_three_deals_of_passes_make_a_landlord():
    game = run(start(), "b0 b0 b0")
    assert (on_turn(game), tuple(game.view(2).classic.hands[1].cards)) == (2, deal(DRAW, 2).hands[2])
    view = run(game, "b0 " * 6).view(0).classic
    assert (view.deal, view.landlord, view.multiplier, tuple(view.kitty)) == (3, 3, 1, deal(DRAW, 3).kitty)


@pytest.mark.parametrize(("cap", "amount"), [(48, 8), (0, 8), (5, 5)])
def test_a_bomb_and_a_spring(cap, amount):
    game = start(RUN + "2222S", kitty="333", cap=cap)
    assert scores(run(game, f"b2 b0 b0 2222 - - {RUN} - - 333S")) == [2 * amount, -amount, -amount]


def test_an_anti_spring():
    game = run(start("3", RUN + "2222S"), f"b1 b0 b0 3 S - - 2222 - - {RUN}")
    assert scores(game) == [-8, 4, 4]


def test_quotes_hints_and_errors_ignore_hidden_cards():
    seen = []
    for other in ("SX", "3456"):
        game = start(RUN + "22233", other, kitty="445")
        assert game.escape_cost(1).score == 2
        run(game, "b3")
        errors = [refused(game, 1, move(word)).to_error() for word in ("SX", "34", "-", "b1")]
        seen.append((game.view(1), RULES.hints(game.view(1), 1), errors, game.escape_cost(1).score))
    assert seen[0] == seen[1]
    assert seen[0][-1] == 12
    names = ("CARDS_NOT_HELD", "NOT_A_PLAY", "MUST_LEAD", "WRONG_MOVE")
    assert [error.code for error in errors] == [getattr(pb, f"ERROR_CODE_{name}") for name in names]


@pytest.mark.parametrize(("name", "landlord"), list(product(["classic", "doudizhu"], [1, 2, 3])))
def test_a_given_landlord_leads_and_legal_moves_finish_the_game(name, landlord):
    game, chance = GAMES[name].start(Setup((1, 2, 3), DRAW, landlord=landlord)), random.Random(1)
    assert (on_turn(game), game.question.clock) == (landlord, "turn")
    notation = notation_of(name)
    while game.question:
        game.move(
            on_turn(game),
            notation.read(chance.choice(notation.legal(game.view(seat := on_turn(game)), seat))),
        )
    assert game.outcome.ending == pb.ENDING_PLAYED


@pytest.mark.parametrize(
    ("keys", "error"), [('stakes = "coins"', "a coin room needs a limit"), ("stake = 21846", "up to 21845")]
)
def test_rooms_that_need_a_cap(keys, error):
    text = f'[[rooms]]\nid = "a"\ngame = "classic"\noptions.cap = 0\n{keys}'
    with pytest.raises(SettingsError, match=error):
        load.parse(text.encode(), GAMES, DEFAULT_ROOMS)
