"""The kinds of play, and which beats which. Suits never count, so only ranks appear here."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from teahouse_protocol import pb
from teahouse_protocol.cards import ACE, BIG_JOKER, SMALL_JOKER, TWO

FOUR_JOKERS = (SMALL_JOKER, SMALL_JOKER, BIG_JOKER, BIG_JOKER)
SMALLEST_BOMB = 4
LARGEST_HAND = 42


class Kind(IntEnum):
    SINGLE = pb.Doudizhu.KIND_SINGLE
    PAIR = pb.Doudizhu.KIND_PAIR
    TRIPLE = pb.Doudizhu.KIND_TRIPLE
    TRIPLE_PAIR = pb.Doudizhu.KIND_TRIPLE_PAIR
    PAIR_RUN = pb.Doudizhu.KIND_PAIR_RUN
    TRIPLE_RUN = pb.Doudizhu.KIND_TRIPLE_RUN
    PLANE = pb.Doudizhu.KIND_PLANE
    BOMB = pb.Doudizhu.KIND_BOMB
    JOKER_BOMB = pb.Doudizhu.KIND_JOKER_BOMB


BOMBS = frozenset({Kind.BOMB, Kind.JOKER_BOMB})
_GROUPS = {1: Kind.SINGLE, 2: Kind.PAIR, 3: Kind.TRIPLE}


class RunShape(NamedTuple):
    """What makes a run of consecutive ranks."""

    kind: Kind
    width: int
    """Cards of each rank."""
    shortest: int
    """In ranks."""
    ceiling: int
    """The highest rank that it may hold."""


PAIR_RUNS = RunShape(Kind.PAIR_RUN, width=2, shortest=3, ceiling=ACE)
TRIPLE_RUNS = RunShape(Kind.TRIPLE_RUN, width=3, shortest=2, ceiling=TWO)
RUN_SHAPES = (PAIR_RUNS, TRIPLE_RUNS)


class Play(NamedTuple):
    """All that decides whether one play beats another."""

    kind: Kind
    size: int
    """In cards."""
    rank: int
    """The highest, attached pairs aside."""

    @property
    def is_bomb(self) -> bool:
        return self.kind in BOMBS

    def beats(self, other: "Play") -> bool:
        if self.kind in BOMBS:
            return other.kind not in BOMBS or self.bomb_order > other.bomb_order
        return self.kind is other.kind and self.size == other.size and self.rank > other.rank

    @property
    def bomb_order(self) -> tuple[bool, int, int]:
        """Orders bombs from the weakest."""
        return self.kind is Kind.JOKER_BOMB, self.size, self.rank


JOKER_BOMB = Play(Kind.JOKER_BOMB, len(FOUR_JOKERS), BIG_JOKER)


def copies(rank: int) -> int:
    """How many cards of a rank two decks hold."""
    return 2 if rank >= SMALL_JOKER else 8


def group(rank: int, size: int) -> Play:
    """The play that cards of one rank make."""
    return Play(_GROUPS.get(size, Kind.BOMB), size, rank)


def classify(ranks: Sequence[int]) -> Play | None:
    """The play that one or more sorted ranks make, if any. No set of cards makes two different plays."""
    size, top = len(ranks), ranks[-1]
    if ranks[0] == top:
        return group(top, size) if size <= copies(top) else None
    if tuple(ranks) == FOUR_JOKERS:
        return JOKER_BOMB
    by_count: dict[int, list[int]] = {2: [], 3: []}
    for rank, same in groupby(ranks):
        count = len(list(same))
        if count not in by_count:
            return None
        by_count[count].append(rank)
    pairs, triples = by_count[2], by_count[3]
    if not triples:
        is_run = len(pairs) >= PAIR_RUNS.shortest and _is_run(pairs, PAIR_RUNS.ceiling)
        return Play(Kind.PAIR_RUN, size, top) if is_run else None
    if not _is_run(triples, TRIPLE_RUNS.ceiling):
        return None
    if not pairs:
        return Play(Kind.TRIPLE_RUN, size, top)
    if len(pairs) != len(triples):
        return None
    return Play(Kind.TRIPLE_PAIR if len(triples) == 1 else Kind.PLANE, size, triples[-1])


def _is_run(ranks: Sequence[int], ceiling: int) -> bool:
    return ranks[-1] <= ceiling and ranks[-1] - ranks[0] == len(ranks) - 1
