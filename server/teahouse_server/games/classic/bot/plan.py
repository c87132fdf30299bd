"""Splits a classic hand into its cheapest plays, and picks the plays that are worth weighing."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import nsmallest
from operator import getitem, mul

from teahouse_protocol.cards import ACE, BIG_JOKER, RANKS, SMALL_JOKER, THREE, TWO
from teahouse_server.games.classic.variant import ClassicVariant
from teahouse_server.games.landlord.bot.planner import Option, Plan, Planner
from teahouse_server.games.landlord.search.move import JOKERS_WIDTH, Move, outline, outlines_in
from teahouse_server.games.landlord.search.packed import CARD, SIZE, Packed, counts_of, held

# fmt: off
# Indexed by rank: the 3 to the 9, then the 10 and above.
_SINGLE_COST = (0, 0, 0, 1.3, 1.26, 1.22, 1.18, 1.13, 1.08, 1.02,
                0.95, 0.87, 0.77, 0.63, 0.35, -0.35, -0.6, -1)
_PAIR_COST =   (0, 0, 0, 1.2, 1.15, 1.10, 1.04, 0.98, 0.90, 0.82,
                0.72, 0.60, 0.45, 0.25, -0.05, -0.9, 0, 0)
_TRIPLE_COST = (0, 0, 0, 0.9, 0.85, 0.80, 0.75, 0.70, 0.63, 0.55,
                0.47, 0.38, 0.27, 0.13, -0.05, -1.1)
# fmt: on
_BOMB_COST, _ROCKET_COST, _PLANE_COST = -1.4, -1.9, 0.2
_RUN_COST = {1: 1.15, 2: 0.65}
_RUN_SAVING_FOR_EACH_RANK = 0.05
"""For each step that a run's top is above the 3, and for each rank beyond the shortest run."""
_SHORTEST_RUN = {1: 5, 2: 3}
_RUN_RANKS = sum(1 << 8 * rank for rank in range(THREE, ACE + 1))

_LONG_HAND = 12
"""A hand of this many cards leads without breaking up the runs of its plan."""
_WING_CHOICES = 2
"""How many sets of wings are weighed for one body."""

_GROUP_COSTS = [(0, _SINGLE_COST[rank], _PAIR_COST[rank], 0, _BOMB_COST) for rank in RANKS]
_GROUPS = [[outline(count, 1, rank, count) * (count in (1, 2, 4)) for count in range(5)] for rank in RANKS]
"""Both by rank and count. Triples are planned with their wings."""
_ROCKET = outline(JOKERS_WIDTH, 1, BIG_JOKER, 2)


class ClassicPlanner(Planner):
    variant_type = ClassicVariant

    def _plan(self, hand: Packed, void: bool) -> Plan:
        least, plays = _plan_without_runs(hand)
        for width, length, top, cards in _runs(hand):
            cost, others = self.plan(hand - cards, False)
            steps = top - THREE + length - _SHORTEST_RUN[width]
            cost += _RUN_COST[width] - _RUN_SAVING_FOR_EACH_RANK * steps
            if cost < least:
                least, plays = cost, others + outline(width, length, top, width * length)
        return least, plays

    def options(self, hand: Packed, to_beat: Move | None, void: bool) -> list[Option]:
        plan = self.plan
        if to_beat or hand & SIZE < _LONG_HAND:
            return [(move, plan(hand - move.cards, False)) for move in self._with_cheap_wings(hand, to_beat)]
        options = [
            (run, plan(hand - cards, False))
            for *_, cards in _runs(hand)
            if (run := self.variant.move_of(cards))
        ]
        whole_cost, plays = plan(hand, False)
        loose, kept = hand, b""
        for play in outlines_in(plays):
            width, length, top, _ = play
            if length > 1 and width < 3:
                loose -= width * sum(CARD[top - length + 1 : top + 1])
                kept += play
        kept_cost = whole_cost - plan(loose, False)[0]
        for move in self._with_cheap_wings(loose, None):
            cost, plays = plan(loose - move.cards, False)
            options.append((move, (cost + kept_cost, plays + kept)))
        return options

    def _with_cheap_wings(self, hand: Packed, to_beat: Move | None) -> Iterator[Move]:
        """Of the plays that share a body, those whose wings the hand misses least."""
        by_body = defaultdict(list)
        for move in self.variant.plays(hand, to_beat, False):
            by_body[move.outline].append(move)
        for (width, length, top, size), alike in by_body.items():
            if len(alike) <= _WING_CHOICES:
                yield from alike
                continue
            body = width * sum(CARD[top - length + 1 : top + 1])
            wing = 2 if size == 5 * length or size == 8 * length else 1
            misses = [0.0] * RANKS.stop
            for rank, count in held(hand - body).items():
                if count >= wing:
                    misses[rank] = self.plan(hand - body - wing * CARD[rank], False)[0]
            yield from nsmallest(
                _WING_CHOICES, alike, key=lambda move: sum(map(mul, misses, counts_of(move.cards - body)))
            )


