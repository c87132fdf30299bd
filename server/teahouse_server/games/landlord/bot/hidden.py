"""The other seats' cards, as far as they are certain: what each seat *may* hold."""

from collections.abc import Iterator
from typing import NamedTuple

from teahouse_server.games.landlord.bot.position import Position
from teahouse_server.games.landlord.search.course import LANDLORD
from teahouse_server.games.landlord.search.move import BOMB, Move, within
from teahouse_server.games.landlord.search.packed import CARD, SIZE, Packed, lowest_rank, without
from teahouse_server.games.landlord.search.variant import Variant


class Hidden(NamedTuple):
    """A pass proves nothing, since a seat may always pass."""

    unseen: Packed
    known: Packed
    """In the landlord's hand."""
    sizes: tuple[int, ...]
    """By place."""
    void_place: int

    @classmethod
    def of(cls, position: Position) -> "Hidden":
        course = position.course
        return cls(position.unseen, position.known, tuple(course.sizes), course.void_place)

    def reach(self, place: int) -> Packed:
        """Every card that the place may hold."""
        if place != LANDLORD:
            return self.unseen
        return self.known if self.known & SIZE == self.sizes[place] else self.known + self.unseen

    def may_hold(self, place: int, cards: Packed) -> bool:
        """For cards within its reach."""
        if place == LANDLORD and self.known:
            return (without(cards, self.known) + self.known) & SIZE <= self.sizes[place]
        return cards & SIZE <= self.sizes[place]

    def plays(self, variant: Variant, place: int, to_beat: Move | None) -> list[Move]:
        """Every legal play that the place may have."""
        if to_beat and to_beat.pattern != BOMB and to_beat.cards & SIZE > self.sizes[place]:
            return list(self.bombs(variant, place))
        plays = variant.plays(self.reach(place), to_beat, place == self.void_place)
        return [play for play in plays if self.may_hold(place, play.cards)]

    def bombs(self, variant: Variant, place: int) -> Iterator[Move]:
        """Those that the place may have, from the strongest."""
        if place != self.void_place:
            for bomb in within(self.reach(place), variant.bombs):
                if self.may_hold(place, bomb.cards):
                    yield bomb

    def after(self, place: int, cards: Packed) -> "Hidden":
        """The most that may still be hidden once the place has played them."""
        drawn = without(cards, self.known) if place == LANDLORD else cards
        sizes = list(self.sizes)
        sizes[place] -= cards & SIZE
        return Hidden(self.unseen - drawn, self.known - (cards - drawn), tuple(sizes), self.void_place)

    def surely_goes_out(self, variant: Variant, place: int, to_beat: Move | None) -> bool:
        """Whatever it holds, the place can play it all now."""
        reach, size = self.reach(place), self.sizes[place]
        if size > 1 and reach & SIZE > size:
            return False
        weakest = reach if size > 1 else CARD[lowest_rank(reach)]
        return variant.going_out(weakest, to_beat, place == self.void_place) is not None
