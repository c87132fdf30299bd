"""A run's report and progress, as text for a terminal."""

from collections.abc import Iterator

from teahouse_load.figures.stats import Stats
from teahouse_load.plan import Phase, tables_text
from teahouse_load.reports.headline import headline, stage_verdict, verdict
from teahouse_load.reports.report import PERCENTILES, Figures

_PHASES = {Phase.RAMP_UP: "ramping", Phase.MEASURING: "measuring"}
_STALLS_SHOWN = 5
_PLACES_SHOWN = 3


def text_report(figures: Figures) -> str:
    return "\n".join(f"{name:<9}{text}" for name, text in _rows(figures))


def progress_line(tables: int, phase: Phase, stats: Stats, elapsed_s: float) -> str:
    doing = _PHASES.get(phase, "winding down")
    return (
        f"{elapsed_s:.0f} s {doing}: {min(stats.tables, tables)}/{tables} tables, "
        f"{stats.online} online, {stats.all_moves} moves, p99 {_ms(stats.latency.percentile_ms(99))}, "
        f"{stats.errors.total()} errors, {stats.games} games, {stats.resumes} resumes"
    )


def _rows(run: Figures) -> Iterator[tuple[str, str]]:
    if run["search"]:
        yield "Search", run["search"]["summary"]
    games = " and ".join(f"{kind['game']} for {kind['seats']}" for kind in run["mix"])
    yield "Tables", f"{run['tables']:,} of {run['tables_asked']:,}, {games}"
    yield from _measurements(*headline(run))
    yield "Games", f"{run['games']:,} played out; {run['escapes']:,} escapes, {run['timeouts']:,} timeouts"
    yield "Stalls", _stalls(run["stalls"])
    for name, timing in run["timings"].items():
        if timing["count"]:
            yield name.capitalize(), f"{_spread(timing, 'p50', 'p99', 'max')}; {timing['count']:,} timed"
    yield "Resumes", f"{run['resumes']:,}; {run['drops']:,} links were cut on purpose"
    yield (
        "Driver",
        f"{run['driver_cpu_share']:.0%} of a core; timers {_ms(run['driver_lag_p99_ms'])} late at p99",
    )
    yield "Errors", f"{run['errors']:,}; lost moves: {run['lost_moves']:,}"
    if len(run["stages"]) > 1 or run["search"]:
        for number, stage in enumerate(run["stages"], 1):
            load = f"{tables_text(stage['tables'])} for {stage['seconds']:.1f} s"
            latency = _spread(stage, "p50", "p99", "max")
            outcome = stage_verdict(stage) if stage["ok"] else stage_verdict(stage).upper()
            yield f"Stage {number} ", f"{load}: {stage['moves_per_s']:,.1f}/s, {latency}; {outcome}"
    if tournament := run["tournament"]:
        slowest = max((deal["dealt_within_ms"] for deal in tournament["deals"]), default=0)
        yield "Deals", f"{len(tournament['deals'])}, each at all tables within {_ms(slowest)}"
        for each in tournament["standings"][:_PLACES_SHOWN]:
            yield f"Place {each['place']}", f"{each['name']}, {each['percent']:.1f}%"
    stalled = ", and the server stalled" if run["stalls"] else ""
    yield "Result", (verdict(run) if run["ok"] else verdict(run).upper()) + stalled


def _measurements(of: Figures, scope: str) -> Iterator[tuple[str, str]]:
    if scope:
        yield "Load", scope
    target = of["target_moves_per_s"]
    asked = "flat out" if target is None else f"of {target:,.1f} asked for"
    yield "Moves", f"{of['moves']:,} in {of['seconds']:.1f} s: {of['moves_per_s']:,.1f}/s, {asked}"
    held_back = f"; counts {of['held_back_moves']:,} moves held back" if of["held_back_moves"] else ""
    yield "Latency", _spread(of, *PERCENTILES) + held_back


def _stalls(stalls: list[Figures]) -> str:
    longest = sorted(stalls, key=lambda stall: -stall["seconds"])[:_STALLS_SHOWN]
    shown = ", ".join(
        f"{stall['seconds']:.1f} s at {stall['at_s']:.1f} s{'' if stall['measured'] else ' (not measured)'}"
        for stall in longest
    )
    return (
        f"{shown}, and {len(stalls) - len(longest)} shorter"
        if len(stalls) > len(longest)
        else shown or "none"
    )


def _spread(figures: Figures, *names: str) -> str:
    return ", ".join(f"{name} {_ms(figures[f'{name}_ms'])}" for name in names)


def _ms(value: float | None) -> str:
    return "-" if value is None else f"{value:.1f} ms"
