"""One tournament as it stands: its entrants, how far it has got, and its deals."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from msgspec import Struct

from teahouse_protocol import pb
from teahouse_server.tournaments.matchpoints import BOT
from teahouse_server.tournaments.pairing import Seating
from teahouse_server.tournaments.standings import Line, Scoreboard

ENTERED = pb.Tournament.STATUS_ENTERED


class Phase(StrEnum):
    WAITING = "waiting"
    BREAK = "break"
    PLAYING = "playing"
    FINISHED = "finished"


class Progress(Struct, omit_defaults=True):
    """A stored format."""

    expires_at: int
    """It ends then, if it has not, so that one that is forgotten frees its place."""
    phase: Phase = Phase.WAITING
    paused: bool = False
    round: int = 0
    seating: Seating = []
    table_ids: list[int] = []
    """Of the round's tables, in the order of `seating`."""
    struck: set[int] = set()
    """The tables at which the organiser has made the present deal void."""


@dataclass(slots=True)
class Entrant:
    name: str
    declared_bot: bool
    status: pb.Tournament.Status.ValueType = ENTERED
    barred: bool = False
    """When it was read, the account was deleted or banned, which decided the status."""


@dataclass(slots=True, eq=False)
class Tournament:
    id: int
    code: str
    setup: pb.Tournament.Setup
    organiser_id: int
    organiser: str
    for_tests: bool
    progress: Progress
    seed: bytes | None
    """Of the next deal to begin."""
    entrants: dict[int, Entrant]
    scoreboard: Scoreboard

    @property
    def is_over(self) -> bool:
        return self.progress.phase is Phase.FINISHED

    @property
    def deal(self) -> int:
        """The one being played, or else the last."""
        return len(self.scoreboard.deals) + (self.progress.phase is Phase.PLAYING)

    @property
    def round_is_over(self) -> bool:
        return len(self.scoreboard.deals) == self.progress.round * self.setup.deals

    @property
    def entered(self) -> list[int]:
        return [account_id for account_id, each in self.entrants.items() if each.status == ENTERED]

    def standings(self) -> list[Line]:
        return self.scoreboard.standings(
            {account_id: each.status == ENTERED for account_id, each in sorted(self.entrants.items())},
            final=self.is_over,
        )

    def places(self) -> Iterator[tuple[int, int, int]]:
        """Each account that has a seat in this round, with its table and direction."""
        for table, accounts in enumerate(self.progress.seating, 1):
            for direction, account_id in enumerate(accounts, 1):
                if account_id != BOT:
                    yield account_id, table, direction
