"""What was played while the player was away, from the history in a snapshot."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.text import Text

from teahouse_client.games import game_of
from teahouse_protocol import pb
from teahouse_terminal.games import display_of
from teahouse_terminal.i18n import Say
from teahouse_terminal.ui.table_panel import names_of

MOST_TOLD = 12


class MissedMoves:
    def __init__(self) -> None:
        self._game_id = ""
        self._seen = 0

    def note(self, table: pb.TableSnapshot) -> None:
        """The log has told everything up to here."""
        self._game_id, self._seen = table.game.id, len(_history(table.view))

    def tell(self, table: pb.TableSnapshot) -> Iterator[Text]:
        """In a game that this run has not seen, a player has missed what followed their own last move."""
        history, seen = _history(table.view), self._seen
        if table.game.id != self._game_id:
            own = (place for place, move in enumerate(history, 1) if move.seat == table.your_seat)
            seen = max(own, default=0) if table.your_seat else len(history)
        self.note(table)
        game, display = game_of(table.view), display_of(table.view)
        if game is None or display is None:
            return
        names = names_of(table)
        if lines := [
            line for move in history[seen:] if (line := display.action(game.as_action(move), names))
        ]:
            yield Text(Say.WHILE_AWAY(), "yellow")
            if len(lines) > MOST_TOLD:
                yield Text(Say.EARLIER_MOVES(count=len(lines) - MOST_TOLD), "dim")
            yield from lines[-MOST_TOLD:]


def _history(view: pb.GameView) -> Sequence[Any]:
    """Every game's entries name a seat."""
    return game.history(view) if (game := game_of(view)) else ()
