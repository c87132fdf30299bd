"""Splitting a hand into the fewest and strongest plays.

Only runs tie one rank to the next, so each stretch of ranks that could carry a run is searched alone.
Most plays leave most stretches as they were, which is why a small cache answers nearly everything.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from teahouse_protocol.cards import ACE, BIG_JOKER, RANKS, SMALL_JOKER, THREE, TWO
from teahouse_protocol.plays.doudizhu import (
    FOUR_JOKERS,
    JOKER_BOMB,
    RUN_SHAPES,
    SMALLEST_BOMB,
    Kind,
    Play,
    group,
)

CACHED_STRETCHES = 4096

_CARRIED_PAIR = 0.4
"""The turns that a triple saves, on average, by taking a pair with it."""


class PlannedPlay(NamedTuple):
    """One play of a plan."""

    play: Play
    ranks: tuple[int, ...]
    """From the lowest, with attached pairs last."""


class _Split(NamedTuple):
    turns: float
    plays: tuple[PlannedPlay, ...]


_NOTHING = _Split(0, ())
_GROUPS = {
    (rank, size): PlannedPlay(group(rank, size), (rank,) * size) for rank in RANKS for size in range(1, 9)
}


def plan(counts: Mapping[int, int], void_bombs: bool) -> list[PlannedPlay]:
    """Plays that use up exactly these cards. Bombs that can be played are kept whole."""
    plays: list[PlannedPlay] = []
    stretch: list[int] = []
    for rank in range(THREE, SMALL_JOKER + 1):
        count = counts.get(rank, 0) if rank <= TWO else 0
        if count >= 2 and (void_bombs or count < SMALLEST_BOMB):
            stretch.append(count)
            continue
        if stretch:
            plays += best_split(rank - len(stretch), tuple(stretch)).plays
            stretch.clear()
        if count:
            plays.append(_GROUPS[rank, count])
    jokers = [_GROUPS[rank, counts[rank]] for rank in (SMALL_JOKER, BIG_JOKER) if counts.get(rank)]
    if not void_bombs and counts.get(SMALL_JOKER) == counts.get(BIG_JOKER) == 2:
        jokers = [PlannedPlay(JOKER_BOMB, FOUR_JOKERS)]
    return _attach_pairs(plays + jokers)


@lru_cache(maxsize=CACHED_STRETCHES)
def best_split(low: int, counts: tuple[int, ...]) -> _Split:
    """The quickest way, without bombs, to play `counts` cards of the ranks from `low` up."""
    if not counts:
        return _NOTHING
    if not counts[0]:
        return best_split(low + 1, counts[1:])
    splits = []
    for planned, left in _first_plays(low, counts):
        rest = best_split(low, left)
        splits.append((_turns(planned.play) + rest.turns, planned, rest.plays))
    turns, planned, others = min(splits)
    return _Split(turns, (planned, *others))


def _first_plays(low: int, counts: tuple[int, ...]) -> Iterator[tuple[PlannedPlay, tuple[int, ...]]]:
    """Each sensible play of the lowest rank, and the counts that it leaves."""
    size = 2 if counts[0] == SMALLEST_BOMB else min(counts[0], 3)
    yield _GROUPS[low, size], (counts[0] - size, *counts[1:])
    for kind, width, shortest, ceiling in RUN_SHAPES:
        left = list(counts)
        ranks: tuple[int, ...] = ()
        for place, count in enumerate(counts):
            if count < width or low + place > ceiling:
                break
            left[place] -= width
            ranks += (low + place,) * width
            if place + 1 >= shortest:
                yield PlannedPlay(Play(kind, len(ranks), low + place), ranks), tuple(left)


def _turns(play: Play) -> float:
    """A low play costs a whole turn. From the jack up it costs less, as it may win the lead back."""
    return 1 - max(0, play.rank - 10) / 5 - _CARRIED_PAIR * _triples(play)


def _triples(play: Play) -> int:
    return play.size // 3 if play.kind in (Kind.TRIPLE, Kind.TRIPLE_RUN) else 0


def _attach_pairs(plays: list[PlannedPlay]) -> list[PlannedPlay]:
    """Triples take the lowest pairs. Aces and better stay free to win tricks, until the very end."""
    carriers = [planned for planned in plays if _triples(planned.play)]
    if not carriers:
        return plays
    ceiling = BIG_JOKER if len(plays) <= 2 else ACE - 1
    pairs = [planned for planned in plays if planned.play.kind is Kind.PAIR and planned.play.rank <= ceiling]
    for carrier in carriers:
        wanted = _triples(carrier.play)
        spare = {pair.play.rank: pair for pair in pairs if pair.play.rank not in carrier.ranks}
        if len(spare) < wanted:
            continue
        ranks = carrier.ranks
        for pair in list(spare.values())[:wanted]:
            pairs.remove(pair)
            plays.remove(pair)
            ranks += pair.ranks
        kind = Kind.PLANE if wanted > 1 else Kind.TRIPLE_PAIR
        plays[plays.index(carrier)] = PlannedPlay(Play(kind, len(ranks), carrier.play.rank), ranks)
    return plays
