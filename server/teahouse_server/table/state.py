"""What a table is between games. Saved whole, it is the journal's header, so its names are a stored format.

Times are whole milliseconds of table time, which is monotonic and leaves out the server's downtime.
"""

from enum import StrEnum

from msgspec import Struct, field

from teahouse_server.table.personal import Name, StoredResult
from teahouse_server.table.room import Room


class Stopwatch(Struct):
    """A clock that can stand still while table time goes on."""

    lag: int = 0
    stopped_at: int | None = None

    def read(self, now: int) -> int:
        return (now if self.stopped_at is None else self.stopped_at) - self.lag

    def when(self, reading: int) -> int:
        """The table time at which a running stopwatch shows this."""
        return reading + self.lag

    def run(self, running: bool, now: int) -> None:
        if self.stopped_at is None:
            if not running:
                self.stopped_at = now
        elif running:
            self.lag += now - self.stopped_at
            self.stopped_at = None


class Hold(StrEnum):
    """A reason for every clock to stand still."""

    STORAGE = "storage"
    ADMIN = "admin"
    RECOVERY = "recovery"


class Visibility(StrEnum):
    """Whom a table is for. Only public games count towards profiles and leaderboards."""

    PUBLIC = "public"
    PRIVATE = "private"
    TEST = "test"
    TOURNAMENT = "tournament"


class Player(Struct, frozen=True):
    account_id: int
    """0 for a bot."""
    name: Name
    points: int = 0
    coins: int = 0
    admin: bool = False
    declared_bot: bool = False


class RunningScore(Struct, frozen=True):
    account_id: int
    """0 for a bot."""
    name: Name
    score: int = 0
    games: int = 0


class Seat(Struct, omit_defaults=True):
    """Its connection and its controller are separate facts. The third, being out, is the game's."""

    number: int
    player: Player
    idle_since: int
    """On the absence clock: when the player sat down, first had company, or the last game ended."""
    bot: int = 0
    pause_ms: int | None = None
    untimed: bool = False
    stand_in: bool = False
    """This bot holds the seat for a person."""
    left: bool = False
    """That person has sat here, and given the seat up."""

    offline_since: int | None = None
    """On the absence clock."""
    blameless: bool = False
    """This spell offline is not the player's doing, and so never an escape."""
    awaited: bool = False
    """A recovered game is waiting for the player."""
    excused: bool = False
    """The grace period ended without an escape, and the game kept the seat in play."""

    trustee: bool = False
    timeouts: int = 0

    ready: bool = False
    entropy: bytes = b""
    unconfirmed_game: str = ""
    """A game whose result was sent to the player, who has shown no sign of life since."""

    @property
    def online(self) -> bool:
        return self.offline_since is None


class TableState(Struct):
    id: int
    room: Room
    rules_version: int
    seed: bytes
    """Of the game in progress, or else the next."""
    visibility: Visibility = field(default=Visibility.PUBLIC, name="audience")
    code: str = ""
    """What opens a private table."""
    seq: int = 0
    now: int = 0
    games_begun: int = 0
    memo: int = 0
    rewards: bool = False
    script: bytes = b""
    """A serialised GameScript for the next game."""
    seats: dict[int, Seat] = field(default_factory=dict)
    """By number, in the order of sitting down."""
    holds: set[Hold] = field(default_factory=set)
    recovery_ends: int = 0
    turn_clock: Stopwatch = field(default_factory=Stopwatch)
    """Stands still during a hold, and while every person in the game is offline."""
    absence_clock: Stopwatch = field(default_factory=Stopwatch)
    """Stands still during a hold."""
    last_result: StoredResult = b""
    """A serialised GameResult: a fraction of the memory of a parsed one."""
    closed: bool = False
    kept_until: int = 0
    """On the absence clock. Until then a private table stays open with nobody at it."""
    running_scores: tuple[RunningScore, ...] = ()
    """Kept at a private table only."""
    for_nothing: bool = False
    """The game in progress, or else the next, moves no points or coins between its players."""
