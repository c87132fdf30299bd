"""What a seat knows when it is to play, in ranks."""

from dataclasses import dataclass
from typing import Self

from teahouse_protocol import pb
from teahouse_protocol.cards import rank_of
from teahouse_protocol.plays.classic import Play, classify

Ranks = tuple[int, ...]
"""Sorted. As a move, no ranks are a pass."""


def ranks_held(view: pb.Classic.View, seat: int) -> Ranks:
    return tuple(sorted(rank_of(card) for hand in view.hands if hand.seat == seat for card in hand.cards))


@dataclass(frozen=True, slots=True)
class Position:
    seat: int
    landlord: int
    hand: Ranks
    cards_left: dict[int, int]
    kitty: Ranks
    history: list[tuple[int, Ranks]]
    """The seat and the move of every turn since the bidding."""
    to_beat: Play | None
    to_beat_seat: int

    @classmethod
    def seen_in(cls, view: pb.Classic.View, seat: int) -> Self:
        return cls(
            seat,
            view.landlord,
            ranks_held(view, seat),
            {hand.seat: hand.count for hand in view.hands},
            tuple(map(rank_of, view.kitty)),
            [(action.seat, _ranks_played(action)) for action in view.history if not action.HasField("bid")],
            classify(_ranks_played(view.to_beat)) if view.HasField("to_beat") else None,
            view.to_beat.seat,
        )

    def is_opponent(self, seat: int) -> bool:
        return (seat == self.landlord) != (self.seat == self.landlord)


def _ranks_played(action: pb.Classic.Action) -> Ranks:
    return tuple(sorted(map(rank_of, action.played.cards)))
