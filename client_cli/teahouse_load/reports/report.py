"""What a run found: its verdict, and the JSON object from which every form of the report is made."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum, auto
from pathlib import Path
from typing import Any

from teahouse_client.printable import sanitised
from teahouse_load.arguments import Rate, Stage
from teahouse_load.figures.histogram import Histogram
from teahouse_load.figures.series import Series
from teahouse_load.figures.stalls import SHORTEST_STALL_S, Stall
from teahouse_load.figures.stats import SETUP_ERRORS, ErrorKind, Stats, Timing
from teahouse_load.plan import Phase, Plan, tables_text
from teahouse_load.reports.verdict import StageResult, driver_kept_pace
from teahouse_load.search import Search

Figures = Mapping[str, Any]

PERCENTILES = {"p50": 50, "p90": 90, "p99": 99, "p999": 99.9, "max": 100}

_ROUNDING_S = 0.01  # of the series' times


class Failed(StrEnum):
    """The values of the report's `failed`."""

    SETUP = auto()
    SERVER = auto()
    INTERRUPTED = auto()
    """Nothing went wrong, but the run was stopped too early to have passed."""


@dataclass(slots=True)
class Report:
    plan: Plan
    stats: Stats = field(default_factory=Stats)
    stages: list[StageResult] = field(default_factory=list)
    series: Series = field(default_factory=Series)
    stalls: list[Stall] = field(default_factory=list)
    settings: Mapping[str, Any] = field(default_factory=dict)
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    server_version: str | None = None
    setup_failures: list[str] = field(default_factory=list)
    interrupted: bool = False
    tournament: Figures | None = None

    @property
    def search(self) -> Search | None:
        return Search(self.plan.tables, self.stages) if self.plan.search else None

    @property
    def failures(self) -> list[str]:
        if faults := self._faults:
            return faults
        return [f"the run ended before {left}"] if (left := self._left_undone) else []

    @property
    def _left_undone(self) -> str | None:
        timed = sum(stage.stats.any_move_timed for stage in self.stages)
        if not timed:
            return "it timed a move"
        if search := self.search:
            return None if search.limited_by else "the search had its answer"
        if timed < len(self.plan.stages):
            return f"it measured stage {timed + 1} of {len(self.plan.stages)}"
        if self.settings.get("tournament") and not self.tournament:
            return "the tournament could be checked"
        return None

    @property
    def _faults(self) -> list[str]:
        found = [*self.setup_failures]
        found += (
            f"{kind} ({count}): {self.stats.examples[kind]}" for kind, count in self.stats.errors.items()
        )
        if search := self.search:
            if search.limited_by and not search.highest_tables:
                found.append(f"the search found no load that holds: {'; '.join(self.stages[-1].misses)}")
        else:
            for number, stage in enumerate(self.stages, 1):
                where = f"stage {number} ({tables_text(stage.tables)}): " if len(self.plan.stages) > 1 else ""
                found += (where + miss for miss in stage.misses)
        return [self.without_passwords(line) for line in found]

    @property
    def failed(self) -> Failed | None:
        if self.setup_failures or SETUP_ERRORS & self.stats.errors.keys():
            return Failed.SETUP
        if not self.failures:
            return None
        return Failed.INTERRUPTED if self.interrupted and not self._faults else Failed.SERVER

    @property
    def warnings(self) -> list[str]:
        stats, found = self.stats, []
        if self.stalls:
            found.append(self._stall_warning())
        if not driver_kept_pace(stats):
            found.append(
                f"the driver could not keep pace (timers {stats.lag.percentile_ms(99) or 0:.1f} ms late at "
                f"p99, {stats.cpu_share:.0%} of a core), so the figures include its own delays; "
                "use more --processes, or a machine with idle cores"
            )
        if stats.tables_left_behind:
            found.append(
                f"the run left {tables_text(stats.tables_left_behind)} mid-game, for the server to close "
                "when its grace period ends; a longer --wind-down finishes more"
            )
        found += (
            f"too few tables for --mix to give {kind.game} one; raise their number or its weight"
            for kind in self.plan.kinds
            if not self.plan.tables_of(kind)
        )
        if self.interrupted:
            found.append("the run was interrupted")
        return found

    def figures(self) -> Figures:
        plan, stats, search = self.plan, self.stats, self.search
        only = plan.kinds[0] if len(plan.kinds) == 1 else None
        return {
            "ok": not self.failures,
            "failed": self.failed,
            "started_at": self.started_at.isoformat(timespec="seconds"),
            "servers": self._plain(plan.servers),
            "server_version": self.server_version,
            "game": only and only.game,
            "seats": only and only.seats,
            "mix": [{"game": kind.game, "seats": kind.seats, "weight": kind.weight} for kind in plan.kinds],
            "tables_asked": plan.tables,
            "tables": stats.tables,
            **_measurements(stats, plan.target_moves_per_s(self._mean_tables())),
            "all_moves": stats.all_moves,
            "games": stats.games,
            "drops": stats.drops,
            "resumes": stats.resumes,
            "escapes": stats.escapes,
            "timeouts": stats.timeouts,
            "spectator_updates": stats.spectator_updates,
            "lost_moves": stats.errors[ErrorKind.LOST_MOVE],
            "errors_by_kind": dict(stats.errors),
            "dropped_moves": len(stats.dropped_latency),
            "dropped_p99_ms": stats.dropped_latency.percentile_ms(99),
            "driver_lag_p99_ms": stats.lag.percentile_ms(99),
            "driver_cpu_share": round(stats.cpu_share, 2),
            "driver_cpu_s": round(stats.cpu_s, 2),
            "tables_left_behind": stats.tables_left_behind,
            "interrupted": self.interrupted,
            "failures": self.failures,
            "warnings": self.warnings,
            "stalls": self._stalls(),
            "timings": {
                name: {"count": len(stats.timings[name]), **_percentiles(stats.timings[name])}
                for name in Timing
            },
            "stages": [
                {
                    "tables": stage.tables,
                    **_measurements(stage.stats, plan.target_moves_per_s(stage.tables)),
                    "ok": stage.ok,
                    "misses": stage.misses,
                    "cut_short": stage.cut_short,
                }
                for stage in self.stages
            ],
            "search": search
            and {
                "highest_tables": search.highest_tables,
                "stage": search.stage,
                "limited_by": search.limited_by,
                "summary": search.summary,
            },
            "tournament": self.tournament,
            "settings": {
                "server" if name == "servers" else name.replace("_", "-"): self._plain(value)
                for name, value in self.settings.items()
            },
            "series_interval_s": self.series.interval_s,
            "series": self.series.rows(len(self.stages)),
        }

    def _mean_tables(self) -> float:
        if not (seconds := sum(stage.stats.measured_s for stage in self.stages)):
            return self.plan.tables
        return sum(stage.tables * stage.stats.measured_s for stage in self.stages) / seconds

    def _stalls(self) -> list[Figures]:
        rows = [row for row in self.series.rows(len(self.stages)) if row["phase"] == Phase.MEASURING.label]
        all_measured = bool(self.settings.get("tournament"))  # which has no phases
        spans = [(row["t_s"] - row["seconds"], row["t_s"]) for row in rows]
        return [
            {
                "at_s": round(stall.start_s, 2),
                "seconds": round(stall.seconds, 2),
                "measured": all_measured
                or any(stall.start_s < end_s and start_s < stall.end_s for start_s, end_s in spans),
                "unfinished": bool(spans) and stall.start_s < spans[-1][1] <= stall.end_s + _ROUNDING_S,
            }
            for stall in self.stalls
        ]

    def _stall_warning(self) -> str:
        stalls = self._stalls()
        longest = max(stalls, key=lambda stall: stall["seconds"])
        often = f"{len(stalls)} times, the longest " if len(stalls) > 1 else ""
        text = f"the server stalled {often}for {longest['seconds']:.1f} s, "
        text += f"{longest['at_s']:.1f} s into the run"
        if not longest["measured"]:
            text += "; that was outside the measured time"
        if not any(stall["measured"] for stall in stalls):
            return f"{text}, and a longer --ramp-up may avoid it"
        if any(stall["unfinished"] for stall in stalls):
            text += "; it was stalled when measuring ended"
        if (lag_s := (self.stats.lag.percentile_ms(100) or 0) / 1000) > SHORTEST_STALL_S / 2:
            text += f"; the driver itself was held up for {lag_s:.1f} s, which may be the cause"
        if self.plan.thresholds.max_wait_ms is None:
            text += "; set --max-wait-ms to fail on a stall"
        return text

    def _plain(self, value: object) -> object:
        """A flag's value, fit for JSON."""
        match value:
            case Stage(tables, seconds):
                return f"{tables}:{seconds:.10g}"
            case str() | Path() | Rate():
                return self.without_passwords(str(value))
            case list() | tuple():
                return [self._plain(each) for each in value]
        return value

    def without_passwords(self, text: str) -> str:
        for address in self.settings.get("servers", ()):
            if password := re.search(r":(?!//)(.+)@", address):
                for written in (password[1], repr(password[1])[1:-1]):
                    text = text.replace(f":{written}@", ":***@")
        return sanitised(text)


def _percentiles(histogram: Histogram) -> Figures:
    return {f"{name}_ms": histogram.percentile_ms(percent) for name, percent in PERCENTILES.items()}


def _measurements(stats: Stats, target_moves_per_s: float | None) -> Figures:
    """What the run and each of its stages have alike."""
    return {
        "seconds": round(stats.measured_s, 2),
        "moves": stats.moves,
        "moves_per_s": round(stats.moves_per_s, 1),
        "target_moves_per_s": target_moves_per_s and round(target_moves_per_s, 1),
        "timed_moves": len(stats.latency),
        "held_back_moves": stats.held_back_moves,
        **_percentiles(stats.latency),
        "longest_wait_ms": stats.longest_wait_ms,
        "errors": stats.errors.total(),
        "driver_kept_pace": driver_kept_pace(stats),
    }