def _runs(hand: Packed) -> Iterator[tuple[int, int, int, Packed]]:
    """The width, length, top rank and cards of the straights and pair runs that are worth trying.

    A run does not end between two ranks that both fit it exactly, and a straight takes in a lone card.
    """
    for width, shortest in _SHORTEST_RUN.items():
        present = _ranks_with(hand, width)
        if not present & present << 8 & present << 16:
            return
        exact = present - _ranks_with(hand, width + 1)
        joined = exact & exact << 8
        tops, length, ones = present & ~joined, 1, 1
        while tops := tops << 8 & present:
            length, ones = length + 1, ones << 8 | 1
            left = tops & ~(joined >> 8) if length >= shortest else 0
            while left:
                top = left.bit_length() // 8
                left -= 1 << 8 * top
                ranks = ones << 8 * (top - length + 1)
                if ranks & exact or width > 1:
                    yield width, length, top, (ranks + length) * width


def _ranks_with(hand: Packed, count: int) -> int:
    """A 1 for each rank up to the ace that has so many: adding 8 - count then sets its fourth bit."""
    return (hand + (8 - count) * _RUN_RANKS) >> 3 & _RUN_RANKS


def _plan_without_runs(hand: Packed) -> Plan:
    counts = bytearray(counts_of(hand)[THREE:])
    cost, plays = 0.0, b""
    if counts[SMALL_JOKER - THREE] and counts[BIG_JOKER - THREE]:
        counts[SMALL_JOKER - THREE] = counts[BIG_JOKER - THREE] = 0
        cost, plays = _ROCKET_COST, _ROCKET
    low = counts.find(3)
    while low >= 0:
        top = low
        while top + 1 + THREE < TWO and counts[top + 1] == 3:
            top += 1
        length = top - low + 1
        cost += _TRIPLE_COST[top + THREE] if length == 1 else _PLANE_COST
        plays += outline(3, length, top + THREE, 3 * length + _take_wings(length, counts, hand & SIZE))
        low = counts.find(3, top + 1)
    return cost + sum(map(getitem, _GROUP_COSTS, counts)), plays + b"".join(map(getitem, _GROUPS, counts))


def _take_wings(wings: int, counts: bytearray, hand_size: int) -> int:
    """Removes the singles or the pairs that cost most, if that saves anything. Returns how many cards."""
    best_saving, best_width = 0.0, 0
    for width in 1, 2:
        if counts.count(width) >= wings:
            saving, index = 0.0, -1
            for _ in range(wings):
                index = counts.index(width, index + 1)
                saving += _GROUP_COSTS[index][width]
            if hand_size == (3 + width) * wings:
                saving = 1.0
            if saving > best_saving:
                best_saving, best_width = saving, width
    if best_width:
        counts[:] = counts.replace(bytes([best_width]), b"\0", wings)
    return best_width * wings


PLANNER = ClassicPlanner()
