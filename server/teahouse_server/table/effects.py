"""The effects of one input: what to store, and what to tell each viewer once it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec import Struct

from teahouse_protocol import pb
from teahouse_server.table.game_api import NOBODY
from teahouse_server.table.state import Visibility


@dataclass(frozen=True, slots=True)
class SeatTaken:
    account_id: int
    seat: int


@dataclass(frozen=True, slots=True)
class SeatReleased:
    account_id: int


@dataclass(frozen=True, slots=True)
class LockOut:
    """The account left a rewarded game, and may join no other game of its kind until that ends."""

    account_id: int
    game: str


@dataclass(frozen=True, slots=True)
class EndLockOuts:
    """The game has ended, or stopped being rewarded."""


@dataclass(frozen=True, slots=True)
class ResultMissed:
    """The result was sent, but may not have arrived. The account is told at its next login."""

    account_id: int
    game_id: str


@dataclass(frozen=True, slots=True)
class EscapedWhileAway:
    """The game goes on without the account, so there is no result to tell it yet."""

    account_id: int
    game_id: str
    cause: pb.EscapeCause.ValueType


@dataclass(frozen=True, slots=True)
class Settlement:
    """A finished game, as storage needs it."""

    game: str
    visibility: Visibility
    result: pb.GameResult
    tallies: Mapping[int, Mapping[str, int]]
    """By account."""
    absent: frozenset[int]
    """The accounts that must be told at their next login."""
    walkover: bool = False

    @property
    def is_public(self) -> bool:
        """And not void."""
        return self.visibility is Visibility.PUBLIC and self.result.ending != pb.ENDING_VOID


@dataclass(frozen=True, slots=True)
class ResultHeld:
    """A duplicate deal has been played out here."""


@dataclass(frozen=True, slots=True)
class NewHeader:
    """Replay may start here."""

    seq: int
    header: bytes


@dataclass(frozen=True, slots=True)
class TableClosed:
    pass


Change = (
    SeatTaken
    | SeatReleased
    | LockOut
    | EndLockOuts
    | ResultMissed
    | EscapedWhileAway
    | Settlement
    | ResultHeld
    | NewHeader
    | TableClosed
)
"""Something that must happen outside the table, and commit with its journal entry."""


class Effects(Struct):
    message: pb.ServerMessage
    """The envelope of the update, which is built in place."""
    update: pb.TableUpdate
    """All that is public."""
    changes: list[Change]
    """In order. An ordinary move has none."""
    views: dict[int, pb.GameView] | None = None
    """By seat, when each viewer is to get their view afresh."""
    entry: bytes = b""
    """For the journal."""

    @classmethod
    def empty(cls) -> "Effects":
        message = pb.ServerMessage()
        return cls(message, message.update, [])

    @property
    def ends_game(self) -> bool:
        return any(isinstance(change, Settlement) for change in self.changes)

    def message_for(self, viewer: int) -> pb.ServerMessage:
        if self.views is None:
            return self.message
        message = pb.ServerMessage(update=self.update)
        message.update.events.add(view=self.views.get(viewer, self.views[NOBODY]))
        return message
