"""What was played while the player was away, from the history in a snapshot."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from teahouse_client.i18n import Say
from teahouse_client.terminal.games import display_of
from teahouse_client.terminal.ui.table_panel import names_of
from teahouse_protocol import pb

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
        if (display := display_of(table.view)) is None:
            return
        names = names_of(table)
        if lines := [line for move in history[seen:] if (line := display.action(_action(move), names))]:
            yield Text(Say.WHILE_AWAY(), "yellow")
            if len(lines) > MOST_TOLD:
                yield Text(Say.EARLIER_MOVES(count=len(lines) - MOST_TOLD), "dim")
            yield from lines[-MOST_TOLD:]


def _history(view: pb.GameView) -> Sequence[pb.Doudizhu.Action | pb.Bobing.Deed]:
    return view.doudizhu.history or view.bobing.history


def _action(move: pb.Doudizhu.Action | pb.Bobing.Deed) -> pb.GameAction:
    if isinstance(move, pb.Bobing.Deed):
        return pb.GameAction(bobing=pb.Bobing.Action(deed=move))
    return pb.GameAction(doudizhu=move)
