"""The options of `teahouse play`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PlayOptions:
    """What the command line asked for."""

    game: str | None = None
    room: str | None = None
    seats: int | None = None
    games: int | None = None
    local: bool = False
    bots: bool = False
    fast: bool = False
    easy: bool = False
    expert: bool = False
    auto: bool = False
    clock: bool = False
    autopass: bool = False
    bell: bool = True
    no_seat: bool = False
    private: bool = False
    code: str | None = None
    table: str = ""
    """A table of the party, by its name or number."""
    door_code: str = ""
    tournament: str = ""
    """Its code or link."""
    watch: str | None = None
    """What to watch; empty for any game."""


INTERRUPTED = 130
