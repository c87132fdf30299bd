"""Cards as one number, so that playing some is a subtraction.

The lowest byte is how many cards there are, and byte r is how many have rank r.
"""

from collections.abc import Iterable

from teahouse_protocol.cards import RANKS

Packed = int

BYTES = RANKS.stop
SIZE = 0xFF
"""`cards & SIZE` is their number."""
CARD = [1 + (1 << 8 * rank) for rank in range(BYTES)]
"""One card, by rank."""

GUARDS = int.from_bytes(b"\x80" * BYTES)
"""The top bit of each byte. A subtraction clears it where a count would go below zero."""


def pack(ranks: Iterable[int]) -> Packed:
    return sum([CARD[rank] for rank in ranks])


def counts_of(cards: Packed) -> bytes:
    """Indexed by rank."""
    return cards.to_bytes(BYTES, "little")


def held(cards: Packed) -> dict[int, int]:
    """The count of each rank that is there, from the lowest."""
    counts = counts_of(cards)
    return {rank: counts[rank] for rank in RANKS if counts[rank]}


def unpack(cards: Packed) -> list[int]:
    counts = counts_of(cards)
    return [rank for rank in RANKS for _ in range(counts[rank])]


def contains(hand: Packed, cards: Packed) -> bool:
    return (hand | GUARDS) - cards & GUARDS == GUARDS


def without(hand: Packed, cards: Packed) -> Packed:
    """The hand, less those of the cards that it has."""
    difference = (hand | GUARDS) - cards
    counts = difference & ((difference & GUARDS) >> 7) * 0x7F & ~SIZE
    return counts + counts % 255  # which is the sum of its bytes


def lowest_rank(cards: Packed) -> int:
    counts = cards & ~SIZE
    return ((counts & -counts).bit_length() - 1) // 8
