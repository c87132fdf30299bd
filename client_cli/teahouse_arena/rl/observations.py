"""A seat's view as an array. Nothing else is read, so no hidden card can be in it.

Every column says whether some count is above some floor. So an observation is made by joining a few
hundred counts as bytes, and comparing them all at once.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from teahouse_arena.games import card_notation_of
from teahouse_arena.games.notation import CardView
from teahouse_arena.rl.card_rows import Bits, card_columns, count_by_rank
from teahouse_arena.turn import Turn
from teahouse_protocol import pb
from teahouse_protocol.cards import RANKS, ranks_of, read_ranks
from teahouse_protocol.classic_deal import MOST_DEALS
from teahouse_protocol.plays.classic import BOMBS

HISTORY_ROUNDS = 5
_MOST_BOMBS = 14
_BIDS = 4
_COUNTS = len(RANKS)
_NO_CARDS = bytes(_COUNTS)


class Layout:
    """Where each field is. They are in the order in which `Observer.observe` joins their counts."""

    def __init__(self, game: str, seats: int) -> None:
        notation = card_notation_of(game)
        self._key = game, seats
        self.fields: dict[str, slice] = {}
        self._sources: list[int] = []
        self._floors: list[int] = []
        self._counts = 0
        self._cards = card_columns(notation.deck)
        self.moves = HISTORY_ROUNDS * seats
        for name in ("hand", "unseen", "kitty", "to_beat"):
            self._add_cards(name)
        self._add_cards("played", seats)
        self._add_cards("history", self.moves)
        self._add_numbers("history_seats", self.moves * seats)
        self._add_numbers("counts", seats, notation.largest_hand(seats))
        self._add_numbers("landlord", seats)
        self._add_numbers("to_beat_by", seats)
        if game == "classic":
            self._add_numbers("bids", seats, _BIDS)
            self._add_numbers("deal", 1, MOST_DEALS)
            self._add_numbers("bombs", 1, _MOST_BOMBS)
        else:
            self._add_cards("open_hand")
            for name in ("marked_seat", "declined", "yielder"):
                self._add_numbers(name, seats)
            self._add_numbers("open", 1)
        self.size = len(self._sources)
        self._source_array = np.array(self._sources, np.intp)
        self._floor_array = np.array(self._floors, np.uint8)

    def __reduce__(self) -> tuple[Any, ...]:
        return layout_of, self._key

    def spread(self, counts: bytes) -> Bits:
        return (np.frombuffer(counts, np.uint8).take(self._source_array) > self._floor_array).view(np.int8)

    def _add_cards(self, name: str, rows: int = 1) -> None:
        self._add(name, rows, *self._cards)

    def _add_numbers(self, name: str, rows: int, most: int = 1) -> None:
        self._add(name, rows, [0] * most, range(most))

    def _add(self, name: str, rows: int, places: Sequence[int], floors: Sequence[int]) -> None:
        start = len(self._sources)
        for _ in range(rows):
            self._sources += [self._counts + place for place in places]
            self._floors += floors
            self._counts += places[-1] + 1
        self.fields[name] = slice(start, len(self._sources))


@cache
def layout_of(game: str, seats: int) -> Layout:
    return Layout(game, seats)


class Observer:
    """For one game's turns, in order. It remembers the history, which all have seen, to read it only once."""

    def __init__(self, turn: Turn) -> None:
        self._seats = seats = len(getattr(turn.view, turn.game).hands)
        self._layout = layout_of(turn.game, seats)
        self._marks = _marks(seats)
        self._read = 0
        deck = count_by_rank(ranks_of(card_notation_of(turn.game).deck))
        self._unplayed = _number(deck) - _number(count_by_rank(read_ranks(turn.gone)))
        self._played = [_NO_CARDS] * seats
        self._history = _NO_CARDS * self._layout.moves
        self._movers = [0] * self._layout.moves
        self._to_beat, self._to_beat_by = _NO_CARDS, 0
        self._bids: list[tuple[int, int]] = []
        self._declined = bytearray(seats)
        self._bombs = 0

    def observe(self, turn: Turn) -> Bits:
        view: CardView = getattr(turn.view, turn.game)
        for action in view.history[self._read :]:
            self._note(action)
        own, marks, hands = turn.seat - 1, self._marks[turn.seat], view.hands[:]
        hand, sizes = _counted(hands[own].cards), bytes([each.count for each in hands])
        unseen = self._unplayed - _number(hand)
        if isinstance(view, pb.Classic.View):
            bids = bytearray(self._seats)
            for seat, amount in self._bids[(view.deal - 1) * self._seats :]:
                bids[seat - 1] = amount + 1
            rest = [bids[own:], bids[:own], bytes([view.deal, self._bombs])]
        else:
            open_hand = _counted(hands[view.landlord - 1].cards) if view.open else _NO_CARDS
            if view.landlord != turn.seat:
                unseen -= _number(open_hand)
            declined = self._declined[own:] + self._declined[:own]
            rest = [open_hand, marks[view.marked_seat], declined, marks[view.yielder], bytes([view.open])]
        counts = [
            *(hand, unseen.to_bytes(_COUNTS), _counted(view.kitty), self._to_beat),
            *self._played[own:],
            *self._played[:own],
            self._history,
            *[marks[seat] for seat in self._movers],
            *(sizes[own:], sizes[:own], marks[view.landlord], marks[self._to_beat_by]),
            *rest,
        ]
        return self._layout.spread(b"".join(counts))

    def _note(self, action: Any) -> None:
        self._read += 1
        seat, deed, cards = action.seat, action.WhichOneof("deed"), _NO_CARDS
        if deed == "played":
            played = action.played
            cards = _counted(played.cards)
            self._unplayed -= _number(cards)
            self._played[seat - 1] = (_number(self._played[seat - 1]) + _number(cards)).to_bytes(_COUNTS)
            self._to_beat, self._to_beat_by = cards, seat
            self._bombs += played.kind in BOMBS
        elif deed != "passed":
            if deed == "bid":
                self._bids.append((seat, action.bid))
            elif deed == "grabbed":
                self._declined[seat - 1] = not action.grabbed
            return
        elif action.ends_trick:
            self._to_beat, self._to_beat_by = _NO_CARDS, 0
        self._history = cards + self._history[:-_COUNTS]
        self._movers = [seat, *self._movers[:-1]]


@cache
def _marks(seats: int) -> dict[int, list[bytes]]:
    """By viewer and then seat, a 1 at that seat's place after the viewer's. Seat 0 has none."""
    places = range(seats)
    return {
        viewer: [
            bytes(seats),
            *(bytes(place == (seat - viewer) % seats for place in places) for seat in range(1, seats + 1)),
        ]
        for viewer in range(1, seats + 1)
    }


def _counted(cards: Sequence[int]) -> bytes:
    return count_by_rank(ranks_of(cards))


_number = int.from_bytes
"""Counts as one number, so that all ranks are added or subtracted at once."""
