"""What the server has done since it started. Plain numbers, since some are counted on every move."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field

BOUNDS_S = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0)


@dataclass(slots=True)
class Timings:
    counts: list[int] = field(default_factory=lambda: [0] * (len(BOUNDS_S) + 1))
    """One for each bound, and one for all beyond."""
    total_s: float = 0

    def add(self, seconds: float) -> None:
        self.counts[bisect_left(BOUNDS_S, seconds)] += 1
        self.total_s += seconds


@dataclass(slots=True)
class Counters:
    moves: int = 0
    games: int = 0
    escapes: int = 0
    resumes: int = 0
    faults: int = 0
    """Exceptions in games, tables and requests."""
    refusals: Counter[int] = field(default_factory=Counter)
    """By error code."""
    closes: Counter[int] = field(default_factory=Counter)
    """By close code."""
    move_latency: Timings = field(default_factory=Timings)
    commit_time: Timings = field(default_factory=Timings)
    reactor_lag: Timings = field(default_factory=Timings)
