"""A seat's cards as rank counts, and the plays that they can make. Hints, the trustee and bots use it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from operator import attrgetter

from teahouse_protocol import pb
from teahouse_protocol.cards import BIG_JOKER, SMALL_JOKER, ranks_of
from teahouse_protocol.plays.candidates import ALL_JOKERS, Candidate, Damage, groups, run, with_pairs
from teahouse_protocol.plays.doudizhu import PAIR_RUNS, SMALLEST_BOMB, TRIPLE_RUNS, Kind, Play, RunShape

_KINDS = {kind.value: kind for kind in Kind}
_HINT_ORDER = attrgetter("hint_order")


class Holding:
    def __init__(self, ranks: Iterable[int], void_bombs: bool = False) -> None:
        self.counts = Counter(sorted(ranks))
        """In order of rank."""
        self.void_bombs = void_bombs
        self._in_bombs = [rank for rank, count in self.counts.items() if count >= SMALLEST_BOMB]
        self.has_four_jokers = self.counts.get(SMALL_JOKER) == self.counts.get(BIG_JOKER) == 2
        if self.has_four_jokers:
            self._in_bombs += SMALL_JOKER, BIG_JOKER

    @classmethod
    def seen_in(cls, view: pb.Doudizhu.View, seat: int) -> "Holding":
        return cls(ranks_of(view.hands[seat - 1].cards), view.yielder == seat)

    def in_bomb(self, rank: int) -> bool:
        """Whether the rank's cards make a bomb, void or not."""
        return rank in self._in_bombs

    def candidates(self, to_beat: Play | None) -> list[Candidate]:
        """One legal play for each kind, length and rank, in the order of hints."""
        if to_beat is None:
            found = self._leads() + self._bombs()
        elif to_beat.is_bomb:
            found = [bomb for bomb in self._bombs() if bomb.play.beats(to_beat)]
        else:
            found = self._of_same_kind(to_beat) + self._bombs()
        found.sort(key=_HINT_ORDER)
        return found

    def every_play(self, to_beat: Play | None) -> Iterator[tuple[int, ...]]:
        """The ranks of the candidates, with every choice of attached pairs."""
        for each in self.candidates(to_beat):
            if each.play.kind not in (Kind.TRIPLE_PAIR, Kind.PLANE):
                yield each.ranks
                continue
            length = each.play.size // 5
            body = each.ranks[: 3 * length]
            pairs = [rank for rank, count in self.counts.items() if count >= 2 and rank not in body]
            yield from (body + chosen * 2 for chosen in combinations(pairs, length))

    def _leads(self) -> list[Candidate]:
        """All but the bombs. Where hints tie, they keep this order."""
        singles, pairs, triples = self._groups(1), self._groups(2), self._groups(3)
        return [
            *singles.values(),
            *pairs.values(),
            *triples.values(),
            *_runs(PAIR_RUNS, pairs),
            *_triples_with_pairs(triples, pairs),
            *_runs(TRIPLE_RUNS, triples),
        ]

    def _of_same_kind(self, to_beat: Play) -> list[Candidate]:
        """The answers to a play that is no bomb, bombs aside."""
        kind, size, rank = to_beat
        if size < SMALLEST_BOMB:
            return list(self._groups(size, above=rank).values())
        if kind in (Kind.TRIPLE_PAIR, Kind.PLANE):
            triples = self._groups(3, above=rank + 1 - size // 5)
            found = _triples_with_pairs(triples, self._groups(2)) if triples else []
        else:
            shape = PAIR_RUNS if kind is Kind.PAIR_RUN else TRIPLE_RUNS
            found = _runs(shape, self._groups(shape.width, above=rank + 1 - size // shape.width))
        return [each for each in found if each.play.size == size]

    def _groups(self, size: int, above: int = 0) -> dict[int, Candidate]:
        """The singles, the pairs or the triples, by rank."""
        in_live_bombs = () if self.void_bombs else self._in_bombs
        return {
            rank: groups(rank, count, rank in in_live_bombs)[size - 1]
            for rank, count in self.counts.items()
            if count >= size and rank > above
        }

    def _bombs(self) -> list[Candidate]:
        if self.void_bombs:
            return []
        bombs = [ALL_JOKERS] if self.has_four_jokers else []
        for rank in self._in_bombs:
            bombs += groups(rank, self.counts[rank], True)[SMALLEST_BOMB - 1 :]
        return bombs


def _stretches(by_rank: dict[int, Candidate], ceiling: int) -> Iterator[tuple[int, int, Damage]]:
    """The lowest rank, top rank and worst damage of every stretch of one or more consecutive groups."""
    for low, first in by_rank.items():
        top, damage = low, first.damage
        while top in by_rank and top <= ceiling:
            if by_rank[top].damage > damage:
                damage = by_rank[top].damage
            yield low, top, damage
            top += 1


def _runs(shape: RunShape, by_rank: dict[int, Candidate]) -> list[Candidate]:
    kind, width, shortest, ceiling = shape
    if len(by_rank) < shortest:
        return []
    return [
        run(kind, width, low, top, damage)
        for low, top, damage in _stretches(by_rank, ceiling)
        if top - low + 1 >= shortest
    ]


def _triples_with_pairs(triples: dict[int, Candidate], pairs: dict[int, Candidate]) -> list[Candidate]:
    """Each stretch of triples takes the pairs that do least damage, and the lowest among equals."""
    cheapest_first = sorted(pairs, key=lambda rank: pairs[rank].damage)
    found = []
    for low, top, damage in _stretches(triples, TRIPLE_RUNS.ceiling):
        if top == low:
            others = cheapest_first.copy()
        others.remove(top)
        length = top - low + 1
        if len(others) >= length:
            chosen = others[:length]
            found.append(with_pairs(low, top, chosen, max(damage, pairs[chosen[-1]].damage)))
    return found


def play_to_beat(view: pb.Doudizhu.View) -> Play | None:
    if not view.HasField("to_beat"):
        return None
    played = view.to_beat.played
    return Play(_KINDS[played.kind], len(played.cards), played.rank)
