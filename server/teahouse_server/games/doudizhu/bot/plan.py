"""Splitting a hand into the fewest and strongest plays.

Only runs tie one rank to the next, so each stretch of ranks that could carry a run is searched alone.
Most plays leave most stretches as they were, which is why a small cache answers nearly everything.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from teahouse_protocol.cards import ACE, BIG_JOKER, RANKS, SMALL_JOKER, THREE, TWO
from teahouse_server.games.doudizhu.plays import (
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


class Step(NamedTuple):
    """One play of a plan."""

    play: Play
    ranks: tuple[int, ...]
    """From the lowest, with attached pairs last."""


class _Split(NamedTuple):
    turns: float
    steps: tuple[Step, ...]


_NOTHING = _Split(0, ())
_GROUPS = {(rank, size): Step(group(rank, size), (rank,) * size) for rank in RANKS for size in range(1, 9)}


def plan(counts: Mapping[int, int], void_bombs: bool) -> list[Step]:
    """Plays that use up exactly these cards. Bombs that can be played are kept whole."""
    steps: list[Step] = []
    stretch: list[int] = []
    for rank in range(THREE, SMALL_JOKER + 1):
        count = counts.get(rank, 0) if rank <= TWO else 0
        if count >= 2 and (void_bombs or count < SMALLEST_BOMB):
            stretch.append(count)
            continue
        if stretch:
            steps += best_split(rank - len(stretch), tuple(stretch)).steps
            stretch.clear()
        if count:
            steps.append(_GROUPS[rank, count])
    jokers = [_GROUPS[rank, counts[rank]] for rank in (SMALL_JOKER, BIG_JOKER) if counts.get(rank)]
    if not void_bombs and counts.get(SMALL_JOKER) == counts.get(BIG_JOKER) == 2:
        jokers = [Step(JOKER_BOMB, FOUR_JOKERS)]
    return _attach_pairs(steps + jokers)


@lru_cache(maxsize=CACHED_STRETCHES)
def best_split(low: int, counts: tuple[int, ...]) -> _Split:
    """The quickest way, without bombs, to play `counts` cards of the ranks from `low` up."""
    if not counts:
        return _NOTHING
    if not counts[0]:
        return best_split(low + 1, counts[1:])
    splits = []
    for step, left in _first_steps(low, counts):
        rest = best_split(low, left)
        splits.append((_turns(step.play) + rest.turns, step, rest.steps))
    turns, step, others = min(splits)
    return _Split(turns, (step, *others))


def _first_steps(low: int, counts: tuple[int, ...]) -> Iterator[tuple[Step, tuple[int, ...]]]:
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
                yield Step(Play(kind, len(ranks), low + place), ranks), tuple(left)


def _turns(play: Play) -> float:
    """A low play takes a whole turn. From the jack up, more and more of that is won back with the lead."""
    return 1 - max(0, play.rank - 10) / 5 - _CARRIED_PAIR * _triples(play)


def _triples(play: Play) -> int:
    return play.size // 3 if play.kind in (Kind.TRIPLE, Kind.TRIPLE_RUN) else 0


def _attach_pairs(steps: list[Step]) -> list[Step]:
    """Triples take the lowest pairs. Aces and better stay free to win tricks, until the very end."""
    carriers = [step for step in steps if _triples(step.play)]
    if not carriers:
        return steps
    ceiling = BIG_JOKER if len(steps) <= 2 else ACE - 1
    pairs = [step for step in steps if step.play.kind is Kind.PAIR and step.play.rank <= ceiling]
    for carrier in carriers:
        wanted = _triples(carrier.play)
        spare = {pair.play.rank: pair for pair in pairs if pair.play.rank not in carrier.ranks}
        if len(spare) < wanted:
            continue
        ranks = carrier.ranks
        for pair in list(spare.values())[:wanted]:
            pairs.remove(pair)
            steps.remove(pair)
            ranks += pair.ranks
        kind = Kind.PLANE if wanted > 1 else Kind.TRIPLE_PAIR
        steps[steps.index(carrier)] = Step(Play(kind, len(ranks), carrier.play.rank), ranks)
    return steps
