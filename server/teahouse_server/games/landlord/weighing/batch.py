"""Positions and their options as arrays. Ranks run along the last axis, from the 3."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from teahouse_protocol.cards import THREE
from teahouse_server.games.landlord.bot.planner import Option, Plan
from teahouse_server.games.landlord.bot.position import Position
from teahouse_server.games.landlord.search.course import LANDLORD, MOST_SEATS, PASS_KINDS
from teahouse_server.games.landlord.search.move import PASS
from teahouse_server.games.landlord.search.packed import BYTES, Packed

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]


def counts_array(many: Iterable[Packed]) -> Ints:
    data = b"".join([cards.to_bytes(BYTES, "little") for cards in many])
    return _numbers(data, BYTES)[:, THREE:]


def _numbers(data: bytes, columns: int) -> Ints:
    return np.frombuffer(data, np.uint8).reshape(-1, columns).astype(np.intp)


class Plans:
    """Several plans' plays, laid end to end."""

    def __init__(self, plans: Sequence[Plan]) -> None:
        costs, plays = zip(*plans, strict=True)
        self.cost = np.array(costs, np.float32)
        self.turns = np.fromiter(map(len, plays), np.intp, len(plays)) // 4
        self.starts = self.turns.cumsum() - self.turns
        self.plan_of = np.repeat(np.arange(len(plays)), self.turns)
        """For each play, its plan."""
        self.outlines = _numbers(b"".join(plays), 4).T


class Batch:
    """Arrays have a row for each position. Seats are in the order of play, with any empty one last."""

    def __init__(self, positions: Sequence[Position]) -> None:
        self.variant = positions[0].variant
        numbers = bytearray()
        cards: list[Packed] = []
        for position in positions:
            course = position.course
            standing = course.to_beat or PASS
            numbers += bytes((course.turn, course.seats, course.void_place, course.owner, course.bombs))
            numbers += bytes((course.landlords_jokers, *course.sizes)) + standing.outline + course.passes
            cards += position.hand, position.unseen, course.shown, standing.cards
            cards += course.played + course.led + course.last
        table = _numbers(bytes(numbers), len(numbers) // len(positions))
        self.place, self.seats, void_place, owner, self.bombs, self.landlords_jokers = table[:, :6].T
        sizes, standing_outline, passes = np.split(table[:, 6:], [MOST_SEATS, MOST_SEATS + 4], axis=1)
        self.to_beat = standing_outline.T
        """Its outline, which is zeros on lead."""
        self.follows = self.to_beat[0] > 0
        counts = counts_array(cards).reshape(len(positions), 4 + 3 * MOST_SEATS, -1)
        self.hand, self.unseen, self.shown, self.to_beat_cards = counts[:, :4].swapaxes(0, 1)

        steps, seats = np.arange(self.variant.seat_counts[-1]), self.seats[:, None]
        self.places = np.where(steps < seats, (self.place[:, None] + steps) % seats, steps)
        """The seat's own place, and then the others'. So are the arrays below."""
        rows = np.arange(len(positions))[:, None]
        self.sizes = sizes[rows, self.places]
        self.passes = passes.reshape(-1, MOST_SEATS, PASS_KINDS)[rows, self.places]
        self.played, self.led, self.last = (
            counts[rows, 4 + MOST_SEATS * part + self.places] for part in range(3)
        )
        self.is_landlord = self.places == LANDLORD
        self.is_void = self.places == void_place[:, None]
        self.is_owner = (self.places == owner[:, None]) & self.follows[:, None]
        self.known = self.shown[:, None] * self.is_landlord[:, :, None]


class Options:
    """The options of a batch's positions, laid end to end."""

    def __init__(self, batch: Batch, options: Sequence[Sequence[Option]]) -> None:
        self.counts = np.fromiter(map(len, options), np.intp, len(options))
        self.starts = self.counts.cumsum() - self.counts
        self.rows = np.repeat(np.arange(len(options)), self.counts)
        """For each option, its position."""
        moves, plans = zip(*[option for some in options for option in some], strict=True)
        self.cards = counts_array([move.cards for move in moves])
        self.rest = batch.hand[self.rows] - self.cards
        self.outlines = _numbers(b"".join([move.outline for move in moves]), 4).T
        self.plans = Plans(plans)
