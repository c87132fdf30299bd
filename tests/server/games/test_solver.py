"""The solver, against a plain minimax that shares none of its code."""

import random

import pytest

from teahouse_arena.games import card_notation_of
from teahouse_protocol.cards import read_ranks, write_ranks
from teahouse_server.games.landlord.search.course import NO_PLACE
from teahouse_server.games.landlord.search.packed import pack, unpack
from teahouse_server.games.landlord.search.solver import CutOff, Layout, Solver
from tests.support import plain_dou_dizhu as plain


def packed(cards):
    return pack(read_ranks(cards))


def small_position(chance, game, seats):
    """From a few ranks, so that there are runs, wings and bombs."""
    low = chance.randrange(len(plain.ORDER) - 3)
    ranks = plain.ORDER[low : low + chance.randint(3, 8)] + chance.choice(["", "SX"])
    cards = [card for card in plain.DECKS[game] if card in ranks]
    chance.shuffle(cards)
    standing = chance.choice(
        [None, *plain.plays(game, plain.in_order(cards[:1] + cards[1 : chance.randint(1, 5)]))]
    )
    pile = plain.minus("".join(cards), standing.cards if standing else "")
    if len(pile) < seats:
        return small_position(chance, game, seats)
    most = [7, *[9 // seats] * (seats - 1)]
    chance.shuffle(most)
    hands = [plain.in_order(pile[seat::seats][: chance.randint(1, most[seat])]) for seat in range(seats)]
    turn = chance.randrange(seats)
    return hands, turn, standing, (turn - chance.randint(1, seats - 1)) % seats if standing else turn


@pytest.mark.parametrize(("game", "seats"), [("classic", 3), ("doudizhu", 3), ("doudizhu", 4)])
def test_every_winning_move_of_small_positions(game, seats):
    chance, variant, winners = random.Random(1), card_notation_of(game).planner.variant, []
    for _ in range(1000):
        hands, turn, standing, owner = small_position(chance, game, seats)
        void = chance.choice([NO_PLACE, seats - 1]) if game == "doudizhu" else NO_PLACE
        following, expected = (turn + 1) % seats, set()
        for play in plain.plays(game, hands[turn], standing, turn == void):
            left = [plain.minus(hand, play.cards * (seat == turn)) for seat, hand in enumerate(hands)]
            if plain.landlord_wins(game, left, following, play, turn, void) == (turn == 0):
                expected.add(play.cards)
        if standing and plain.landlord_wins(game, hands, following, standing, owner, void) == (turn == 0):
            expected.add("")
        to_beat = variant.move_of(packed(standing.cards)) if standing else None
        layout, solver = Layout(tuple(map(packed, hands)), turn, to_beat, owner), Solver(variant, 10**6, void)
        assert {write_ranks(unpack(move.cards)) for move in solver.winning_moves(layout)} == expected, layout
        winners.append(solver.landlord_wins(layout))
        assert winners[-1] == (bool(expected) == (turn == 0))
    assert 200 < sum(winners) < 800


def test_it_stops_at_its_limit_and_does_not_guess():
    layout = Layout(tuple(map(packed, ["3457899JQK", "34668TTKA2", "556789JQA2"])))
    with pytest.raises(CutOff):
        Solver(card_notation_of("classic").planner.variant, 20).landlord_wins(layout)
