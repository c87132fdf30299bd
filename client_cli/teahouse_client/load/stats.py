"""What a run has counted. Each process keeps one, and they add up."""

from collections import Counter
from dataclasses import dataclass, field, fields
from enum import StrEnum, auto

from teahouse_client.i18n import sanitised
from teahouse_client.load.histogram import Histogram


class ErrorKind(StrEnum):
    """The values are the keys of the report's `errors_by_kind`."""

    GAP = auto()
    LOST_MOVE = auto()
    REWOUND = auto()
    UNBALANCED = auto()
    VOID_GAME = auto()
    UNEARNED_ESCAPE = auto()
    REFUSED = auto()
    LIMIT = auto()
    CLOSED = auto()
    STALLED = auto()
    SCRIPT = auto()
    DRIVER = auto()


@dataclass(slots=True)
class Stats:
    tables: int = 0
    """That got a game going in time."""
    tables_left_behind: int = 0
    online: int = 0
    moves: int = 0
    """Acknowledged while measuring."""
    all_moves: int = 0
    games: int = 0
    drops: int = 0
    resumes: int = 0
    escapes: int = 0
    timeouts: int = 0
    cpu_s: float = 0
    latency: Histogram = field(default_factory=Histogram)
    dropped_latency: Histogram = field(default_factory=Histogram)
    """Of the moves that waited for a connection which the driver cut on purpose."""
    lag: Histogram = field(default_factory=Histogram)
    """How late the driver's own timers ran."""
    errors: Counter[ErrorKind] = field(default_factory=Counter)
    examples: dict[ErrorKind, str] = field(default_factory=dict)
    """The first of each kind."""
    measured_s: float = 0
    cpu_share: float = 0
    """Of one core, while measuring, in the busiest process."""

    def add_error(self, kind: ErrorKind, what: str, count: int = 1) -> None:
        self.errors[kind] += count
        self.examples.setdefault(kind, sanitised(what))

    def add(self, other: "Stats") -> None:
        for name in (each.name for each in fields(self)):
            ours, theirs = getattr(self, name), getattr(other, name)
            if name in ("measured_s", "cpu_share"):
                setattr(self, name, max(ours, theirs))
            elif isinstance(ours, Histogram):
                ours.add(theirs)
            elif isinstance(ours, dict):
                ours.update(theirs)  # a Counter adds
            else:
                setattr(self, name, ours + theirs)
