"""A room: the settings that its tables share."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

Seconds = Annotated[float, Meta(ge=0, le=86_400)]
Deadline = Annotated[float, Meta(ge=0.05, le=86_400)]


PRIVATE = "private"
"""The id in every private table's settings."""
PARTY_PREFIX = "party--"
"""Of the ids of the party's tables, each of which has settings of its own."""


def ms(seconds: float) -> int:
    return round(seconds * 1000)


class Stakes(StrEnum):
    """What a game's score moves."""

    NONE = "none"
    POINTS = "points"
    COINS = "coins"


class Durations(Struct, frozen=True, forbid_unknown_fields=True):
    """In seconds."""

    turn: Deadline = 30
    ready: Deadline = 30
    offline: Seconds = 10
    grace: Deadline = 180
    recovery: Seconds = 30
    trustee_pause: Seconds = 1
    bot_pause: Seconds = 1


class Room(Struct, frozen=True, forbid_unknown_fields=True):
    id: Annotated[str, Meta(pattern=r"\A[a-z0-9][a-z0-9-]{0,31}\Z")]
    game: str
    seats: int
    name: str = ""
    stake: Annotated[int, Meta(ge=1, le=1_000_000)] = 1
    stakes: Stakes = Stakes.POINTS
    bots: bool = False
    single_table: bool = False
    late_join: bool = False
    party: bool = False
    """Only an admin begins a game, the trustee moves for anyone absent, and nobody escapes."""
    durations: Durations = Durations()
    clocks: dict[str, Deadline] = {}
    """Overrides of the game's own durations."""
    options: dict[str, Annotated[int, Meta(ge=0, le=1_000_000)]] = {}
    """Overrides of the game's own settings."""
