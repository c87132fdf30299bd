"""Hints, and the trustee (托管), who moves for an absent player and never tries to win."""

from collections import Counter

from teahouse_protocol import pb
from teahouse_protocol.cards import rank_of
from teahouse_server.games.classic import moves
from teahouse_server.games.classic.plays import ROCKET, SHAPES, Kind, Play, classify, legal_plays

MOST_HINTS = 20
"""Plays, that is: the pass comes after them."""


def hints(view: pb.Classic.View, seat: int) -> pb.Hints:
    if view.phase == pb.Classic.PHASE_BID:
        return pb.Hints(moves=moves.bids_over(view.bid))
    to_beat = classify(map(rank_of, view.to_beat.played.cards))
    plays = [moves.play(play.ranks) for play in _suggested(_held(view, seat), to_beat)]
    if to_beat is None:
        return pb.Hints(moves=plays)
    return pb.Hints(moves=[*plays, moves.pass_turn()], nothing_beats=not plays)


def trustee_move(view: pb.Classic.View, seat: int) -> pb.GameMove:
    if view.phase == pb.Classic.PHASE_BID:
        return moves.bid(0)
    if view.HasField("to_beat"):
        return moves.pass_turn()
    held = _held(view, seat)
    rank = min(held.keys() - _in_bombs(held) or held)
    if rank in ROCKET.ranks and rank in _in_bombs(held):
        return moves.play(ROCKET.ranks)
    return moves.play([rank] * held[rank])


def _held(view: pb.Classic.View, seat: int) -> Counter[int]:
    return Counter(map(rank_of, view.hands[seat - 1].cards))


def _in_bombs(held: Counter[int]) -> set[int]:
    fours = {rank for rank, count in held.items() if count == 4}
    return fours.union(ROCKET.ranks) if all(rank in held for rank in ROCKET.ranks) else fours


def _suggested(held: Counter[int], to_beat: Play | None) -> list[Play]:
    """Each body once, with its cheapest wings. A play that empties the hand is first, and bombs are last."""
    in_bombs, size = _in_bombs(held), held.total()

    def cost(play: Play) -> tuple[int, ...]:
        if play.is_bomb:
            return len(play.ranks) < size, True, play.rank
        used = set(play.ranks)
        split = sum(play.ranks.count(rank) < held[rank] for rank in used)
        lowest = play.rank + 1 - len(play.ranks) // SHAPES[play.kind].cards_per_rank
        return (
            len(play.ranks) < size,
            False,
            len(used & in_bombs),
            split > 0,
            lowest,
            -len(play.ranks),
            split,
            sum(play.ranks),
        )

    cheapest: dict[tuple[Kind, int, int], Play] = {}
    for play in sorted(legal_plays(held.elements(), to_beat), key=cost):
        cheapest.setdefault((play.kind, len(play.ranks), play.rank), play)
    room = MOST_HINTS - sum(play.is_bomb for play in cheapest.values())
    return [play for place, play in enumerate(cheapest.values()) if place < room or play.is_bomb]
