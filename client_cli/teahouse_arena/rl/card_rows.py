"""Cards as a row of 0 and 1: a column for each card of the deck, by rank, with n of a rank in its first n."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from teahouse_protocol.cards import RANKS, rank_of

Bits = NDArray[np.int8]


def card_columns(deck: Sequence[int]) -> tuple[list[int], list[int]]:
    """For each column, its place in `count_by_rank`, and the count above which it is 1."""
    places = [rank_of(card) - RANKS.start for card in deck]
    return places, [column - places.index(place) for column, place in enumerate(places)]


def count_by_rank(ranks: Iterable[int]) -> bytes:
    """From the 3s."""
    counts = bytearray(RANKS.stop)
    for rank in ranks:
        counts[rank] += 1
    return bytes(counts[RANKS.start :])
