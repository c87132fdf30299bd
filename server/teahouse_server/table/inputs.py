"""Everything that can change a table. Each input that does is one entry of the journal.

The names of these classes and fields are a stored format: add to them, never rename.
"""

from enum import StrEnum

from msgspec import Struct

from teahouse_protocol import pb
from teahouse_server.table.personal import Name
from teahouse_server.table.room import Room
from teahouse_server.table.state import Hold, Player


class _Input(Struct, tag=True, omit_defaults=True):
    pass


class Sit(_Input):
    player: Player
    untimed: bool = False
    may_return: bool = False
    """To the game in progress, if they have left it."""


class Relieve(_Input):
    """A person takes the seat that a stand-in holds for them."""

    player: Player
    seat: int


class Expect(_Input):
    """The person who left this seat to its stand-in wants it back."""

    seat: int


class FillSeats(_Input):
    """At an empty table: a bot in every seat."""

    stand_ins: list[int]
    """The seats that are held for people."""
    pause_ms: int | None = None


class Deal(_Input):
    """Begins a duplicate deal."""

    number: int
    table: int
    table_digests: list[bytes]
    limit_ms: int
    next_seed: bytes


class Reveal(_Input):
    """Every table has finished the duplicate deal."""


class AddBot(_Input):
    level: int
    pause_ms: int | None = None
    """If shorter than the room's."""


class RemoveBot(_Input):
    seat: int


class Leave(_Input):
    """By the player's own wish; an escape if the game says so."""

    seat: int


class Unseat(_Input):
    """A seat outside the game has been offline, or short of coins, for too long."""

    seat: int


class Ready(_Input):
    seat: int
    entropy: bytes = b""
    seed_hash: bytes = b""
    automatic: bool = False


class Begin(_Input):
    on_command: bool = False
    by_admin: bool = False
    seed_hash: bytes = b""
    unless_played: bool = False
    """Refused if the table's last game counted."""


class Script(_Input):
    script: bytes
    """A serialised GameScript."""


class Mover(StrEnum):
    PLAYER = "player"
    BOT = "bot"
    TRUSTEE = "trustee"
    OFFLINE = "offline"
    TIMEOUT = "timeout"
    ADMIN = "admin"


class Move(_Input):
    seat: int
    decision: int
    move: pb.GameMove | None
    """None skips the seat."""
    by: Mover = Mover.PLAYER


class SetTrustee(_Input):
    seat: int
    on: bool


class Connect(_Input):
    seat: int


class Disconnect(_Input):
    seat: int
    seen_game: str = ""
    """The last whose result the player is known to have seen."""


class ShutOut(_Input):
    """The server could not take callers while this seat was offline."""

    seat: int


class GraceEnds(_Input):
    seat: int


class PutOut(_Input):
    seat: int
    unseat: bool = False
    """Even if it is in the game."""


class SetRewards(_Input):
    on: bool


class SetForNothing(_Input):
    """Between games: whether someone here has gained the day's limit from the others."""

    on: bool


class Amend(_Input):
    """A seated player's account has changed, other than by this table."""

    seat: int
    name: Name = ""
    coins: int = 0
    """Added to what the seat has, like the points."""
    points: int = 0
    account_id: int = 0
    """Given with a name, so that the name can be erased."""


class Rename(_Input):
    """An account has another name, whether or not it still sits here."""

    account_id: int
    name: Name
    in_games: bool = False
    """Also in the game in progress and the last result, which otherwise keep the name that played."""


class AutoPlay(_Input):
    """The trustee moves for everyone, briskly, until the game ends."""

    on: bool


class Reconfigure(_Input):
    """New settings, between games."""

    room: Room


class Stop(_Input):
    """Ends the game early with nobody to blame, as its rules provide."""


class Void(_Input):
    """Ends the game as void, trusting nothing in it."""


class Pause(_Input):
    hold: Hold


class Resume(_Input):
    hold: Hold


class Restart(_Input):
    """The table has been read back from its journal, and every connection to it is gone."""


class AwaitSeat(_Input):
    """On a development server: the game waits for this seat as it would after a restart."""

    seat: int
    wait_ms: int


class EmptyUpdate(_Input):
    """On a development server: changes nothing but the number, which shows a viewer that they missed one."""


class Close(_Input):
    pass


class Abandon(_Input):
    """Closes a table whose journal cannot be trusted. Any game at it is void."""


Input = (
    Sit
    | Relieve
    | Expect
    | FillSeats
    | Deal
    | Reveal
    | AddBot
    | RemoveBot
    | Leave
    | Unseat
    | Ready
    | Begin
    | Script
    | Move
    | SetTrustee
    | Connect
    | Disconnect
    | ShutOut
    | GraceEnds
    | PutOut
    | SetRewards
    | SetForNothing
    | Amend
    | Rename
    | AutoPlay
    | Reconfigure
    | Stop
    | Void
    | Pause
    | Resume
    | Restart
    | AwaitSeat
    | EmptyUpdate
    | Close
    | Abandon
)
