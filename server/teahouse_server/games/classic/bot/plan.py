"""Splits a hand into its cheapest plays.

A play's cost is about the number of leads that it uses up. One that wins the lead back is below zero.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from teahouse_protocol.cards import ACE, BIG_JOKER, RANKS, SMALL_JOKER, THREE, TWO
from teahouse_server.games.classic.bot.pattern import BOMB, PAIR, SINGLE, Pattern

Packed = int
"""A hand with four bits for the count of each rank, so that taking cards out is a subtraction."""

# fmt: off
# Indexed by rank: the 3 to the 9, then the 10 and above.
_SINGLE_COST = (0, 0, 0, 1.3, 1.26, 1.22, 1.18, 1.13, 1.08, 1.02,
                0.95, 0.87, 0.77, 0.63, 0.35, -0.35, -0.6, -1)
_PAIR_COST =   (0, 0, 0, 1.2, 1.15, 1.10, 1.04, 0.98, 0.90, 0.82,
                0.72, 0.60, 0.45, 0.25, -0.05, -0.9)
_TRIPLE_COST = (0, 0, 0, 0.9, 0.85, 0.80, 0.75, 0.70, 0.63, 0.55,
                0.47, 0.38, 0.27, 0.13, -0.05, -1.1)
# fmt: on
_BOMB_COST, _ROCKET_COST, _PLANE_COST = -1.4, -1.9, 0.2
_RUN_COST = {1: 1.15, 2: 0.65}
_RUN_SAVING_FOR_EACH_RANK = 0.05
"""For each step that a run's top is above the 3, and for each rank beyond the shortest run."""
_SHORTEST_RUN = {1: 5, 2: 3}
_RUN_RANKS = sum(1 << 4 * rank for rank in range(THREE, ACE + 1))


class Plan(NamedTuple):
    cost: float
    plays: tuple[tuple[Pattern, int], ...]
    """Each with its rank."""


def pack(ranks: Iterable[int]) -> Packed:
    return sum([1 << 4 * rank for rank in ranks])


def unpack(hand: Packed) -> list[int]:
    return [rank for rank in RANKS for _ in range(hand >> 4 * rank & 15)]


def count_of(hand: Packed, rank: int) -> int:
    return hand >> 4 * rank & 15


@lru_cache(maxsize=4096)
def plan(hand: Packed) -> Plan:
    best = _plan_without_runs(hand)
    for width, length, top, cards in runs(hand):
        rest = plan(hand - cards)
        steps = top - THREE + length - _SHORTEST_RUN[width]
        cost = rest.cost + _RUN_COST[width] - _RUN_SAVING_FOR_EACH_RANK * steps
        if cost < best.cost:
            best = Plan(cost, (*rest.plays, (Pattern(width, length), top)))
    return best


def runs(hand: Packed) -> Iterator[tuple[int, int, int, Packed]]:
    """The width, length, top rank and cards of the straights and pair runs that are worth trying.

    A run does not end between two ranks that both fit it exactly, and a straight takes in a lone card.
    """
    for width, shortest in _SHORTEST_RUN.items():
        held = _ranks_with(hand, width)
        exact = held - _ranks_with(hand, width + 1)
        joined = exact & exact << 4
        tops, length, ones = held & ~joined, 1, 1
        while tops := tops << 4 & held:
            length, ones = length + 1, ones << 4 | 1
            left = tops & ~(joined >> 4) if length >= shortest else 0
            while left:
                top = left.bit_length() // 4
                left -= 1 << 4 * top
                ranks = ones << 4 * (top - length + 1)
                if ranks & exact or width > 1:
                    yield width, length, top, ranks * width


def _ranks_with(hand: Packed, count: int) -> Packed:
    """One card of each rank up to the ace that has so many: adding 8 - count then sets its fourth bit."""
    return (hand + (8 - count) * _RUN_RANKS) >> 3 & _RUN_RANKS


def _plan_without_runs(hand: Packed) -> Plan:
    by_count: tuple[list[int], ...] = ([], [], [], [], [])
    for rank in RANKS:
        by_count[hand >> 4 * rank & 15].append(rank)
    _, singles, pairs, triples, bombs = by_count
    size = len(singles) + 2 * len(pairs) + 3 * len(triples) + 4 * len(bombs)
    cost = _BOMB_COST * len(bombs)
    plays = [(BOMB, rank) for rank in bombs]
    if singles[-2:] == [SMALL_JOKER, BIG_JOKER]:
        del singles[-2:]
        cost += _ROCKET_COST
        plays.append((BOMB, BIG_JOKER))
    for length, top in _bodies(triples):
        cost += _TRIPLE_COST[top] if length == 1 else _PLANE_COST
        plays.append((Pattern(3, length, _take_wings(length, singles, pairs, size)), top))
    for rank in singles:
        cost += _SINGLE_COST[rank]
        plays.append((SINGLE, rank))
    for rank in pairs:
        cost += _PAIR_COST[rank]
        plays.append((PAIR, rank))
    return Plan(cost, tuple(plays))


def _bodies(triples: list[int]) -> list[tuple[int, int]]:
    """The length and top rank of each triple or run of triples."""
    bodies: list[tuple[int, int]] = []
    for rank in triples:
        joins = bodies and bodies[-1][1] == rank - 1 and rank < TWO
        bodies.append((bodies.pop()[0] + 1 if joins else 1, rank))
    return bodies


def _take_wings(wings: int, singles: list[int], pairs: list[int], hand_size: int) -> int:
    """Removes the singles or the pairs that cost most, if that saves anything. Returns how many cards."""
    best_saving, best_width = 0.0, 0
    for width, ranks, costs in (1, singles, _SINGLE_COST), (2, pairs, _PAIR_COST):
        if len(ranks) >= wings:
            goes_out = hand_size == (3 + width) * wings
            saving = 1.0 if goes_out else sum([costs[rank] for rank in ranks[:wings]])
            if saving > best_saving:
                best_saving, best_width = saving, width
    if best_width:
        del (singles if best_width == 1 else pairs)[:wings]
    return best_width * wings
