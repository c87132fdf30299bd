"""Whether a hand can beat the last classic play, worked out from the view so that no request is needed."""

from collections import Counter
from collections.abc import Iterator

from teahouse_client.aliases import alias
from teahouse_client.games.hands import ranks_held
from teahouse_protocol import pb
from teahouse_protocol.cards import ACE, BIG_JOKER, SMALL_JOKER

Classic = pb.Classic

_BOMB = 4
# For each kind: its cards of each rank of the body, the wings to each such rank, and the cards in a wing.
_SHAPES = {
    Classic.KIND_SINGLE: (1, 0, 0),
    Classic.KIND_PAIR: (2, 0, 0),
    Classic.KIND_TRIPLE: (3, 0, 0),
    Classic.KIND_TRIPLE_SINGLE: (3, 1, 1),
    Classic.KIND_TRIPLE_PAIR: (3, 1, 2),
    Classic.KIND_STRAIGHT: (1, 0, 0),
    Classic.KIND_PAIR_RUN: (2, 0, 0),
    Classic.KIND_TRIPLE_RUN: (3, 0, 0),
    Classic.KIND_PLANE_SINGLES: (3, 1, 1),
    Classic.KIND_PLANE_PAIRS: (3, 1, 2),
    Classic.KIND_FOUR_SINGLES: (4, 2, 1),
    Classic.KIND_FOUR_PAIRS: (4, 2, 2),
    Classic.KIND_BOMB: (4, 0, 0),
}


@alias("deal", "view")
def playable(deal: Classic.View, seat: int) -> list[int]:
    """The ranks of one low play that a seat whose cards are in view may make; none if it has to pass."""
    held = Counter(ranks_held(deal, seat))
    if not deal.HasField("to_beat"):
        return [rank for rank in sorted(held)[:1] for _ in range(min(held[rank], _BOMB - 1))]
    play = deal.to_beat.played
    return next(_of_same_kind(held, play), None) or next(_bombs(held, play), [])


def body_of(play: Classic.Play) -> range:
    """The ranks that are compared, as against the wings."""
    width, wings_each, wing_size = _SHAPES.get(play.kind, (1, 0, 0))
    return range(play.rank + 1 - len(play.cards) // (width + wings_each * wing_size), play.rank + 1)


def _of_same_kind(held: Counter[int], play: Classic.Play) -> Iterator[list[int]]:
    if play.kind not in _SHAPES:
        return
    width, wings_each, wing_size = _SHAPES[play.kind]
    length = len(body_of(play))
    for top in range(play.rank + 1, (ACE if length > 1 else BIG_JOKER) + 1):
        body = range(top - length + 1, top + 1)
        if all(held[rank] >= width for rank in body):
            wings = _wings(held, body, wing_size)[: length * wings_each]
            if len(wings) == length * wings_each:
                yield [*body] * width + wings * wing_size


def _wings(held: Counter[int], body: range, size: int) -> list[int]:
    """The ranks of as many wings as could go with the body at once."""
    others = [rank for rank in sorted(held) if rank not in body]
    if size == 2:
        return [rank for rank in others if held[rank] >= 2]
    if SMALL_JOKER in others and BIG_JOKER in others:
        others.remove(BIG_JOKER)
    lengthening = {body.start - 1, body.stop} - {ACE + 1}
    return [rank for rank in others for _ in range(min(held[rank], 2 if rank in lengthening else 3))]


def _bombs(held: Counter[int], play: Classic.Play) -> Iterator[list[int]]:
    if play.kind not in (Classic.KIND_BOMB, Classic.KIND_ROCKET):
        yield from ([rank] * _BOMB for rank in sorted(held) if held[rank] == _BOMB)
    if held[SMALL_JOKER] and held[BIG_JOKER] and play.kind != Classic.KIND_ROCKET:
        yield [SMALL_JOKER, BIG_JOKER]
