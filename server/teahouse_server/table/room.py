"""A room: the settings that its tables share."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

Seconds = Annotated[float, Meta(ge=0, le=86_400)]
Deadline = Annotated[float, Meta(ge=0.05, le=86_400)]


PRIVATE = "private"
"""The id in every private table's settings."""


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


class Policies(Struct, frozen=True, omit_defaults=True):
    """What a table does otherwise when somebody organises it."""

    begun_by_admin: bool = False
    """No player may begin a game."""
    no_escapes: bool = False
    """Leaving is free, no timeout is counted, and nobody is blamed for staying away."""
    absent_play_on: bool = False
    """A seat stays in the game after its grace period."""
    trustee_for_absent: bool = False
    """The trustee moves for a seat that is offline or too slow."""
    auto_play_allowed: bool = False
    """An admin may have the trustee move for everyone."""
    seats_assigned: bool = False
    """Nobody chooses to sit here, and the settings are the organiser's, not a listed room's."""
    duplicate: bool = False
    """Other tables play the same cards, as `duplicate.py` describes. Not even an admin may look on."""
    event_code: str = ""
    """Told to those who sit here, so that they can follow the event."""


class Room(Struct, frozen=True):
    id: Annotated[str, Meta(pattern=r"\A[a-z0-9][a-z0-9-]{0,31}\Z")]
    game: str
    seats: int
    name: str = ""
    stake: Annotated[int, Meta(ge=1, le=1_000_000)] = 1
    stakes: Stakes = Stakes.POINTS
    bots: bool = False
    single_table: bool = False
    late_join: bool = False
    policies: Policies = Policies()
    durations: Durations = Durations()
    clocks: dict[str, Deadline] = {}
    """Overrides of the game's own durations."""
    options: dict[str, Annotated[int, Meta(ge=0, le=1_000_000)]] = {}
    """Overrides of the game's own settings."""
