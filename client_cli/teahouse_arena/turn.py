"""One seat's view of a game, which is all that a player is given, offline and online."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from teahouse_arena.games import notation_of
from teahouse_protocol import pb


class Turn:
    """It does not change as the game goes on."""

    def __init__(
        self, game: str, game_id: str, seat: int, view: pb.GameView, *, asked: bool = True, gone: str = ""
    ) -> None:
        self.game = game
        self.game_id = game_id
        self.seat = seat
        self.view = view
        self.gone = gone
        """In a game that was set up, the cards that were in no hand."""
        self.notation = notation_of(game)
        self._asked = asked
        self._legal: list[str] | None = None

    @classmethod
    def at(cls, table: pb.TableSnapshot) -> "Turn":
        """Your open decision at a server's table."""
        copy = pb.TableSnapshot()
        copy.CopyFrom(table)
        turn = cls(copy.room.game, copy.game.id, copy.your_seat, copy.view)
        turn.table = copy
        return turn

    @property
    def legal(self) -> list[str]:
        """Every legal answer; none unless the seat is to answer."""
        if self._legal is None:
            self._legal = self.notation.legal(self.view, self.seat) if self._asked else []
        return self._legal

    @cached_property
    def state(self) -> dict[str, Any]:
        """What a program reads as JSON."""
        seen = self.notation.seen(self.view, self.seat)
        return {"game": self.game, "phase": seen["phase"], "seat": self.seat, **seen, "legal": self.legal}

    @cached_property
    def table(self) -> pb.TableSnapshot:
        """For `choose(table, hints)`."""
        seats = [int(seat) for seat in self.state["counts"]]
        return pb.TableSnapshot(
            room=pb.Room(game=self.game, seats=len(seats), stake=1),
            your_seat=self.seat,
            seats=[pb.Seat(number=seat, online=True) for seat in seats],
            game=pb.GameInfo(id=self.game_id),
            view=self.view,
            decision=pb.Decision(id=len(self.notation.steps(self.view)) + 1, seats=[self.seat]),
        )


Player = Callable[[Turn], str]
"""Returns one of `turn.legal`."""
