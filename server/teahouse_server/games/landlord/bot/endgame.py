"""Certain wins in which a play may be beaten, because the seat can always take the trick back.

The search lets each opponent make any play that it may have. Partners pass, unless they surely go out.
"""

from teahouse_server.games.landlord.bot.hidden import Hidden
from teahouse_server.games.landlord.bot.position import Position
from teahouse_server.games.landlord.search.course import are_opponents
from teahouse_server.games.landlord.search.move import BOMB, PASS, Move
from teahouse_server.games.landlord.search.packed import SIZE, Packed

_FEW_HIDDEN = 10
"""With more cards than this within its reach, an opponent who gets the lead is taken to win."""


class _OutOfSteps(Exception):
    pass


def certain_win(position: Position, hidden: Hidden, steps: int) -> Move | None:
    """A move that wins wherever the hidden cards lie, if so many steps find one."""
    course = position.course
    try:
        return _Search(position, steps).winning_move(position.hand, hidden, course.to_beat, course.owner)
    except _OutOfSteps:
        return None


def is_certain_win(position: Position, move: Move, steps: int) -> bool:
    """Whether so many steps show that the move wins wherever the hidden cards lie."""
    _, course, hand = position
    after = course.after(move)
    standing = course.to_beat if move is PASS else move
    assert standing is not None
    try:
        search = _Search(position, steps)
        return after.is_over or search.wins(
            hand - move.cards, Hidden.of(position), standing, after.owner, after.turn
        )
    except _OutOfSteps:
        return False


class _Search:
    def __init__(self, position: Position, steps: int) -> None:
        self._variant = position.variant
        self._place = position.course.turn
        self._seats = position.course.seats
        self._void = position.void
        self._steps = steps
        self._known: dict[tuple[Packed, Hidden, Move | None, int], Move | None] = {}
        self._answers: dict[tuple[Hidden, int, int, int], list[Move]] = {}

    def winning_move(self, hand: Packed, hidden: Hidden, to_beat: Move | None, owner: int) -> Move | None:
        key = hand, hidden, to_beat, owner
        if key not in self._known:
            last = self._variant.going_out(hand, to_beat, self._void)
            self._known[key] = last or self._try_each(hand, hidden, to_beat, owner)
        return self._known[key]

    def _try_each(self, hand: Packed, hidden: Hidden, to_beat: Move | None, owner: int) -> Move | None:
        self._step()
        following = (self._place + 1) % self._seats
        if (
            to_beat
            and not are_opponents(owner, self._place)
            and self.wins(hand, hidden, to_beat, owner, following)
        ):
            return PASS
        plays = self._variant.plays(hand, to_beat, self._void)
        for play in sorted(
            plays, key=lambda play: (play.pattern == BOMB, -(play.cards & SIZE), play.strength)
        ):
            if self.wins(hand - play.cards, hidden, play, self._place, following):
                return play
        if (
            to_beat
            and are_opponents(owner, self._place)
            and self.wins(hand, hidden, to_beat, owner, following)
        ):
            return PASS
        return None

    def wins(self, hand: Packed, hidden: Hidden, standing: Move, owner: int, turn: int) -> bool:
        to_beat = None if turn == owner else standing
        if turn == self._place:
            return self.winning_move(hand, hidden, to_beat, owner) is not None
        following = (turn + 1) % self._seats
        if not are_opponents(turn, self._place):
            if hidden.surely_goes_out(self._variant, turn, to_beat):
                return True
            return to_beat is not None and self.wins(hand, hidden, standing, owner, following)
        if to_beat is None and hidden.reach(turn) & SIZE > _FEW_HIDDEN:
            return False
        for play in self._worst_first(hidden, turn, to_beat):
            if play.cards & SIZE == hidden.sizes[turn]:
                return False
            if not self.wins(hand, hidden.after(turn, play.cards), play, turn, following):
                return False
        return to_beat is None or self.wins(hand, hidden, standing, owner, following)

    def _worst_first(self, hidden: Hidden, place: int, to_beat: Move | None) -> list[Move]:
        key = (hidden, place, to_beat.pattern, to_beat.strength) if to_beat else (hidden, place, 0, 0)
        if key not in self._answers:
            self._step()
            size = hidden.sizes[place]
            self._answers[key] = sorted(
                hidden.plays(self._variant, place, to_beat),
                key=lambda play: (play.cards & SIZE != size, play.pattern != BOMB, -play.strength),
            )
        return self._answers[key]

    def _step(self) -> None:
        self._steps -= 1
        if self._steps < 0:
            raise _OutOfSteps
