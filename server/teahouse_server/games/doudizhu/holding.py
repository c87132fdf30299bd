"""A seat's cards as rank counts, and the plays that they can make. Hints, the trustee and bots use it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import combinations
from typing import NamedTuple

from teahouse_protocol import pb
from teahouse_protocol.cards import BIG_JOKER, SMALL_JOKER, rank_of
from teahouse_server.games.doudizhu.plays import (
    FOUR_JOKERS,
    JOKER_BOMB,
    PAIR_RUNS,
    SMALLEST_BOMB,
    TRIPLE_RUNS,
    Kind,
    Play,
    RunShape,
    group,
)


class Damage(IntEnum):
    """What a play does to the groups that its cards come from, a group being all cards of a rank."""

    NONE = 0
    BREAKS_GROUP = 1
    BREAKS_BOMB = 2


class Candidate(NamedTuple):
    """A legal play from a holding."""

    play: Play
    ranks: tuple[int, ...]
    """From the lowest, with attached pairs last."""
    damage: Damage


class Holding:
    def __init__(self, ranks: Iterable[int], void_bombs: bool = False) -> None:
        self.counts = Counter(sorted(ranks))
        """In order of rank."""
        self.void_bombs = void_bombs
        self.has_four_jokers = self.counts[SMALL_JOKER] == self.counts[BIG_JOKER] == 2

    @classmethod
    def seen_in(cls, view: pb.Doudizhu.View, seat: int) -> "Holding":
        return cls(map(rank_of, view.hands[seat - 1].cards), void_bombs=view.yielder == seat)

    def in_bomb(self, rank: int) -> bool:
        """Whether the rank's cards make a bomb, void or not."""
        return self.counts[rank] >= SMALLEST_BOMB or (rank >= SMALL_JOKER and self.has_four_jokers)

    def candidates(self, to_beat: Play | None) -> list[Candidate]:
        """One legal play for each kind, length and rank, in the order of hints."""
        found = list(self._groups())
        if to_beat is None or to_beat.kind is Kind.PAIR_RUN:
            found += self._pair_runs()
        if to_beat is None or to_beat.kind in (Kind.TRIPLE_PAIR, Kind.TRIPLE_RUN, Kind.PLANE):
            found += self._built_on_triples()
        if to_beat is not None:
            found = [candidate for candidate in found if candidate.play.beats(to_beat)]
        return sorted(found, key=_hint_order)

    def every_play(self, to_beat: Play | None) -> Iterator[tuple[int, ...]]:
        """The ranks of the candidates, with every choice of attached pairs."""
        for play, ranks, _ in self.candidates(to_beat):
            if play.kind not in (Kind.TRIPLE_PAIR, Kind.PLANE):
                yield ranks
                continue
            length = play.size // 5
            body = ranks[: 3 * length]
            pairs = [rank for rank, count in self.counts.items() if count >= 2 and rank not in body]
            yield from (body + chosen * 2 for chosen in combinations(pairs, length))

    def _groups(self) -> Iterator[Candidate]:
        for rank, count in self.counts.items():
            most = min(count, SMALLEST_BOMB - 1) if self.void_bombs else count
            for size in range(1, most + 1):
                yield Candidate(group(rank, size), (rank,) * size, self._damage(rank, size))
        if self.has_four_jokers and not self.void_bombs:
            yield Candidate(JOKER_BOMB, FOUR_JOKERS, Damage.NONE)

    def _pair_runs(self) -> Iterator[Candidate]:
        for ranks, damage in self._runs(PAIR_RUNS):
            if len(ranks) >= PAIR_RUNS.width * PAIR_RUNS.shortest:
                yield Candidate(Play(Kind.PAIR_RUN, len(ranks), ranks[-1]), ranks, damage)

    def _built_on_triples(self) -> Iterator[Candidate]:
        cheapest_first = sorted(
            (self._damage(rank, 2), rank) for rank, count in self.counts.items() if count >= 2
        )
        for ranks, damage in self._runs(TRIPLE_RUNS):
            low, top, length = ranks[0], ranks[-1], len(ranks) // 3
            if length >= TRIPLE_RUNS.shortest:
                yield Candidate(Play(Kind.TRIPLE_RUN, len(ranks), top), ranks, damage)
            pairs = [(cost, rank) for cost, rank in cheapest_first if not low <= rank <= top][:length]
            if len(pairs) == length:
                play = Play(Kind.PLANE if length > 1 else Kind.TRIPLE_PAIR, 5 * length, top)
                attached = sorted([rank for _, rank in pairs] * 2)
                yield Candidate(play, (*ranks, *attached), max(damage, pairs[-1][0]))

    def _runs(self, shape: RunShape) -> Iterator[tuple[tuple[int, ...], Damage]]:
        """Every stretch of one or more consecutive ranks, even those too short to be a run."""
        width, ceiling = shape.width, shape.ceiling
        damages = {
            rank: self._damage(rank, width)
            for rank, count in self.counts.items()
            if count >= width and rank <= ceiling
        }
        for low in damages:
            ranks: tuple[int, ...] = ()
            rank, damage = low, Damage.NONE
            while rank in damages:
                ranks += (rank,) * width
                damage = max(damage, damages[rank])
                yield ranks, damage
                rank += 1

    def _damage(self, rank: int, taken: int) -> Damage:
        if taken < SMALLEST_BOMB and not self.void_bombs and self.in_bomb(rank):
            return Damage.BREAKS_BOMB
        return Damage.NONE if taken == self.counts[rank] else Damage.BREAKS_GROUP


def play_to_beat(view: pb.Doudizhu.View) -> Play | None:
    if not view.HasField("to_beat"):
        return None
    played = view.to_beat.played
    return Play(Kind(played.kind), len(played.cards), played.rank)


def weakest_bomb(candidates: list[Candidate]) -> Candidate | None:
    whole = (each for each in candidates if each.play.is_bomb and each.damage is Damage.NONE)
    return min(whole, key=lambda each: each.play.bomb_order, default=None)


def _hint_order(candidate: Candidate) -> tuple[bool, bool, int, int]:
    """Bombs last; before that whole groups first, then the lowest rank, then the most cards."""
    return (
        candidate.play.is_bomb,
        candidate.damage is not Damage.NONE,
        candidate.ranks[0],
        -candidate.play.size,
    )
