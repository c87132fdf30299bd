"""The course of a deal: all that its plays and passes have shown.

Seats are counted in *places*: the landlord's is 0, the next seat's 1, and so on.
"""

from collections.abc import Sequence
from copy import copy

from teahouse_server.games.landlord.search.move import BOMB, JOKERS_WIDTH, PASS, Move
from teahouse_server.games.landlord.search.packed import SIZE, Packed, without

LANDLORD = 0
NO_PLACE = 255
MOST_SEATS = 4

PASS_KINDS = 6
"""Singles, pairs and triples, and runs of each."""
NEVER_PASSED = 31


def pass_kind(width: int, length: int) -> int:
    return width - 1 + 3 * (length > 1)


def are_opponents(place: int, other: int) -> bool:
    return (place == LANDLORD) != (other == LANDLORD)


class Course:
    """Its lists are by place, and have room for `MOST_SEATS`."""

    def __init__(self, sizes: Sequence[int], shown: Packed = 0, void_place: int = NO_PLACE) -> None:
        self.seats = len(sizes)
        self.sizes = [*sizes, *[0] * (MOST_SEATS - self.seats)]
        self.shown = shown
        """Cards that are known to be in the landlord's hand."""
        self.void_place = void_place
        """Whose bombs are void."""
        self.turn = LANDLORD
        self.to_beat: Move | None = None
        self.owner = LANDLORD
        """Who made the last play."""
        self.played = [0] * MOST_SEATS
        self.led = [0] * MOST_SEATS
        self.last = [0] * MOST_SEATS
        """The cards of the latest move; none for a pass."""
        self.passes = bytearray([NEVER_PASSED] * MOST_SEATS * PASS_KINDS)
        """For each place and kind, the lowest play of an opponent that it has passed on."""
        self.declined_single = [NEVER_PASSED] * MOST_SEATS
        """The lowest single, anyone's, that it has passed on since its own last play."""
        self.bombs = 0
        self.landlords_jokers = False
        """The landlord has played all the jokers as a bomb."""

    @property
    def is_over(self) -> bool:
        return not self.sizes[self.owner]

    def play(self, move: Move) -> None:
        """For the place on turn. The move must be legal."""
        place, cards = self.turn, move.cards
        self.last[place] = cards
        self.turn = (place + 1) % self.seats
        if move is PASS:
            self._note_pass(place)
            return
        self.sizes[place] -= cards & SIZE
        self.played[place] += cards
        self.declined_single[place] = NEVER_PASSED
        if self.to_beat is None:
            self.led[place] += cards
        if place == LANDLORD and self.shown:
            self.shown = without(self.shown, cards)
        if move.pattern == BOMB:
            self.bombs += 1
            self.landlords_jokers |= place == LANDLORD and move.outline[0] == JOKERS_WIDTH
        self.to_beat, self.owner = move, place

    def after(self, move: Move) -> "Course":
        course = copy(self)
        course.sizes, course.played, course.led = self.sizes[:], self.played[:], self.led[:]
        course.last, course.passes, course.declined_single = (
            self.last[:],
            self.passes[:],
            self.declined_single[:],
        )
        course.play(move)
        return course

    def _note_pass(self, place: int) -> None:
        assert self.to_beat is not None
        width, length, top, _ = self.to_beat.outline
        if width == length == 1:
            self.declined_single[place] = min(top, self.declined_single[place])
        if width <= 3 and are_opponents(place, self.owner):
            index = place * PASS_KINDS + pass_kind(width, length)
            self.passes[index] = min(top, self.passes[index])
        if self.turn == self.owner:
            self.to_beat = None
