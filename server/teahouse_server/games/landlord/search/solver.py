"""The exact solver: with every hand open and best play on both sides, who wins. Points do not count."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from teahouse_server.games.landlord.search.course import LANDLORD, NO_PLACE, are_opponents
from teahouse_server.games.landlord.search.move import BOMB, PASS, Move, within
from teahouse_server.games.landlord.search.packed import Packed, counts_of
from teahouse_server.games.landlord.search.variant import Variant

_STUBBORN_STEPS = 300
"""A losing move that takes this many to answer is as good as any."""


class CutOff(Exception):
    """The solver has used up its steps."""


class Layout(NamedTuple):
    """A position with open hands."""

    hands: tuple[Packed, ...]
    """By place."""
    turn: int = LANDLORD
    to_beat: Move | None = None
    owner: int = LANDLORD
    """Who made the last play."""

    @property
    def is_over(self) -> bool:
        return not self.hands[self.owner]

    def after(self, move: Move) -> "Layout":
        hands, turn, to_beat, owner = self
        following = (turn + 1) % len(hands)
        if move is PASS:
            return Layout(hands, following, None if following == owner else to_beat, owner)
        return Layout((*hands[:turn], hands[turn] - move.cards, *hands[turn + 1 :]), following, move, turn)


class Solver:
    """It remembers what it has solved, so related positions are cheap.

    A step is one position that had to be searched. The steps bound its time and its memory.
    """

    def __init__(self, variant: Variant, steps: int, void_place: int = NO_PLACE) -> None:
        self.steps_left = steps
        self._variant = variant
        self._void_place = void_place
        self._leads: Sequence[dict[Packed, list[Move]]] = ({}, {})
        """By whether bombs are void: each hand's plays, with the likeliest to win first."""
        self._solved: dict[tuple[int, ...], bool] = {}

    def moves(self, layout: Layout) -> list[Move]:
        """Every legal move."""
        hands, turn, to_beat, _ = layout
        plays = self._variant.plays(hands[turn], to_beat, turn == self._void_place)
        return [*plays, PASS] if to_beat else list(plays)

    def landlord_wins(self, layout: Layout) -> bool:
        """Raises `CutOff`."""
        hands, turn, to_beat, owner = layout
        if layout.is_over:
            return owner == LANDLORD
        plays: list[Sequence[Move]] = [
            self._variant.plays(hand, None, place == self._void_place) for place, hand in enumerate(hands)
        ]
        return self._search(list(hands), plays, turn, to_beat, owner)

    def wins(self, layout: Layout, move: Move) -> bool:
        """For the side on turn."""
        return self.landlord_wins(layout.after(move)) == (layout.turn == LANDLORD)

    def winning_moves(self, layout: Layout) -> list[Move]:
        return [move for move in self.moves(layout) if self.wins(layout, move)]

    def best_move(self, layout: Layout) -> Move:
        """A winning move, with the fewest ranks left; or else the one that is hardest to answer."""
        hands, turn, to_beat, owner = layout
        moves = sorted(self.moves(layout), key=lambda move: _promise(hands[turn], move))
        if to_beat:
            moves.sort(key=lambda move: (move is PASS) == are_opponents(turn, owner))
            moves.sort(key=lambda move: move.cards != hands[turn])
        winning = next((move for move in moves if self.wins(layout, move)), None)
        return winning or max(moves, key=lambda move: self._steps_to_solve(layout.after(move)))

    def best_line(self, layout: Layout) -> list[Move]:
        """To the end of the deal."""
        line = []
        while not layout.is_over:
            line.append(self.best_move(layout))
            layout = layout.after(line[-1])
        return line

    def _steps_to_solve(self, layout: Layout) -> int:
        afresh = Solver(self._variant, _STUBBORN_STEPS, self._void_place)
        with suppress(CutOff):
            afresh.landlord_wins(layout)
        return _STUBBORN_STEPS - afresh.steps_left

    def _search(
        self, hands: list[Packed], plays: list[Sequence[Move]], turn: int, to_beat: Move | None, owner: int
    ) -> bool:
        """Whether the landlord wins. `plays` has each hand's plays, among others. Both lists are put back."""
        seats = len(hands)
        while True:  # past the seats that can only pass
            hand = hands[turn]
            leads = self._leads[turn == self._void_place].get(hand) or self._order(hand, plays[turn], turn)
            if to_beat is None or turn == owner:
                moves, to_beat, key = leads, None, (turn, *hands)
                break
            pattern, strength = to_beat.pattern, to_beat.strength
            if moves := [
                m for m in leads if (m.strength > strength if m.pattern == pattern else m.pattern == BOMB)
            ]:
                key = (turn, owner, pattern, strength, *hands)
                break
            turn = (turn + 1) % seats
        goal = turn == LANDLORD
        if moves[0].cards == hand:
            return goal
        if (solved := self._solved.get(key)) is not None:
            return solved
        self.steps_left -= 1
        if self.steps_left < 0:
            raise CutOff

        following, result = (turn + 1) % seats, not goal
        over_partner = to_beat is not None and not goal and owner != LANDLORD
        plays[turn], before = leads, plays[turn]
        if over_partner:
            result = self._search(hands, plays, following, to_beat, owner)
        if result != goal:
            for move in moves:
                hands[turn] = hand - move.cards
                if (result := self._search(hands, plays, following, move, turn)) == goal:
                    break
            hands[turn] = hand
        if result != goal and to_beat is not None and not over_partner:
            result = self._search(hands, plays, following, to_beat, owner)
        plays[turn] = before
        self._solved[key] = result
        return result

    def _order(self, hand: Packed, among: Sequence[Move], place: int) -> list[Move]:
        leads = sorted(within(hand, among), key=lambda move: _promise(hand, move))
        self._leads[place == self._void_place][hand] = leads
        return leads


def _promise(hand: Packed, move: Move) -> tuple[int, bool, int]:
    """Plays that leave the fewest ranks sort first, so the whole hand is the first if it is a play."""
    return -counts_of(hand - move.cards).count(0), move.pattern == BOMB, move.strength
