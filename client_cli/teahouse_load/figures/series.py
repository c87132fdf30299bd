"""A run's figures over time: a row a second, or wider rows once there would be too many."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from teahouse_load.figures.histogram import Histogram
from teahouse_load.plan import Phase

MOST_ROWS = 1000
PERCENTILES = {"p50_ms": 50, "p90_ms": 90, "p99_ms": 99, "max_ms": 100}
COLUMNS = (
    *("t_s", "seconds", "phase", "stage", "moves_per_s"),
    *PERCENTILES,
    *("players", "resumes", "errors", "closing"),
)

_SLIVER_S = 0.25
_KEPT_BITS = 8  # within 1%, as every row keeps its histogram


class Slot(NamedTuple):
    """Seconds are counted from the start of each phase, so that no row mixes two."""

    stage: int
    phase: Phase
    number: int


@dataclass(slots=True)
class Interval:
    start_s: float = 0
    end_s: float = 0
    moves: int = 0
    resumes: int = 0
    errors: int = 0
    closing: bool = False
    """Some tables were playing flat out, to finish."""
    players: dict[int, int] = field(default_factory=dict)
    """By driver process: the fewest online at the end of any second."""
    latency: Histogram = field(default_factory=lambda: Histogram(_KEPT_BITS))
    longest_s: float = 0

    def add_latency(self, seconds: float, count: int = 1) -> None:
        self.latency.add_sample(seconds, count)
        self.longest_s = max(self.longest_s, seconds)

    def add(self, other: "Interval") -> None:
        self.start_s, self.end_s = min(self.start_s, other.start_s), max(self.end_s, other.end_s)
        self.moves += other.moves
        self.resumes += other.resumes
        self.errors += other.errors
        self.closing |= other.closing
        for share, online in other.players.items():
            self.players[share] = min(online, self.players.get(share, online))
        self.latency.add(other.latency)
        self.longest_s = max(self.longest_s, other.longest_s)

    def percentile_ms(self, percent: float) -> float | None:
        value = self.latency.percentile_ms(percent)
        return value and min(value, round(self.longest_s * 1000, 3))


class Series:
    def __init__(self) -> None:
        self.interval_s = 1
        self._intervals: dict[Slot, Interval] = {}

    def add(self, second: Slot, interval: Interval) -> None:
        self._put(second._replace(number=second.number // self.interval_s), interval)
        while len(self._intervals) > MOST_ROWS:
            narrow, self._intervals = self._intervals, {}
            self.interval_s *= 2
            for slot, each in narrow.items():
                self._put(slot._replace(number=slot.number // 2), each)

    def rows(self, stages: int) -> list[dict[str, Any]]:
        """`stages` were begun. The wait for another, which never came, belongs to the wind-down."""
        rows, start_s = [], 0.0
        for slot, interval in self._without_slivers():
            if (end_s := round(interval.end_s, 2)) <= start_s:
                end_s = round(start_s + 0.01, 2)  # the processes' clocks differ a little
            phase = slot.phase if slot.stage <= stages else Phase.WIND_DOWN
            rows.append(
                {
                    "t_s": end_s,
                    "seconds": round(end_s - start_s, 2),
                    "phase": phase.label,
                    "stage": min(slot.stage, stages),
                    "moves_per_s": round(interval.moves / (end_s - start_s), 1),
                    **{name: interval.percentile_ms(percent) for name, percent in PERCENTILES.items()},
                    "players": sum(interval.players.values()),
                    "resumes": interval.resumes,
                    "errors": interval.errors,
                    "closing": interval.closing,
                }
            )
            start_s = end_s
        return rows

    def _without_slivers(self) -> list[tuple[Slot, Interval]]:
        """The last moment of a phase joins the row before it, as its rate would be mere chance."""
        found: list[tuple[Slot, Interval]] = []
        for slot, interval in sorted(self._intervals.items(), key=lambda each: each[0]):
            if found and found[-1][0][:2] == slot[:2] and interval.end_s - interval.start_s < _SLIVER_S:
                slot, earlier = found.pop()
                (both := deepcopy(earlier)).add(interval)
                if self.interval_s == 1:
                    both.players = interval.players
                found.append((slot, both))
            else:
                found.append((slot, interval))
        return found

    def _put(self, slot: Slot, interval: Interval) -> None:
        if (present := self._intervals.setdefault(slot, interval)) is not interval:
            present.add(interval)
