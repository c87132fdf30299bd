"""Holds a stage to the thresholds, and the driver to its own pace."""

from dataclasses import dataclass

from teahouse_load.figures.stats import Stats
from teahouse_load.plan import Plan

MOST_LAG_MS = 25  # at the 99th percentile
MOST_CPU_SHARE = 0.9


def driver_kept_pace(stats: Stats) -> bool:
    return (stats.lag.percentile_ms(99) or 0) <= MOST_LAG_MS and stats.cpu_share <= MOST_CPU_SHARE


@dataclass(frozen=True, slots=True)
class StageResult:
    plan: Plan
    tables: int
    stats: Stats
    cut_short: bool = False

    @property
    def ok(self) -> bool:
        return self.stats.any_move_timed and not (self.misses or self.stats.errors)

    @property
    def misses(self) -> list[str]:
        if self.cut_short and not (self.stats.any_move_timed or self.stats.longest_stall_s):
            return []
        stats, limits, found = self.stats, self.plan.thresholds, []
        if stats.tables < self.tables and not self.cut_short:
            found.append(f"only {stats.tables} of the {self.tables} tables got a game going")
        for name, flag, most_ms, measured_ms in (
            ("p50", "--max-p50-ms", limits.max_p50_ms, stats.latency.percentile_ms(50)),
            ("p99", "--max-p99-ms", limits.max_p99_ms, stats.latency.percentile_ms(99)),
            ("p99.9", "--max-p999-ms", limits.max_p999_ms, stats.latency.percentile_ms(99.9)),
            ("the longest wait", "--max-wait-ms", limits.max_wait_ms, stats.longest_wait_ms),
        ):
            if most_ms is None:
                continue
            if measured_ms is None:
                found.append(f"no move was timed, so {flag} cannot be met")
            elif measured_ms > most_ms:
                found.append(f"{name} is {measured_ms:g} ms, over {flag} {most_ms:g}")
        if rate := limits.min_rate:
            target = self._moves_per_s_asked
            if stats.moves_per_s < (target * rate.value / 100 if rate.percent else rate.value):
                share = f" of {target:.1f}" if rate.percent else ""
                found.append(
                    f"the rate is {stats.moves_per_s:.1f} moves a second, under --min-rate {rate}{share}"
                )
        if not (found or stats.any_move_timed or self.cut_short):
            found.append("no move was timed; measure for longer, or lower --think")
        return found

    @property
    def _moves_per_s_asked(self) -> float:
        """By chance, or by the players' own delays, fewer moves may fall due than the think time implies."""
        stats, usual = self.stats, self.plan.target_moves_per_s(self.tables) or 0
        if stats.longest_stall_s or not stats.measured_s:  # a table that is cut off may have no schedule
            return usual
        return min(usual, (len(stats.latency) + len(stats.dropped_latency)) / stats.measured_s)
