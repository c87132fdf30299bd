"""Splits a two-deck hand into the fewest and strongest plays, and picks the plays that are worth weighing.

Only runs tie one rank to the next, so each stretch of ranks that could carry a run is searched alone.
Most plays leave most stretches as they were, which is why a small cache answers nearly everything.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from operator import getitem

from teahouse_protocol.cards import ACE, BIG_JOKER, RANKS, SMALL_JOKER, THREE, TWO
from teahouse_protocol.plays.candidates import Candidate, Damage
from teahouse_protocol.plays.doudizhu import FOUR_JOKERS, RUN_SHAPES, SMALLEST_BOMB, Kind
from teahouse_server.games.doudizhu.variant import DoudizhuVariant, as_move, as_play, holding_of
from teahouse_server.games.landlord.bot.planner import Option, Plan, Planner
from teahouse_server.games.landlord.search.move import JOKERS_WIDTH, Move, outline, outlines_in
from teahouse_server.games.landlord.search.packed import SIZE, Packed, counts_of, pack

CACHED_STRETCHES = 4096

_SHORT_HAND = 12
"""A longer hand takes cards out of a bomb only if a bomb is left, or if they are 2s or jokers.

Nor does it attach 2s or jokers to triples.
"""
_CARRIED_PAIR = 0.4
"""The turns that a triple saves, on average, by taking a pair with it."""
_JOKER_BOMB = -3.0, outline(JOKERS_WIDTH, 1, BIG_JOKER, len(FOUR_JOKERS))
_STRETCH = {False: re.compile(b"[\2\3]+"), True: re.compile(b"[\2-\10]+")}
"""By whether bombs are void."""


def _cost(width: int, length: int, top: int) -> float:
    if width >= SMALLEST_BOMB:
        return -1 - 0.5 * (width - SMALLEST_BOMB) - 0.02 * top
    if top > TWO:
        return -0.3 * width * (top - TWO)
    return 1.2 - 0.02 * (top - THREE) - max(0, top - 10) ** 2 / 25 - 0.1 * (length - 1)


def _alone(rank: int, count: int, void: bool) -> Plan:
    """For cards that are in no stretch."""
    if count and (rank > TWO or count == 1 or (count >= SMALLEST_BOMB and not void)):
        return _cost(count, 1, rank), outline(count, 1, rank, count)
    return 0, b""


_ALONE = {
    void: [[_alone(rank, count, void) for count in range(9)] for rank in RANKS] for void in (False, True)
}
_COSTS = {void: [[cost for cost, _ in row] for row in rows] for void, rows in _ALONE.items()}
_GROUPS = {void: [[group for _, group in row] for row in rows] for void, rows in _ALONE.items()}

_Split = tuple[float, tuple[tuple[int, int, int], ...]]
"""The turns needed, and each play's top rank, width and length."""


class DoudizhuPlanner(Planner):
    variant_type = DoudizhuVariant

    def _plan(self, hand: Packed, void: bool) -> Plan:
        """Bombs that can be played are kept whole."""
        counts = counts_of(hand)[THREE:]
        cost, plays = 0.0, b""
        if not void and counts[-2:] == b"\2\2":
            counts, (cost, plays) = counts[:-2], _JOKER_BOMB
        cost += sum(map(getitem, _COSTS[void], counts))
        plays += b"".join(map(getitem, _GROUPS[void], counts))
        bodies: list[tuple[int, int, int]] = []
        for stretch in _STRETCH[void].finditer(counts, 0, SMALL_JOKER - THREE):
            bodies += best_split(stretch.start() + THREE, stretch[0])[1]
        more_cost, more_plays = _attach_pairs(tuple(bodies), is_all=not plays)
        return cost + more_cost, plays + more_plays

    def options(self, hand: Packed, to_beat: Move | None, void: bool) -> list[Option]:
        holding, is_short = holding_of(hand, void), hand & SIZE <= _SHORT_HAND
        plays = []
        for each in holding.candidates(as_play(to_beat.cards) if to_beat else None):
            if is_short or each.damage is not Damage.BREAKS_BOMB or _can_spare(holding.counts, each):
                if each.play.kind not in (Kind.TRIPLE_PAIR, Kind.PLANE):
                    plays.append(each.ranks)
                else:
                    choices = dict.fromkeys([each.ranks, self._with_spare_pairs(hand, each, void)])
                    plays += [ranks for ranks in choices if is_short or ranks[-1] < TWO]
        return [(move, self.plan(hand - move.cards, void)) for move in map(as_move, plays)]

    def _with_spare_pairs(self, hand: Packed, candidate: Candidate, void: bool) -> tuple[int, ...]:
        """The same triples with the lowest pairs that no run needs, if there are enough."""
        length = candidate.play.size // 5
        body = candidate.ranks[: 3 * length]
        plays = self.plan(hand - pack(body), void)[1]
        pairs = [
            top for width, ranks, top, _ in outlines_in(plays) if (width, ranks) == (2, 1) and top not in body
        ]
        chosen = sorted(set(pairs))[:length]
        return body + tuple(sorted(chosen * 2)) if len(chosen) == length else candidate.ranks


def _can_spare(counts: dict[int, int], candidate: Candidate) -> bool:
    rank, size = candidate.play.rank, candidate.play.size
    return size < SMALLEST_BOMB and (rank >= TWO or counts[rank] - size >= SMALLEST_BOMB)


@lru_cache(maxsize=CACHED_STRETCHES)
def best_split(low: int, counts: bytes) -> _Split:
    """The quickest way, without bombs, to play `counts` cards of the ranks from `low` up."""
    if not counts:
        return 0, ()
    if not counts[0]:
        return best_split(low + 1, counts[1:])
    splits = []
    for top, width, length, left in _first_plays(low, counts):
        turns, others = best_split(low, left)
        turns += _cost(width, length, top) - _CARRIED_PAIR * length * (width == 3)
        splits.append((turns, ((top, width, length), *others)))
    return min(splits)


def _first_plays(low: int, counts: bytes) -> Iterator[tuple[int, int, int, bytes]]:
    """Each sensible play of the lowest rank: its top rank, width and length, and the counts left."""
    size = 2 if counts[0] == SMALLEST_BOMB else min(counts[0], 3)
    yield low, size, 1, bytes([counts[0] - size]) + counts[1:]
    for _, width, shortest, ceiling in RUN_SHAPES:
        left = bytearray(counts)
        for step, count in enumerate(counts):
            if count < width or low + step > ceiling:
                break
            left[step] -= width
            if step + 1 >= shortest:
                yield low + step, width, step + 1, bytes(left)


@lru_cache(maxsize=CACHED_STRETCHES)
def _attach_pairs(bodies: tuple[tuple[int, int, int], ...], *, is_all: bool) -> Plan:
    """Triples take the lowest pairs. Aces and better stay free to win tricks, until the very end."""
    ceiling = TWO if is_all and len(bodies) <= 2 else ACE - 1
    pairs = [top for top, width, length in bodies if (width, length) == (2, 1)]
    cost, plays = 0.0, b""
    for top, width, length in bodies:
        if (width, length) == (2, 1):
            continue
        size = width * length
        spare = [rank for rank in dict.fromkeys(pairs) if rank <= ceiling and not top - length < rank <= top]
        if width == 3 and len(spare) >= length:
            size += 2 * length
            for rank in spare[:length]:
                pairs.remove(rank)
        cost += _cost(width, length, top)
        plays += outline(width, length, top, size)
    for rank in pairs:
        cost += _cost(2, 1, rank)
        plays += outline(2, 1, rank, 2)
    return cost, plays


PLANNER = DoudizhuPlanner()
