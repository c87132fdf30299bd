"""A legal play with its cost to the hand, and its place among hints.

Attached pairs aside, the rules allow few candidates, so each is made once: the caches here cannot pass
1,000 entries in all.
"""

from enum import IntEnum
from functools import cache

from msgspec import Struct

from teahouse_protocol.cards import RANKS
from teahouse_protocol.plays.doudizhu import (
    FOUR_JOKERS,
    JOKER_BOMB,
    LARGEST_HAND,
    SMALLEST_BOMB,
    Kind,
    Play,
    group,
)


class Damage(IntEnum):
    """What a play does to the groups that its cards come from, a group being all cards of a rank."""

    NONE = 0
    BREAKS_GROUP = 1
    BREAKS_BOMB = 2


class Candidate(Struct, frozen=True):
    """A legal play from a holding."""

    play: Play
    ranks: tuple[int, ...]
    """From the lowest, with attached pairs last."""
    damage: Damage
    hint_order: int
    sorted_ranks: bytes


def _candidate(play: Play, ranks: tuple[int, ...], damage: Damage) -> Candidate:
    """Hints go by least damage, then lowest rank, then most cards. Bombs are last, from the weakest."""
    tier = len(Damage) * play.is_bomb + damage
    within_tier = ranks[0] * LARGEST_HAND - play.size
    if play.is_bomb:
        within_tier = (play.size + LARGEST_HAND // 2 * (play == JOKER_BOMB)) * RANKS.stop + play.rank
    hint_order = tier * RANKS.stop * LARGEST_HAND + within_tier
    return Candidate(play, ranks, damage, hint_order, bytes(ranks))


ALL_JOKERS = _candidate(JOKER_BOMB, FOUR_JOKERS, Damage.NONE)


@cache
def groups(rank: int, count: int, in_live_bomb: bool) -> tuple[Candidate, ...]:
    """The plays of one card, two and so on, from `count` cards of a rank."""

    def damage(size: int) -> Damage:
        if in_live_bomb and size < SMALLEST_BOMB:
            return Damage.BREAKS_BOMB
        return Damage.NONE if size == count else Damage.BREAKS_GROUP

    return tuple(_candidate(group(rank, size), (rank,) * size, damage(size)) for size in range(1, count + 1))


@cache
def run(kind: Kind, width: int, low: int, top: int, damage: Damage) -> Candidate:
    ranks = _consecutive(width, low, top)
    return _candidate(Play(kind, len(ranks), top), ranks, damage)


def with_pairs(low: int, top: int, pairs: list[int], damage: Damage) -> Candidate:
    """The triples from `low` to `top`, and a pair of each of the ranks in `pairs`."""
    bare = _before_pairs(low, top, damage)
    ranks = bare.ranks + tuple(sorted(pairs * 2))
    return Candidate(bare.play, ranks, damage, bare.hint_order, bytes(sorted(ranks)))


@cache
def _before_pairs(low: int, top: int, damage: Damage) -> Candidate:
    play = Play(Kind.PLANE if top > low else Kind.TRIPLE_PAIR, 5 * (top - low + 1), top)
    return _candidate(play, _consecutive(3, low, top), damage)


def _consecutive(width: int, low: int, top: int) -> tuple[int, ...]:
    return tuple(rank for rank in range(low, top + 1) for _ in range(width))


def weakest_bomb(candidates: list[Candidate]) -> Candidate | None:
    whole = (each for each in candidates if each.play.is_bomb and each.damage is Damage.NONE)
    return min(whole, key=lambda each: each.play.bomb_order, default=None)
