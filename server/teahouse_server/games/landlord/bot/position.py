"""What the seat on turn knows."""

from typing import NamedTuple

from teahouse_protocol import pb
from teahouse_protocol.cards import ranks_of
from teahouse_server.games.landlord.history import View
from teahouse_server.games.landlord.search.course import LANDLORD, NO_PLACE, Course
from teahouse_server.games.landlord.search.move import PASS, Move
from teahouse_server.games.landlord.search.packed import SIZE, Packed, pack
from teahouse_server.games.landlord.search.variant import Variant


class Position(NamedTuple):
    variant: Variant
    course: Course
    hand: Packed

    @property
    def void(self) -> bool:
        """Whether its own bombs are void."""
        return self.course.turn == self.course.void_place

    @property
    def opponents(self) -> range:
        """Their places."""
        return range(1) if self.course.turn else range(1, self.course.seats)

    @property
    def known(self) -> Packed:
        """The cards that a farmer knows the landlord to hold."""
        return self.course.shown if self.course.turn else 0

    @property
    def unseen(self) -> Packed:
        """The other seats' cards, but for those known."""
        return self.variant.deck - sum(self.course.played) - self.hand - self.known


def position_in(view: View, variant: Variant) -> Position:
    """From the view of the seat on turn, in play."""
    moves, seats = moves_in(view, variant), len(view.hands)
    hands = [view.hands[(view.landlord - 1 + place) % seats] for place in range(seats)]
    first = (_first_to_lead(view) - view.landlord) % seats
    played = [sum([move.cards for move in moves[(place - first) % seats :: seats]]) for place in range(seats)]
    shown, void_place = pack(ranks_of(view.kitty)), NO_PLACE
    if isinstance(view, pb.Doudizhu.View):
        shown = played[LANDLORD] + pack(ranks_of(hands[LANDLORD].cards)) if view.open else shown
        void_place = (view.yielder - view.landlord) % seats if view.yielder else NO_PLACE
    sizes = [hand.count + (cards & SIZE) for hand, cards in zip(hands, played, strict=True)]
    course = Course(sizes, shown, void_place)
    course.turn = first
    for move in moves:
        course.play(move)
    return Position(variant, course, pack(ranks_of(hands[course.turn].cards)))


def _first_to_lead(view: View) -> int:
    """The landlord, unless the deal was set up in its middle. Before any play it is the viewer."""
    for action in view.history:
        if action.played.cards:
            return action.seat
    shown = [hand.seat for hand in view.hands if hand.cards and hand.seat != view.landlord]
    return shown[0] if len(shown) == 1 else view.landlord


def moves_in(view: View, variant: Variant) -> list[Move]:
    """Every play and pass since the landlord's first lead."""
    moves = []
    for action in view.history:
        if cards := action.played.cards:
            moves.append(variant.move_of(pack(ranks_of(cards))) or PASS)
        elif moves:
            moves.append(PASS)
    return moves
