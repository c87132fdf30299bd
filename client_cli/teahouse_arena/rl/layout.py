"""The columns of an observation.

Every column says whether some count is above some floor. So an observation is made by joining a few
hundred counts as bytes, and comparing them all at once.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teahouse_arena.games import card_notation_of
from teahouse_protocol.cards import rank_of
from teahouse_protocol.classic_deal import MOST_DEALS
from teahouse_server.games.landlord.search.packed import BYTES

Bits = NDArray[np.int8]

HISTORY_ROUNDS = 5
_MOST_BOMBS = 14
_BIDS = 4


def card_columns(deck: Sequence[int]) -> tuple[list[int], list[int]]:
    """A column for each card of the deck: its rank, and the count of that rank above which it is 1."""
    ranks = [rank_of(card) for card in deck]
    return ranks, [column - ranks.index(rank) for column, rank in enumerate(ranks)]


class Layout:
    """Its fields are in the order in which `Observer` joins their counts.

    Counts that are by seat come from seat 1's on, and their columns go from the viewer's on.
    """

    def __init__(self, game: str, seats: int) -> None:
        notation = card_notation_of(game)
        self.game, self.seats, self.variant = game, seats, notation.planner.variant
        self.moves = HISTORY_ROUNDS * seats
        self.fields: dict[str, slice] = {}
        self._sources: list[list[int]] = [[] for _ in range(seats)]
        self._floors: list[int] = []
        self._counts = 0
        self._cards = card_columns(notation.deck)
        for name in ("hand", "unseen", "kitty", "to_beat"):
            self._add_cards(name)
        self._add_cards("played", seats=seats)
        self._add_cards("history", rows=self.moves)
        self._add_numbers("history_seats", rows=self.moves, seats=seats)
        self._add_numbers("counts", seats=seats, most=notation.largest_hand(seats))
        self._add_numbers("to_beat_by", seats=seats)
        self._add_numbers("bombs", most=_MOST_BOMBS)
        self._add_numbers("landlord", seats=seats)
        if game == "classic":
            self._add_numbers("bids", seats=seats, most=_BIDS)
            self._add_numbers("deal", most=MOST_DEALS)
        else:
            for name in ("marked_seat", "declined", "yielder"):
                self._add_numbers(name, seats=seats)
            self._add_cards("open_hand")
        self.size = len(self._floors)
        self._source_arrays = [np.array(sources, np.intp) for sources in self._sources]
        self._floor_array = np.array(self._floors, np.uint8)

    def __reduce__(self) -> tuple[Any, ...]:
        return layout_of, (self.game, self.seats)

    def spread(self, counts: bytes, viewer: int) -> Bits:
        spread = np.frombuffer(counts, np.uint8).take(self._source_arrays[viewer - 1])
        return (spread > self._floor_array).view(np.int8)

    def _add_cards(self, name: str, rows: int = 1, seats: int = 1) -> None:
        self._add(name, rows, seats, BYTES, *self._cards)

    def _add_numbers(self, name: str, rows: int = 1, seats: int = 1, most: int = 1) -> None:
        self._add(name, rows, seats, 1, [0] * most, range(most))

    def _add(
        self, name: str, rows: int, seats: int, counts: int, places: Sequence[int], floors: Sequence[int]
    ) -> None:
        """Each seat of each row has so many counts. `places` are among those."""
        start = len(self._floors)
        for _ in range(rows):
            for onward in range(seats):
                for viewer, sources in enumerate(self._sources):
                    sources += [self._counts + (viewer + onward) % seats * counts + place for place in places]
                self._floors += floors
            self._counts += seats * counts
        self.fields[name] = slice(start, len(self._floors))


@cache
def layout_of(game: str, seats: int) -> Layout:
    return Layout(game, seats)
