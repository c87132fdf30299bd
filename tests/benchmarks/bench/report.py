"""A series as Markdown: each figure's median over the runs with its range, and each target met or missed."""

from collections import Counter
from statistics import median

from tests.benchmarks.bench import peak
from tests.benchmarks.bench.servers import Server
from tests.benchmarks.bench.targets import FULL_TABLES, TARGETS, in_each, ratio

# A column is a heading, a key and a format.
_CPU, _BYTES = ("CPU a move, µs", "cpu_us", ",.0f"), ("Bytes written a move", "written_bytes", ",.0f")
_P50, _P99 = ("p50, ms", "p50_ms", ".1f"), ("p99, ms", "p99_ms", ".1f")
_TABLES, _CHECKPOINTS = ("Tables", "tables", ",.0f"), ("Checkpoints", "checkpoints", ".0f")
_LOADS = ("Server's load", "server_share", ".0%"), ("Driver's load", "driver_share", ".0%")
_WINDOWS = ("steady", "real", "few tables", "many tables", "crowd")
_SECTIONS = (
    ("A move", _WINDOWS, (_CPU, _P50, _P99, _BYTES, ("KiB a connection", "kib", ".1f"))),
    (
        "What those windows held",
        _WINDOWS,
        (_TABLES, ("Moves", "moves", ",.0f"), ("Deals", "deals", ",.0f"), _CHECKPOINTS, *_LOADS),
    ),
    (
        "Ordinary tables beside 400 of fast bots",
        ("bots",),
        (_P50, _P99, ("Updates a second at the 400", "hogs_rate", ",.0f"), *_LOADS),
    ),
    (
        "With and without TLS",
        ("ws", "wss"),
        (
            _TABLES,
            _CPU,
            _P50,
            _P99,
            ("Idle read, ms", "read_ms", ".1f"),
            ("Idle write, ms", "write_ms", ".1f"),
        ),
    ),
    (
        "The longest waits with every sync held for 1 s",
        ("stall",),
        (
            ("Ping, ms", "ping_ms", ",.0f"),
            ("Health check, ms", "health_ms", ",.0f"),
            ("Read, ms", "read_ms", ",.0f"),
            ("Seconds", "seconds", ".0f"),
            ("Syncs held", "syncs", ".0f"),
            _CHECKPOINTS,
        ),
    ),
    (
        "Serving again after kill -9",
        ("restart",),
        (("Seconds", "seconds", ".2f"), ("Old journal entries", "entries", ",.0f")),
    ),
)


def spread(values, form):
    if not values:
        return "-"
    middle, low, high = (format(pick(values), form) for pick in (median, min, max))
    return middle if low == high else f"{middle} ({low}–{high})"


def _table(title, heads, rows):
    if rows:
        print(f"## {title}\n")
        for row in (heads, ["---"] * len(heads), *rows):
            print(f"| {' | '.join(row)} |")
        print()


def _measured(runs, names):
    """For each name and server that has any figures: a label, and those of each run."""
    for name in names:
        for server in Server:
            if found := [run[name][server] for run in runs if server in run.get(name, {})]:
                yield [f"{server}, {name}", str(len(found))], found


def _ratio_rows(runs):
    figures = [("steady", key) for _, key, _ in (_CPU, _P50, _P99, _BYTES)] + [("peak", "rate")]
    for other in Server:
        if other is not Server.TEAHOUSE:
            cells = [in_each(runs, ratio(name, key, other)) for name, key in figures]
            if other in (Server.COLYSEUS, Server.BOARDGAME, Server.AUTOBAHN):
                cells[3] = []  # it stores nothing
            if any(cells):
                yield [other, *(spread(values, ".2f") for values in cells)]


def _peak_rows(runs):
    for label, found in _measured(runs, ("peak", "real peak")):
        best = [trial for each in found for trial in each["trials"] if trial["rate"] == each["rate"]]
        limits = Counter(each["limit"] for each in found)
        yield [
            *label,
            spread([each["rate"] for each in found], ",.0f"),
            *(spread([trial[key] for trial in best], form) for _, key, form in _LOADS),
            "; ".join(f"{limit} ({count})" for limit, count in limits.most_common()),
        ]


def _target_rows(runs):
    for target in TARGETS:
        if values := in_each(runs, target.figure):
            limit, verdict = f"{target.bound} {target.limit:.3g}", "met" if target.met(values) else "MISSED"
            yield [target.what, str(len(values)), spread(values, ",.2f"), limit, verdict]


def show(series):
    runs, load = series["runs"], series["load"]
    print(f"{load['tables']:,} tables, {load['rate']:,g} moves a second, windows of {load['seconds']:g} s.")
    print("Each figure is the median of the runs, with their range. Ratios are taken within a run.\n")
    for title, names, columns in _SECTIONS:
        rows = [
            [*label, *(spread([each[key] for each in found], form) for _, key, form in columns)]
            for label, found in _measured(runs, names)
        ]
        _table(title, ["Server", "Runs", *(head for head, _, _ in columns)], rows)
    _table(
        f"The highest rate with p99 under {peak.P99_MS} ms",
        ["Server", "Runs", "Moves a second", *(head for head, _, _ in _LOADS), "Limited by (runs)"],
        list(_peak_rows(runs)),
    )
    heads = ["Of", "CPU a move", "p50", "p99", "Bytes written", "Highest rate"]
    _table("Teahouse's figures, as a multiple", heads, list(_ratio_rows(runs)))
    _table(
        "Targets" if load["tables"] == load["rate"] == FULL_TABLES else "Targets (not at their stated load)",
        ["Figure", "Runs", "Measured", "Target", "Verdict"],
        list(_target_rows(runs)),
    )
    _table("Failed measurements", ["What"], [failure.splitlines()[:1] for failure in series["failures"]])
    _table("Hardware and versions", ["What", "Which"], list(series["machine"].items()))
