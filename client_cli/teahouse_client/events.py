"""What a session reports. Its state is already current when one of these is handed out."""

from dataclasses import dataclass

from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Answered:
    """A request got its one reply, which may be an error."""

    request: pb.ClientMessage
    reply: pb.Reply


@dataclass(frozen=True, slots=True)
class Abandoned:
    """A request will never get a reply."""

    request: pb.ClientMessage
    error: ClientError


@dataclass(frozen=True, slots=True)
class LoggedIn:
    """A login succeeded: the first, or one that `resumed` the session after a lost connection."""

    welcome: pb.Welcome
    resumed: bool


@dataclass(frozen=True, slots=True)
class LoginRefused:
    """A login failed. If the cause is `temporary`, it is worth trying again after a wait."""

    refusal: Refusal
    temporary: bool


@dataclass(frozen=True, slots=True)
class Synced:
    """A snapshot replaced the table."""

    table: pb.TableSnapshot


@dataclass(frozen=True, slots=True)
class Updated:
    """An update was applied to the table."""

    table: pb.TableSnapshot
    update: pb.TableUpdate


@dataclass(frozen=True, slots=True)
class UpdateMissed:
    """The numbering had a gap. A snapshot has been asked for."""

    update: pb.TableUpdate


@dataclass(frozen=True, slots=True)
class CatchUpDelayed:
    """The server was too busy to send the table afresh. It will be asked again."""


@dataclass(frozen=True, slots=True)
class GameEnded:
    """A game of this account's ended, while it was online or else `missed`. Reported once per game."""

    result: pb.GameResult
    missed: bool


@dataclass(frozen=True, slots=True)
class Unseated:
    """The seat is gone. The reason is unspecified if that happened while the connection was down."""

    reason: pb.SeatVacated.Reason.ValueType


@dataclass(frozen=True, slots=True)
class WatchEnded:
    """You watch no more: you left, or the table has `closed`."""

    closed: bool


@dataclass(frozen=True, slots=True)
class Chatted:
    """Someone at your table, you included, has said something."""

    chat: pb.Chat


@dataclass(frozen=True, slots=True)
class PartyChanged:
    """The party that you follow, as it now stands."""

    party: pb.Party


@dataclass(frozen=True, slots=True)
class TournamentChanged:
    """The tournament that you follow, as it now stands."""

    tournament: pb.Tournament


@dataclass(frozen=True, slots=True)
class Announced:
    """An admin has told everyone who is online something."""

    announcement: pb.Announcement


@dataclass(frozen=True, slots=True)
class Restricted:
    """An admin has banned you, and the session is about to end; or muted you, or lifted the mute."""

    restricted: pb.Restricted


@dataclass(frozen=True, slots=True)
class AccountChanged:
    """An admin has changed your points or coins."""

    account: pb.Account


@dataclass(frozen=True, slots=True)
class StatusChanged:
    """The state of the server as a whole changed."""

    status: pb.ServerStatus


@dataclass(frozen=True, slots=True)
class Disconnected:
    """The connection is down, and the session can resume on a new one."""

    code: int | None


@dataclass(frozen=True, slots=True)
class Redirected:
    """The seat or table is on the server at `url`. The session moves to a connection there."""

    url: str


@dataclass(frozen=True, slots=True)
class Ended:
    """The session is over: do not reconnect."""

    error: ClientError


Event = (
    Answered
    | Abandoned
    | LoggedIn
    | LoginRefused
    | Synced
    | Updated
    | UpdateMissed
    | CatchUpDelayed
    | GameEnded
    | Unseated
    | WatchEnded
    | Chatted
    | Announced
    | PartyChanged
    | TournamentChanged
    | Restricted
    | AccountChanged
    | StatusChanged
    | Disconnected
    | Redirected
    | Ended
)
