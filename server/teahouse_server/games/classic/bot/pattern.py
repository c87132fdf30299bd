"""A play without its cards. One play beats another in kind if it has the same pattern and a higher rank."""

from typing import NamedTuple

from teahouse_protocol.plays.classic import SHAPES, Kind, Play


class Pattern(NamedTuple):
    width: int
    """The cards of each rank of the body. The rocket counts as the highest bomb."""
    length: int = 1
    """The ranks of the body."""
    wing_cards: int = 0

    @property
    def size(self) -> int:
        return self.width * self.length + self.wing_cards


SINGLE, PAIR, BOMB = Pattern(1), Pattern(2), Pattern(4)


def pattern_of(play: Play) -> Pattern:
    if play.kind is Kind.ROCKET:
        return BOMB
    shape = SHAPES[play.kind]
    length = len(play.ranks) // shape.cards_per_rank
    return Pattern(shape.width, length, len(play.ranks) - shape.width * length)
