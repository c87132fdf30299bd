"""What a run found, as JSON and as text."""

import json
from dataclasses import dataclass

from teahouse_client.load.histogram import Histogram
from teahouse_client.load.plan import Plan, Stage
from teahouse_client.load.stats import ErrorKind, Stats

MOST_LAG_MS = 25  # at the 99th percentile
MOST_CPU_SHARE = 0.9

_PERCENTILES = {"p50": 50, "p90": 90, "p99": 99, "p999": 99.9, "max": 100}
_STAGES = {Stage.RAMP_UP: "ramping up", Stage.MEASURING: "measuring"}


@dataclass(frozen=True, slots=True)
class Report:
    plan: Plan
    stats: Stats
    interrupted: bool = False

    @property
    def failures(self) -> list[str]:
        plan, stats = self.plan, self.stats
        found = [f"{kind} ({count}): {stats.examples[kind]}" for kind, count in stats.errors.items()]
        if stats.tables < plan.tables and not self.interrupted:
            found.append(
                plan.cannot_start_reason
                or f"only {stats.tables} of the {plan.tables} tables got a game going"
            )
        for name, most_ms in (("p50", plan.max_p50_ms), ("p99", plan.max_p99_ms)):
            if most_ms is None:
                continue
            if (measured_ms := stats.latency.percentile_ms(_PERCENTILES[name])) is None:
                found.append(f"no move was timed, so --max-{name}-ms cannot be met")
            elif measured_ms > most_ms:
                found.append(f"{name} is {measured_ms:g} ms, over --max-{name}-ms {most_ms:g}")
        return found

    @property
    def driver_kept_pace(self) -> bool:
        lag_ms = self.stats.lag.percentile_ms(99) or 0
        return lag_ms <= MOST_LAG_MS and self.stats.cpu_share <= MOST_CPU_SHARE

    @property
    def warnings(self) -> list[str]:
        stats, found = self.stats, []
        if not self.driver_kept_pace:
            found.append(
                f"the driver could not keep pace (timers {_ms(stats.lag, 99)} late at p99, "
                f"{stats.cpu_share:.0%} of a core), so the figures include its own delays; "
                "use more --processes, or a machine with idle cores"
            )
        if stats.tables_left_behind:
            found.append(
                f"{stats.tables_left_behind} tables were left mid-game, for the server to close "
                "when its grace period ends; a longer --wind-down finishes more"
            )
        if self.interrupted:
            found.append("the run was interrupted")
        return found

    @property
    def moves_per_s(self) -> float:
        return self.stats.moves / self.stats.measured_s if self.stats.measured_s else 0

    @property
    def target_moves_per_s(self) -> float | None:
        return round(self.plan.tables / self.plan.think_s, 1) if self.plan.think_s else None

    def as_json(self) -> str:
        plan, stats = self.plan, self.stats
        figures = {
            "ok": not self.failures,
            "game": plan.game,
            "seats": plan.seats,
            "tables_asked": plan.tables,
            "tables": stats.tables,
            "seconds": round(stats.measured_s, 2),
            "moves": stats.moves,
            "all_moves": stats.all_moves,
            "moves_per_s": round(self.moves_per_s, 1),
            "target_moves_per_s": self.target_moves_per_s,
            "games": stats.games,
            "drops": stats.drops,
            "resumes": stats.resumes,
            "escapes": stats.escapes,
            "timeouts": stats.timeouts,
            "errors": stats.errors.total(),
            "lost_moves": stats.errors[ErrorKind.LOST_MOVE],
            "errors_by_kind": dict(stats.errors),
            "timed_moves": len(stats.latency),
            **{f"{name}_ms": stats.latency.percentile_ms(share) for name, share in _PERCENTILES.items()},
            "dropped_moves": len(stats.dropped_latency),
            "dropped_p99_ms": stats.dropped_latency.percentile_ms(99),
            "driver_kept_pace": self.driver_kept_pace,
            "driver_lag_p99_ms": stats.lag.percentile_ms(99),
            "driver_cpu_share": round(stats.cpu_share, 2),
            "driver_cpu_s": round(stats.cpu_s, 2),
            "tables_left_behind": stats.tables_left_behind,
            "interrupted": self.interrupted,
            "failures": self.failures,
            "warnings": self.warnings,
        }
        return json.dumps(figures)

    def as_text(self) -> str:
        plan, stats = self.plan, self.stats
        target = f"of {self.target_moves_per_s:,.1f} asked for" if plan.think_s else "flat out"
        rows = {
            "Tables": f"{stats.tables:,} of {plan.tables:,}, {plan.game} for {plan.seats}",
            "Moves": f"{stats.moves:,} in {stats.measured_s:.1f} s: {self.moves_per_s:,.1f}/s, {target}",
            "Games": f"{stats.games:,} played out; {stats.escapes:,} escapes, {stats.timeouts:,} timeouts",
            "Latency": _spread(stats.latency),
            "Resumes": f"{stats.resumes:,}; {stats.drops:,} links were cut on purpose",
            "Driver": f"{stats.cpu_share:.0%} of a core; timers {_ms(stats.lag, 99)} late at p99",
            "Errors": f"{stats.errors.total():,}; lost moves: {stats.errors[ErrorKind.LOST_MOVE]:,}",
            "Result": "FAILED" if self.failures else "passed",
        }
        return "\n".join(f"{name:<9}{text}" for name, text in rows.items())


def progress_line(plan: Plan, stage: Stage, stats: Stats, elapsed_s: float) -> str:
    return (
        f"{elapsed_s:.0f} s {_STAGES.get(stage, 'winding down')}: {stats.tables}/{plan.tables} tables, "
        f"{stats.online} online, {stats.all_moves} moves, p99 {_ms(stats.latency, 99)}, "
        f"{stats.errors.total()} errors, {stats.games} games, {stats.resumes} resumes"
    )


def _spread(histogram: Histogram) -> str:
    return ", ".join(f"{name} {_ms(histogram, share)}" for name, share in _PERCENTILES.items())


def _ms(histogram: Histogram, percent: float) -> str:
    value = histogram.percentile_ms(percent)
    return "-" if value is None else f"{value:.1f} ms"
