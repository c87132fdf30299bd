"""Whether a hand can beat the last play, worked out from the view so that no request is needed."""

from collections import Counter
from collections.abc import Iterator

from teahouse_protocol import pb
from teahouse_protocol.cards import ACE, BIG_JOKER, RANKS, SMALL_JOKER, TWO, rank_of

Ddz = pb.Doudizhu

_SMALLEST_BOMB = 4
# For each kind: its cards of each main rank, the pairs attached to each, and the highest main rank.
_SHAPES = {
    Ddz.KIND_SINGLE: (1, 0, BIG_JOKER),
    Ddz.KIND_PAIR: (2, 0, BIG_JOKER),
    Ddz.KIND_TRIPLE: (3, 0, TWO),
    Ddz.KIND_TRIPLE_PAIR: (3, 1, TWO),
    Ddz.KIND_PAIR_RUN: (2, 0, ACE),
    Ddz.KIND_TRIPLE_RUN: (3, 0, TWO),
    Ddz.KIND_PLANE: (3, 1, TWO),
}


def playable(deal: Ddz.View, seat: int) -> list[int]:
    """The ranks of one low play that a seat whose cards are in view may make; none if it has to pass."""
    held = Counter(rank_of(card) for hand in deal.hands if hand.seat == seat for card in hand.cards)
    if not deal.HasField("to_beat"):
        return [rank for rank in sorted(held)[:1] for _ in range(min(held[rank], _SMALLEST_BOMB - 1))]
    play = deal.to_beat.played
    bombs = [] if seat == deal.yielder else _bombs(held, play)
    return next(_of_same_kind(held, play), None) or next(iter(bombs), [])


def _of_same_kind(held: Counter[int], play: Ddz.Play) -> Iterator[list[int]]:
    if play.kind not in _SHAPES:
        return
    width, pairs_each, ceiling = _SHAPES[play.kind]
    length = len(play.cards) // (width + 2 * pairs_each)
    for top in range(play.rank + 1, ceiling + 1):
        run = range(top - length + 1, top + 1)
        pairs = [rank for rank in RANKS if held[rank] >= 2 and rank not in run][: length * pairs_each]
        if all(held[rank] >= width for rank in run) and len(pairs) == length * pairs_each:
            yield [*run] * width + pairs * 2


def _bombs(held: Counter[int], play: Ddz.Play) -> Iterator[list[int]]:
    if play.kind == Ddz.KIND_JOKER_BOMB:
        return
    to_beat = (len(play.cards), play.rank) if play.kind == Ddz.KIND_BOMB else (0, 0)
    for size, rank in sorted((size, rank) for rank, size in held.items()):
        if size >= _SMALLEST_BOMB and (size, rank) > to_beat:
            yield [rank] * size
    if held[SMALL_JOKER] == held[BIG_JOKER] == 2:
        yield [SMALL_JOKER, BIG_JOKER] * 2
