"""The effects of one input: what to store, and what to tell each viewer once it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec import Struct

from teahouse_protocol import pb
from teahouse_server.table.game_api import NOBODY
from teahouse_server.table.state import Visibility


@dataclass(frozen=True, slots=True)
class Settlement:
    """A finished game, as storage needs it."""

    game: str
    audience: Visibility
    result: pb.GameResult
    tallies: Mapping[int, Mapping[str, int]]
    """By account."""
    absent: frozenset[int]
    """The accounts that must be told at their next login."""


class Step(Struct):
    message: pb.ServerMessage
    """The envelope of the update, which is built in place."""
    update: pb.TableUpdate
    """All that is public."""
    views: dict[int, pb.GameView] | None = None
    """By seat, when each viewer is to get their view afresh."""
    entry: bytes = b""
    header: bytes | None = None
    """Replay may start here."""
    vacated: tuple[int, ...] = ()
    """The accounts that lost their seats."""
    bound: tuple[int, ...] = ()
    """Those of them who left a rewarded game, and may join no other of its kind meanwhile."""
    unbinds: bool = False
    """The game has ended, or stopped being rewarded."""
    missed: tuple[tuple[int, str], ...] = ()
    """Accounts, each with a game whose result may not have reached them after all."""
    escaped_unawares: tuple[int, str] | None = None
    """An absent account, and the game that goes on without it and so has no result to tell yet."""
    settlement: Settlement | None = None

    @classmethod
    def blank(cls) -> "Step":
        message = pb.ServerMessage()
        return cls(message, message.update)

    def message_for(self, viewer: int) -> pb.ServerMessage:
        if self.views is None:
            return self.message
        message = pb.ServerMessage(update=self.update)
        message.update.events.add(view=self.views.get(viewer, self.views[NOBODY]))
        return message
