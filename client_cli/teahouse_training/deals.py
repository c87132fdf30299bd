"""Deals played by the bots' own code, with no table around them."""

from dataclasses import dataclass
from random import Random

from teahouse_server.games.landlord.bot.planner import Option, Planner
from teahouse_server.games.landlord.bot.position import Position
from teahouse_server.games.landlord.bot.sense import sensible_options
from teahouse_server.games.landlord.search.course import LANDLORD, NO_PLACE, Course
from teahouse_server.games.landlord.search.move import Move
from teahouse_server.games.landlord.search.packed import SIZE, Packed, pack, unpack

_OPEN_SHARE = _YIELDED_SHARE = 0.08
"""Of two-deck deals."""


@dataclass(slots=True)
class Deal:
    planner: Planner
    course: Course
    hands: list[Packed]
    """By place."""

    @classmethod
    def shuffled(cls, planner: Planner, chance: Random) -> "Deal":
        """The landlord is drawn, as in the arena."""
        variant = planner.variant
        seats = chance.choice(variant.seat_counts)
        cards = unpack(variant.deck)
        chance.shuffle(cards)
        kitty = pack(cards[: variant.kitty_size])
        hands = [pack(cards[variant.kitty_size + place :: seats]) for place in range(seats)]
        chance.shuffle(hands)
        hands[LANDLORD] += kitty
        shown, void_place = kitty, NO_PLACE
        if variant.name == "doudizhu":
            opening = chance.random()
            shown = hands[LANDLORD] if opening < _OPEN_SHARE else 0
            void_place = seats - 1 if opening > 1 - _YIELDED_SHARE else NO_PLACE
        return cls(planner, Course([hand & SIZE for hand in hands], shown, void_place), hands)

    def play(self, move: Move) -> None:
        self.hands[self.course.turn] -= move.cards
        self.course.play(move)

    def next_choice(self) -> tuple[Position, list[Option]] | None:
        """Makes every move that leaves no choice. None once the deal is over."""
        course = self.course
        while not course.is_over:
            position = Position(self.planner.variant, course, self.hands[course.turn])
            options = sensible_options(self.planner, position, steps=0)
            if len(options) > 1:
                return position, options
            self.play(options[0][0])
        return None

    @property
    def landlord_won(self) -> bool:
        return self.course.owner == LANDLORD
