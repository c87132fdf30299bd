"""The expert's search near the end of a deal: it solves many guesses at the hidden cards."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from teahouse_protocol.cards import RANKS
from teahouse_server.games.landlord.bot.position import Position
from teahouse_server.games.landlord.bot.worth import worth
from teahouse_server.games.landlord.search.course import LANDLORD
from teahouse_server.games.landlord.search.move import Move
from teahouse_server.games.landlord.search.packed import SIZE, Packed, pack, unpack
from teahouse_server.games.landlord.search.solver import CutOff, Layout, Solver
from teahouse_server.games.landlord.weighing.batch import Floats
from teahouse_server.games.landlord.weighing.model import COUNTS_GUESSED

MOST_CARDS = 34
"""In all hands, for a search to be made."""
_STEPS = 40_000
_SHUFFLES, _DRAWS = 512, 32


def likely_layouts(position: Position, guessed: Floats, count: int) -> list[tuple[Layout, int]]:
    """Layouts, each with how many of `count` draws gave it. They are drawn by how well they fit the guess.

    `guessed` is by other seat, count and rank. The position is the seed, so a move can be repeated.
    """
    _, course, hand = position
    chance = np.random.default_rng([hand, *course.played, course.turn])
    others = [(course.turn + step) % course.seats for step in range(1, course.seats)]
    known = [position.known if place == LANDLORD else 0 for place in others]
    drawn = [course.sizes[place] - (cards & SIZE) for place, cards in zip(others, known, strict=True)]
    piles = chance.permuted(np.tile(np.array(unpack(position.unseen), np.intp), (_SHUFFLES, 1)), axis=1)
    parts = np.split(piles, np.cumsum(drawn), axis=1)[:-1]
    ranks, fit = np.array(RANKS), np.zeros(_SHUFFLES)
    for part, cards, guess in zip(parts, known, guessed, strict=False):
        counts = (part[:, :, None] == ranks).sum(1) + (np.array(unpack(cards))[:, None] == ranks).sum(0)
        fit += guess[np.minimum(counts, COUNTS_GUESSED - 1), ranks - ranks[0]].sum(1)
    share = np.exp(fit - fit.max()).cumsum()
    draws: dict[tuple[Packed, ...], int] = {}
    for shuffle in np.searchsorted(share, (np.arange(count) + 0.5) / count * share[-1]):
        hands = [hand] * course.seats
        for place, part, cards in zip(others, parts, known, strict=True):
            hands[place] = cards + pack(part[shuffle].tolist())
        draws[tuple(hands)] = draws.get(tuple(hands), 0) + 1
    return [
        (Layout(hands, course.turn, course.to_beat, course.owner), times) for hands, times in draws.items()
    ]


def expected_worths(position: Position, guessed: Floats, moves: Sequence[Move]) -> list[float]:
    """Of each move, to the seat's side. The draws that the steps do not reach count as 0 for every move."""
    variant, course, _ = position
    solver, sign = Solver(variant, _STEPS, course.void_place), 1 if course.turn == LANDLORD else -1
    stakes = [[sign * worth(variant, course.after(move), won) for won in (False, True)] for move in moves]
    totals = [0.0] * len(moves)
    with suppress(CutOff):
        for layout, times in likely_layouts(position, guessed, _DRAWS):
            verdicts = [solver.landlord_wins(layout.after(move)) for move in moves]
            for index, landlord_wins in enumerate(verdicts):
                totals[index] += stakes[index][landlord_wins] * times / _DRAWS
    return totals
