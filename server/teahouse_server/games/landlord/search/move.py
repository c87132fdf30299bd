"""A play or a pass, in the one form that fits both games."""

from collections.abc import Iterable

from msgspec import Struct

from teahouse_server.games.landlord.search.packed import GUARDS, SIZE, Packed

BOMB = 0
"""The pattern of every bomb."""
JOKERS_WIDTH = 9
"""The rocket and the joker bomb count as wider than any other bomb."""


class Move(Struct, frozen=True, gc=False):
    cards: Packed
    pattern: int
    """Bombs aside, a play beats only those of its own pattern."""
    strength: int
    """Within its pattern."""
    outline: bytes
    """See `outline`."""

    def beats(self, other: "Move") -> bool:
        return self.strength > other.strength if self.pattern == other.pattern else self.pattern == BOMB


def outline(width: int, length: int, top: int, size: int) -> bytes:
    """A play without its wings' ranks: the body's cards of each rank, ranks and top rank; all its cards."""
    return bytes((width, length, top, size))


def outlines_in(joined: bytes) -> list[bytes]:
    return [joined[start : start + 4] for start in range(0, len(joined), 4)]


def move_of(cards: Packed, width: int, length: int, top: int, *, is_bomb: bool) -> Move:
    size = cards & SIZE
    shape = outline(width, length, top, size)
    if is_bomb:
        return Move(cards, BOMB, width << 8 | top, shape)
    return Move(cards, width << 16 | length << 8 | size, top, shape)


PASS = Move(0, -1, 0, outline(0, 0, 0, 0))


def within(hand: Packed, plays: Iterable[Move]) -> list[Move]:
    """Those that the hand has the cards for."""
    guarded = hand | GUARDS
    return [play for play in plays if guarded - play.cards & GUARDS == GUARDS]
