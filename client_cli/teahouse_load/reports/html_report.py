"""A run's JSON report, as one page that needs no other file, no script and no network."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby

from teahouse_load.plan import tables_text
from teahouse_load.reports.chart import Band, Line, chart, count_scale, time_scale
from teahouse_load.reports.headline import headline, stage_verdict, verdict
from teahouse_load.reports.report import Figures

_LATENCIES = {"p50_ms": "p50", "p90_ms": "p90", "p99_ms": "p99", "max_ms": "longest"}
_AGAINST_LOAD = {"p50_ms": "p50", "p99_ms": "p99", "p999_ms": "p99.9", "longest_wait_ms": "longest wait"}
_LIMITS = ("max-p50-ms", "max-p99-ms", "max-p999-ms", "max-wait-ms")
_HEADLINE = {
    "moves_per_s": "moves a second",
    "p50_ms": "p50, ms",
    "p99_ms": "p99, ms",
    "p999_ms": "p99.9, ms",
}
_STAGE_COLUMNS = {
    "tables": "tables",
    "seconds": "seconds",
    **_HEADLINE,
    "longest_wait_ms": "longest wait, ms",
    "errors": "errors",
}
_STALL_COLUMNS = {
    "at_s": "at, s",
    "seconds": "seconds",
    "measured": "while measuring",
    "unfinished": "still on when measuring ended",
}
_TIMING_COLUMNS = {"count": "count", "p50_ms": "p50, ms", "p99_ms": "p99, ms", "max_ms": "longest, ms"}
_TOTALS = (
    *("tables", "seconds", "moves", "held_back_moves", "games"),
    *("resumes", "drops", "escapes", "timeouts", "lost_moves"),
)


def html_report(figures: Figures) -> str:
    outcome, style = verdict(figures), "passed" if figures["ok"] else "failed"
    stalled = ', <span class="warning">and the server stalled</span>' if figures["stalls"] else ""
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>Teahouse load test: {outcome}</title>",
        f"<style>{files(__package__).joinpath('report.css').read_text('utf-8')}</style>",
        f'<h1>Teahouse load test: <span class="{style}">{outcome}</span>{stalled}</h1>',
        f'<p class="about">{escape(_about(figures))}</p>',
        *_answer(figures),
        *(f'<p class="failed">Failed: {escape(line)}</p>' for line in figures["failures"]),
        *(f'<p class="warning">Warning: {escape(line)}</p>' for line in figures["warnings"]),
        *_tiles(figures),
        *_stages(figures),
        *_charts(figures),
        *_tables(figures),
    ]
    return "\n".join(parts) + "\n</html>\n"


def _about(figures: Figures) -> str:
    server = ", ".join(figures["servers"]) or "no server"
    version = f", version {figures['server_version']}" if figures["server_version"] else ""
    return f"Started {figures['started_at']}, against {server}{version}."


def _answer(figures: Figures) -> Iterator[str]:
    if not (search := figures["search"]):
        return
    yield f'<p class="answer">{escape(search["summary"])}</p>'
    stages = sorted((s for s in figures["stages"] if not s["cut_short"]), key=lambda stage: stage["tables"])
    if not stages:
        return
    scale, held = count_scale(stages[-1]["tables"]), search["highest_tables"]
    lines = [
        Line(name, [(stage["tables"], stage[key]) for stage in stages], "dots")
        for key, name in _AGAINST_LOAD.items()
    ]
    lines += (
        Line(f"--{flag} {most_ms:.10g}", [(0, most_ms), (scale.end, most_ms)], "limit")
        for flag in _LIMITS
        if (most_ms := figures["settings"].get(flag))
    )
    bands = [Band("held", f"held: up to {tables_text(held)}", 0, held)] if held else []
    yield chart("Latency against load: ms, by the number of tables", lines, bands, scale, logarithmic=True)


def _tiles(figures: Figures) -> Iterator[str]:
    """The longest wait and the errors are of the whole run, so as to agree with the warnings above them."""
    measured, scope = headline(figures)
    waits_ms = [figures["longest_wait_ms"] or 0, *(1000 * stall["seconds"] for stall in figures["stalls"])]
    tiles = {name: measured[key] for key, name in _HEADLINE.items()}
    tiles["longest wait in the whole run, ms"] = max(waits_ms) or None
    tiles["errors in the whole run"] = figures["errors"]
    if scope:
        yield f"<h2>{scope.capitalize()}</h2>"
    yield '<div class="figures">'
    yield from (f"<div><b>{_text(value)}</b><span>{name}</span></div>" for name, value in tiles.items())
    yield "</div>"


def _stages(figures: Figures) -> Iterator[str]:
    if len(figures["stages"]) > 1 or figures["search"]:
        rows = (
            [number, *(stage[key] for key in _STAGE_COLUMNS), stage_verdict(stage)]
            for number, stage in enumerate(figures["stages"], 1)
        )
        yield _table("Stages", ["stage", *_STAGE_COLUMNS.values(), "thresholds"], rows)


def _charts(figures: Figures) -> Iterator[str]:
    if not (series := figures["series"]):
        return
    bands, scale = list(_bands(figures)), time_scale(series[-1]["t_s"])

    def line(key: str, name: str = "", rows: Sequence[Figures] = series) -> Line:
        return Line(name, [(row["t_s"] - row["seconds"] / 2, row[key]) for row in rows])

    # Tables that close play flat out, at a rate that would dwarf the rest.
    paced = [row | {"moves_per_s": None} if row["closing"] else row for row in series]

    yield "<h2>Over time</h2>"
    yield '<p class="about">Grey: not measured. Red: a stall. The rate is left out while tables close.</p>'
    yield chart("Moves a second", [line("moves_per_s", rows=paced)], bands, scale)
    latencies = [line(key, name) for key, name in _LATENCIES.items()]
    yield chart("A move's latency, ms", latencies, bands, scale, logarithmic=True)
    yield chart("Players online", [Line("", [(row["t_s"], row["players"]) for row in series])], bands, scale)
    interval = f"{figures['series_interval_s']:,} s"
    yield chart(f"Resumes in each {interval}", [line("resumes")], bands, scale)
    yield chart(f"Errors in each {interval}", [line("errors")], bands, scale)


def _bands(figures: Figures) -> Iterator[Band]:
    stages = figures["stages"]
    for (phase, stage), group in groupby(figures["series"], lambda row: (row["phase"], row["stage"])):
        rows = list(group)
        times = rows[0]["t_s"] - rows[0]["seconds"], rows[-1]["t_s"]
        if phase != "measuring":
            fewer = phase == "ramp-up" and any(row["closing"] for row in rows)
            yield Band("unmeasured", "ramp-down" if fewer else phase, *times)
        elif 0 < stage <= len(stages):
            yield Band("stage", tables_text(stages[stage - 1]["tables"]), *times)
    for stall in figures["stalls"]:
        yield Band(
            "stall", f"stall, {stall['seconds']:.1f} s", stall["at_s"], stall["at_s"] + stall["seconds"]
        )


def _tables(figures: Figures) -> Iterator[str]:
    if figures["stalls"]:
        rows = ([stall[key] for key in _STALL_COLUMNS] for stall in figures["stalls"])
        yield _table("Stalls", [*_STALL_COLUMNS.values()], rows)
    if timed := [(name, timing) for name, timing in figures["timings"].items() if timing["count"]]:
        rows = ([name, *(timing[key] for key in _TIMING_COLUMNS)] for name, timing in timed)
        yield _table("Other waits", ["", *_TIMING_COLUMNS.values()], rows)
    yield _table("Totals", [key.replace("_", " ") for key in _TOTALS], [[figures[key] for key in _TOTALS]])
    if figures["errors_by_kind"]:
        yield _table("Errors", ["kind", "count"], figures["errors_by_kind"].items())
    given = [(f"--{name}", value) for name, value in figures["settings"].items() if value not in (None, [])]
    yield _table("Settings", ["setting", "value"], given, "words")


def _table(title: str, heads: Sequence[str], rows: Iterable[Sequence[object]], style: str = "") -> str:
    head = "".join(f"<th>{each}</th>" for each in heads)
    body = "".join(f"<tr>{''.join(f'<td>{_text(cell)}</td>' for cell in row)}</tr>" for row in rows)
    return f'<h2>{title}</h2><div class="wide"><table class="{style}"><tr>{head}</tr>{body}</table></div>'


def _text(value: object) -> str:
    match value:
        case None:
            return "–"
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"
        case list():
            return ", ".join(map(_text, value))
        case dict():
            return ", ".join(f"{_text(key)}: {_text(each)}" for key, each in value.items())
    return escape(str(value))
