"""The figures as Markdown, each target marked met or missed, and the same as JSON."""

import json
from dataclasses import asdict, dataclass, field

from tests.benchmarks.bench.parts import PEAK_P99_MS, Crowd, Peak, Restart, Server, Steady

FULL_TABLES = 1000


@dataclass
class Figures:
    machine: dict[str, str] = field(default_factory=dict)
    steady: dict[Server, Steady] = field(default_factory=dict)
    peak: dict[Server, Peak] = field(default_factory=dict)
    growth: list[Steady] = field(default_factory=list)
    crowd: Crowd | None = None
    restart: Restart | None = None


@dataclass(frozen=True)
class Target:
    what: str
    measured: float
    limit: float

    @property
    def met(self):
        return self.measured <= self.limit


def _ratio(one, other):
    """A very short window can see no CPU time at all."""
    return one.window.cpu_us / other.window.cpu_us if other.window.cpu_us else float("inf")


def targets(figures):
    if ours := figures.steady.get(Server.TEAHOUSE):
        for peer, limit in ((Server.COLYSEUS, 1.5), (Server.BOARDGAME, 0.7)):
            if peer in figures.steady:
                yield Target(f"CPU per move, × {peer}", _ratio(ours, figures.steady[peer]), limit)
        yield Target("p99 from a move to its last seat, ms", ours.window.p99_ms, 25)
    if crowd := figures.crowd:
        yield Target(f"Memory for each of {crowd.players:,} players, KiB", crowd.kib_per_player, 16)
        yield Target(f"Longest pause with {crowd.players:,} players, ms", crowd.longest_pause_ms, 100)
    if figures.growth:
        few, many = figures.growth
        yield Target(f"CPU per move at {many.tables:,} tables, × {few.tables:,}", _ratio(many, few), 1.25)
    if restart := figures.restart:
        yield Target(f"Serving {restart.tables:,} tables again after kill -9, s", restart.seconds, 5)


def _table(title, heads, rows):
    if rows:
        print(f"## {title}\n")
        for row in (heads, ["---"] * len(heads), *rows):
            print(f"| {' | '.join(row)} |")
        print()


def _steady_row(name, tables, window, kib):
    return [
        name,
        f"{tables:,}",
        f"{window.moves:,}",
        f"{window.deals or '-'}",
        f"{window.cpu_us:.0f}",
        *(f"{ms:.1f}" for ms in (window.p50_ms, window.p99_ms, window.max_ms)),
        f"{kib:.1f}",
        _load(window),
    ]


def _load(window):
    return f"{window.server_share:.0%}, {window.driver_share:.0%}" if window else "-"


def _steady_rows(figures):
    for name, each in (*figures.steady.items(), *(("teahouse, growth", each) for each in figures.growth)):
        yield _steady_row(name, each.tables, each.window, each.kib_per_connection)
    if crowd := figures.crowd:
        yield _steady_row("teahouse, crowd and pings", crowd.players // 3, crowd.window, crowd.kib_per_player)


def _peak_row(name, peak):
    held = [f"{peak.held.rate:,}", f"{peak.held.p99_ms:.1f}"] if peak.held else ["none tried", "-"]
    return [name, *held, f"{peak.broke.rate:,}" if peak.broke else "-", _load(peak.broke), peak.limit]


def show(figures, options):
    heads = ["Server", "Tables", "Moves", "Deals", "CPU µs a move", "p50 ms", "p99 ms", "Max ms"]
    heads += ["KiB a connection", "Load: server, driver"]
    _table(f"At {options.rate:,g} moves a second", heads, list(_steady_rows(figures)))
    if ours := figures.steady.get(Server.TEAHOUSE):
        rows = [[name, f"{_ratio(ours, each):.2f}"] for name, each in figures.steady.items() if each != ours]
        _table("Teahouse's CPU per move, as a multiple", ["Of", "Ratio"], rows)
    _table(
        f"The highest rate with p99 under {PEAK_P99_MS} ms",
        ["Server", "Moves a second", "p99 ms", "Failed at", "Load there: server, driver", "Limited by"],
        [_peak_row(*each) for each in figures.peak.items()],
    )
    judged = list(targets(figures))
    _table(
        "Targets" if options.tables == options.rate == FULL_TABLES else "Targets (not at their stated load)",
        ["Figure", "Measured", "Limit", "Verdict"],
        [[t.what, f"{t.measured:.2f}", f"{t.limit:g}", "met" if t.met else "MISSED"] for t in judged],
    )
    _table("Hardware and versions", ["What", "Which"], list(figures.machine.items()))
    print(json.dumps(asdict(figures) | {"targets": [asdict(each) | {"met": each.met} for each in judged]}))
