"""The kinds of play, which beats which, and all that a hand can make. Suits never count."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import combinations
from typing import NamedTuple

from teahouse_protocol import pb
from teahouse_protocol.cards import ACE, BIG_JOKER, RANKS, SMALL_JOKER, ranks_of


class Kind(IntEnum):
    SINGLE = pb.Classic.KIND_SINGLE
    PAIR = pb.Classic.KIND_PAIR
    TRIPLE = pb.Classic.KIND_TRIPLE
    TRIPLE_SINGLE = pb.Classic.KIND_TRIPLE_SINGLE
    TRIPLE_PAIR = pb.Classic.KIND_TRIPLE_PAIR
    STRAIGHT = pb.Classic.KIND_STRAIGHT
    PAIR_RUN = pb.Classic.KIND_PAIR_RUN
    TRIPLE_RUN = pb.Classic.KIND_TRIPLE_RUN
    PLANE_SINGLES = pb.Classic.KIND_PLANE_SINGLES
    PLANE_PAIRS = pb.Classic.KIND_PLANE_PAIRS
    FOUR_SINGLES = pb.Classic.KIND_FOUR_SINGLES
    FOUR_PAIRS = pb.Classic.KIND_FOUR_PAIRS
    BOMB = pb.Classic.KIND_BOMB
    ROCKET = pb.Classic.KIND_ROCKET


class Play(NamedTuple):
    kind: Kind
    rank: int
    """The highest of the body, wings aside."""
    ranks: tuple[int, ...]
    """One for each card, sorted."""

    @property
    def is_bomb(self) -> bool:
        """The rocket is one too."""
        return self.kind in BOMBS


class Shape(NamedTuple):
    """What makes a kind: a body of consecutive ranks, and perhaps wings (带牌)."""

    width: int
    """The body's cards of each rank."""
    shortest: int = 1
    longest: int = 1
    """The body's ranks."""
    wings: int = 0
    """For each rank of the body."""
    wing_width: int = 0
    """The cards in each wing."""

    @property
    def cards_per_rank(self) -> int:
        return self.width + self.wings * self.wing_width


ChooseWings = Callable[[dict[int, int], int, int], Iterable[tuple[int, ...]]]
"""Takes the most wings that each rank can give, the number of wings needed and their width.

Returns each choice as the ranks of its cards. A choice may not hold both jokers.
"""

LARGEST_PLAY = 20
BOMBS = frozenset({Kind.BOMB, Kind.ROCKET})
ROCKET = Play(Kind.ROCKET, BIG_JOKER, (SMALL_JOKER, BIG_JOKER))
SHAPES = {
    Kind.SINGLE: Shape(1),
    Kind.PAIR: Shape(2),
    Kind.TRIPLE: Shape(3),
    Kind.TRIPLE_SINGLE: Shape(3, wings=1, wing_width=1),
    Kind.TRIPLE_PAIR: Shape(3, wings=1, wing_width=2),
    Kind.STRAIGHT: Shape(1, 5, 12),
    Kind.PAIR_RUN: Shape(2, 3, 10),
    Kind.TRIPLE_RUN: Shape(3, 2, 6),
    Kind.PLANE_SINGLES: Shape(3, 2, 5, wings=1, wing_width=1),
    Kind.PLANE_PAIRS: Shape(3, 2, 4, wings=1, wing_width=2),
    Kind.FOUR_SINGLES: Shape(4, wings=2, wing_width=1),
    Kind.FOUR_PAIRS: Shape(4, wings=2, wing_width=2),
    Kind.BOMB: Shape(4),
}


def copies(rank: int) -> int:
    """How many cards of a rank the deck holds."""
    return 1 if rank >= SMALL_JOKER else 4


_GROUPS = {
    (rank, width): Play(kind, rank, (rank,) * width)
    for rank in RANKS
    for width, kind in enumerate((Kind.SINGLE, Kind.PAIR, Kind.TRIPLE, Kind.BOMB)[: copies(rank)], 1)
}
_SHAPES_BY_SIZE = {
    size: [
        (kind, shape, length)
        for kind, shape in SHAPES.items()
        for length in range(shape.shortest, shape.longest + 1)
        if length * shape.cards_per_rank == size
    ]
    for size in range(LARGEST_PLAY + 1)
}


def beats(play: Play, other: Play) -> bool:
    if play.kind is other.kind:
        return play.rank > other.rank and len(play.ranks) == len(other.ranks)
    return play.kind in BOMBS and other.kind is not Kind.ROCKET


def classify(ranks: Iterable[int]) -> Play | None:
    """The play that ranks in any order make, if any. No set of cards makes two different plays."""
    cards = tuple(sorted(ranks))
    if cards and cards[0] == cards[-1]:
        return _GROUPS.get((cards[0], len(cards)))
    if cards == ROCKET.ranks:
        return ROCKET
    counts = count_ranks(cards)
    if any(rank not in RANKS or count > copies(rank) for rank, count in counts.items()):
        return None
    for kind, shape, length in _SHAPES_BY_SIZE.get(len(cards), ()):
        for low, top in _bodies([rank for rank in counts if counts[rank] == shape.width], length):
            if not shape.wings or _are_wings(cards, counts, low, top, shape.wing_width):
                return Play(kind, top, cards)
    return None


