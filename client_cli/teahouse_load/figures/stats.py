"""What a run, or one stage of it, has counted. Each process keeps its own, and they add up."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, fields
from enum import StrEnum, auto

from teahouse_client.printable import sanitised
from teahouse_load.figures.histogram import Histogram


class ErrorKind(StrEnum):
    """The values are the keys of the report's `errors_by_kind`."""

    GAP = auto()
    LOST_MOVE = auto()
    REWOUND = auto()
    UNBALANCED = auto()
    VOID_GAME = auto()
    TOURNAMENT = auto()
    UNEARNED_ESCAPE = auto()
    REFUSED = auto()
    LIMIT = auto()
    CLOSED = auto()
    STALLED = auto()
    SCRIPT = auto()
    DRIVER = auto()


class Timing(StrEnum):
    """The waits that are timed apart from moves. The values are the keys of the report's `timings`."""

    CONNECT = auto()
    LOGIN = auto()
    SIT = auto()
    RESUME = auto()
    WATCH = auto()
    CHAT = auto()
    LOBBY = auto()


SETUP_ERRORS = frozenset({ErrorKind.LIMIT, ErrorKind.SCRIPT, ErrorKind.DRIVER})
"""What is measured after one of these means nothing."""


@dataclass(slots=True)
class Stats:
    tables: int = 0
    """That got a game going in time; the most at once."""
    tables_left_behind: int = 0
    online: int = 0
    moves: int = 0
    """Acknowledged while measuring."""
    all_moves: int = 0
    held_back_moves: int = 0
    """Never made, because the server kept their table waiting. They count in `latency`, and in no rate."""
    games: int = 0
    drops: int = 0
    resumes: int = 0
    escapes: int = 0
    timeouts: int = 0
    spectator_updates: int = 0
    cpu_s: float = 0
    latency: Histogram = field(default_factory=Histogram)
    dropped_latency: Histogram = field(default_factory=Histogram)
    """Of the moves that waited for a connection which the driver cut on purpose."""
    lag: Histogram = field(default_factory=Histogram)
    """How late the driver's own timers ran."""
    timings: defaultdict[Timing, Histogram] = field(default_factory=lambda: defaultdict(Histogram))
    errors: Counter[ErrorKind] = field(default_factory=Counter)
    examples: dict[ErrorKind, str] = field(default_factory=dict)
    """The first of each kind."""
    longest_stall_s: float = 0
    """Of any one table, that reached into the measured time."""
    measured_s: float = 0
    cpu_share: float = 0
    """Of one core, while measuring, in the busiest process."""

    @property
    def moves_per_s(self) -> float:
        return self.moves / self.measured_s if self.measured_s else 0

    @property
    def any_move_timed(self) -> bool:
        return bool(self.latency or self.dropped_latency)

    @property
    def longest_wait_ms(self) -> float | None:
        return max(self.latency.percentile_ms(100) or 0, round(self.longest_stall_s * 1000, 3)) or None

    def add_error(self, kind: ErrorKind, what: str, count: int = 1) -> None:
        self.errors[kind] += count
        self.examples.setdefault(kind, sanitised(what))

    def add(self, other: "Stats") -> None:
        for name in (each.name for each in fields(self)):
            ours, theirs = getattr(self, name), getattr(other, name)
            if name in ("measured_s", "cpu_share", "longest_stall_s"):
                setattr(self, name, max(ours, theirs))
            elif name == "timings":
                for timing, histogram in theirs.items():
                    ours[timing].add(histogram)
            elif isinstance(ours, Histogram):
                ours.add(theirs)
            elif isinstance(ours, dict):
                ours.update(theirs)  # a Counter adds
            else:
                setattr(self, name, ours + theirs)
