"""What the command and its driver processes say to each other."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from teahouse_load.figures.series import Interval, Slot
from teahouse_load.figures.stalls import Stall
from teahouse_load.figures.stats import Stats
from teahouse_load.plan import Phase


@dataclass(frozen=True, slots=True)
class Ramp:
    """Begins a stage: open or close tables until the run has so many, each with a game."""

    tables: int


@dataclass(frozen=True, slots=True)
class Measure:
    seconds: float
    last: bool
    """The wind-down follows at once."""


class StopRequest(Enum):
    WIND_DOWN = auto()
    DISCONNECT = auto()


@dataclass(frozen=True, slots=True)
class Progress:
    phase: Phase = Phase.RAMP_UP
    orders_done: int = 0
    total: Stats = field(default_factory=Stats)
    stage_number: int = 0
    stage: Stats = field(default_factory=Stats)
    intervals: Sequence[tuple[Slot, Interval]] = ()
    """Since the last progress, as are the stalls."""
    stalls: Sequence[Stall] = ()