def play_to_beat(view: pb.Classic.View) -> Play | None:
    return classify(ranks_of(view.to_beat.played.cards))


def body_of(play: pb.Classic.Play) -> range:
    """The ranks that are compared, as against the wings."""
    shape = next((each for kind, each in SHAPES.items() if kind.value == play.kind), Shape(1))
    return range(play.rank + 1 - len(play.cards) // shape.cards_per_rank, play.rank + 1)


def legal_plays(ranks: Iterable[int], to_beat: Play | None) -> list[Play]:
    """Every play of a hand that beats `to_beat`, or that leads: by kind, size and then rank."""
    return plays_with(every_wings, count_ranks(sorted(ranks)), to_beat)


def plays_with(choose: ChooseWings, counts: dict[int, int], to_beat: Play | None) -> list[Play]:
    """As `legal_plays`, but with only the chosen wings. `counts` is in order of rank."""
    plays: list[Play] = []
    if to_beat is None:
        widest = max(counts.values(), default=0)
        for kind, shape in SHAPES.items():
            if shape.width <= widest:
                for length in range(shape.shortest, shape.longest + 1):
                    if not (found := _plays_of(kind, length, counts, 0, choose)):
                        break
                    plays += found
    elif to_beat.kind is Kind.ROCKET:
        return plays
    else:
        length = len(to_beat.ranks) // SHAPES[to_beat.kind].cards_per_rank
        plays = _plays_of(to_beat.kind, length, counts, to_beat.rank, choose)
        if to_beat.kind is not Kind.BOMB and 4 in counts.values():
            plays += _plays_of(Kind.BOMB, 1, counts, 0, choose)
    if SMALL_JOKER in counts and BIG_JOKER in counts:
        plays.append(ROCKET)
    return plays


def count_ranks(ranks: Iterable[int]) -> dict[int, int]:
    """Several times quicker than a Counter, for so few."""
    counts: dict[int, int] = {}
    for rank in ranks:
        counts[rank] = counts.get(rank, 0) + 1
    return counts


def _bodies(ranks: Sequence[int], length: int) -> list[tuple[int, int]]:
    """The lowest and highest rank of each body of that length, among sorted, distinct ranks."""
    return [
        (low, top)
        for low, top in zip(ranks, ranks[length - 1 :], strict=False)
        if top - low == length - 1 and (top <= ACE or length == 1)
    ]


def _most_single_wings(rank: int, low: int, top: int) -> int:
    """Four would be a bomb, and three beside the body would lengthen it."""
    return 2 if rank in (low - 1, top + 1) and rank <= ACE else 3


def _are_wings(cards: tuple[int, ...], counts: dict[int, int], low: int, top: int, width: int) -> bool:
    return cards[-2:] != ROCKET.ranks and all(
        count == 2 if width == 2 else count <= _most_single_wings(rank, low, top)
        for rank, count in counts.items()
        if not low <= rank <= top
    )


def _plays_of(kind: Kind, length: int, counts: dict[int, int], above: int, choose: ChooseWings) -> list[Play]:
    width, _, _, wings, wing_width = SHAPES[kind]
    if length == 1 and not wings:
        return [_GROUPS[rank, width] for rank, count in counts.items() if count >= width and rank > above]
    wide_enough = [rank for rank, count in counts.items() if count >= width and rank > above - length + 1]
    if len(wide_enough) < length:
        return []
    plays, needed = [], wings * length
    for low, top in _bodies(wide_enough, length):
        body = tuple(range(low, top + 1)) * width
        if not needed:
            plays.append(Play(kind, top, tuple(sorted(body))))
            continue
        for attached in choose(_spare_wings(counts, low, top, needed, wing_width), needed, wing_width):
            plays.append(Play(kind, top, tuple(sorted(body + attached))))
    return plays


def _spare_wings(counts: dict[int, int], low: int, top: int, needed: int, width: int) -> dict[int, int]:
    """The most wings that each rank outside the body can give."""
    spare = {rank: 1 for rank, count in counts.items() if count >= width and not low <= rank <= top}
    if width == 1 and needed > 1:
        return {rank: min(counts[rank], needed, _most_single_wings(rank, low, top)) for rank in spare}
    return spare


def every_wings(spare: dict[int, int], needed: int, width: int) -> Iterator[tuple[int, ...]]:
    if width == 2:
        return (ranks * 2 for ranks in combinations(spare, needed))
    cards = [rank for rank, most in spare.items() for _ in range(most)]
    return (ranks for ranks in dict.fromkeys(combinations(cards, needed)) if ranks[-2:] != ROCKET.ranks)
