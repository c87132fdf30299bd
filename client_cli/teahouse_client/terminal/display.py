"""What the terminal needs from each game."""

from collections.abc import Callable
from typing import Protocol

from rich.text import Text

from teahouse_protocol import pb

Names = Callable[[int], str]
"""The name to show for a seat's number."""


class GameDisplay(Protocol):
    def help(self) -> str:
        """How to type this game's moves."""

    def stage(self, view: pb.GameView, names: Names) -> str:
        """Where the game has got to. It is logged whenever it changes, unless it is empty."""

    def action(self, action: pb.GameAction, names: Names) -> Text:
        """One line for the log."""

    def seat_note(self, view: pb.GameView, seat: int) -> Text:
        """A seat's part in the game, to stand beside its name."""

    def board(self, view: pb.GameView, own_seat: int, names: Names) -> list[Text]:
        """What must always be in sight: at most 6 lines of 80 columns."""

    def question(self, view: pb.GameView) -> str:
        """What the open decision asks of this player."""

    def reveal(self, view: pb.GameView, seat: int) -> Text:
        """What a seat was left with at the end."""

    def read_move(self, text: str, view: pb.GameView) -> pb.GameMove | None:
        """The move that was typed, legal or not; None if the text is no move."""

    def write_move(self, move: pb.GameMove) -> str:
        """The move as it would be typed."""
