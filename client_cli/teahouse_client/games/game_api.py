"""What the library and the load tester need from each game."""

from collections.abc import Sequence
from random import Random
from typing import Any, Protocol

from google.protobuf.message import Message

from teahouse_protocol import pb
from teahouse_protocol.draw import Draw


class Game(Protocol):
    """It holds no rules: only what the comments in the game's .proto file prescribe."""

    name: str
    """`Room.game`, and the game's field in GameView, GameAction, GameMove and GameScript."""
    script_type: type[Message]
    """The message that fixes its cards or dice on a development server."""
    usual_seats: int
    """Players at a table of the load tester's, unless it is told otherwise."""
    free_to_leave_on_turn: bool
    """A player who leaves on their own turn does not escape."""

    def apply_action(self, view: pb.GameView, action: pb.GameAction) -> None:
        """Changes the view in place."""

    def history(self, view: pb.GameView) -> Sequence[Message]:
        """All that has happened in the game, oldest first."""

    def as_action(self, entry: Any) -> pb.GameAction:
        """An entry of `history` as an action, complete enough to be described."""

    def late_joiners(self, view: pb.GameView) -> int:
        """How many participants joined after the game began."""

    def first_drawer(self, view: pb.GameView) -> int:
        """The seat that drew or bid first, if the table's next deal depends on it; otherwise 0."""

    def follows_draw(self, result: pb.GameResult, draw: Draw, drawers_before: Sequence[int]) -> bool:
        """Whether every card or die follows from the draw.

        `drawers_before` holds the `first_drawer` of the table's previous deal, from each receipt with one;
        0 if that deal left no view.
        """

    def simple_move(self, table: pb.TableSnapshot, rng: Random) -> pb.GameMove:
        """A legal answer to the viewer's open decision, found without asking for hints."""

    def shows_move(self, entry: Any, seat: int, move: pb.GameMove) -> bool:
        """Whether an entry of `history` is this seat making this move."""
