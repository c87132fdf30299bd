"""The fair-draw construction: how a seed and the players' bytes become shuffles and dice.

Nothing here depends on Python's own generators, so any language can repeat it.
"""

import hashlib
import hmac
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from struct import unpack
from typing import TypeVar

SEED_BYTES = 32
MAX_ENTROPY_BYTES = 32

T = TypeVar("T")


def seed_hash(seed: bytes) -> bytes:
    """The commitment that the server publishes before anyone adds bytes."""
    return hashlib.sha256(seed).digest()


class Stream:
    """The endless run of 32-bit words that one key gives one label."""

    def __init__(self, key: bytes, label: str) -> None:
        self._words = chain.from_iterable(self._blocks(key, label.encode("ascii") + b"\0"))

    @staticmethod
    def _blocks(key: bytes, prefix: bytes) -> Iterator[tuple[int, ...]]:
        for block in count():
            yield unpack(">8I", hmac.digest(key, prefix + block.to_bytes(4, "big"), "sha256"))

    def below(self, bound: int) -> int:
        """A number from 0 to bound - 1. Words past the last whole multiple of bound would bias it."""
        limit = 2**32 - 2**32 % bound
        while (word := next(self._words)) >= limit:
            pass
        return word % bound

    def shuffled(self, items: Sequence[T]) -> list[T]:
        """Fisher-Yates, from the last place down."""
        pile = list(items)
        for place in range(len(pile) - 1, 0, -1):
            other = self.below(place + 1)
            pile[place], pile[other] = pile[other], pile[place]
        return pile


class Draw:
    """All the chance in one game. Streams of different labels are independent."""

    def __init__(self, seed: bytes, entropy: Mapping[int, bytes]) -> None:
        """`entropy` holds each seat's bytes; a seat that added none does not count."""
        self.key = hmac.digest(seed, b"teahouse-draw-v1" + _joined(entropy), "sha256")

    def stream(self, label: str) -> Stream:
        return Stream(self.key, label)


def _joined(entropy: Mapping[int, bytes]) -> bytes:
    return b"".join(bytes([seat, len(own)]) + own for seat, own in sorted(entropy.items()) if own)


def table_digest(entropy: Mapping[int, bytes]) -> bytes:
    """What one table adds to a deal that several play."""
    return hashlib.sha256(_joined(entropy)).digest()


def duplicate_draw(seed: bytes, table_digests: Sequence[bytes]) -> Draw:
    return Draw(seed, {1: hashlib.sha256(b"".join(table_digests)).digest()})
