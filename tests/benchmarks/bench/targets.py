"""What Teahouse aims for. Each figure is worked out within a run, and judged by its median over the runs."""

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from statistics import median

from tests.benchmarks.bench.servers import Server

FULL_TABLES = 1000
NO_WORSE = 1.1  # smaller differences are noise
_HOLDS = {"at most": operator.le, "at least": operator.ge, "above": operator.gt}


def in_each(runs, figure):
    """A figure from every run that has all that it needs."""
    values = []
    for run in runs:
        with suppress(KeyError):
            values.append(figure(run))
    return values


def _divide(one, other):
    """A very short window can see no CPU time at all, and a search may find no rate."""
    return one / other if other else math.inf if one else 1.0


def ours(name, key):
    return lambda run: run[name][Server.TEAHOUSE][key]


def ratio(name, key, other):
    return lambda run: _divide(ours(name, key)(run), run[name][other][key])


def _tls_cost(key):
    return lambda run: ours("wss", key)(run) - ours("ws", key)(run)


def _growth(run):
    return _divide(ours("many tables", "cpu_us")(run), ours("few tables", "cpu_us")(run))


@dataclass(frozen=True)
class Target:
    what: str
    figure: Callable[[dict], float]
    limit: float
    bound: str = "at most"

    def met(self, values):
        return _HOLDS[self.bound](median(values), self.limit)


TARGETS = (
    Target("p50, × the release's", ratio("steady", "p50_ms", Server.RELEASE), NO_WORSE),
    Target("p99, × the release's", ratio("steady", "p99_ms", Server.RELEASE), NO_WORSE),
    Target("CPU a move, × the release's", ratio("steady", "cpu_us", Server.RELEASE), NO_WORSE),
    Target(
        "Bytes written a move, × the release's", ratio("steady", "written_bytes", Server.RELEASE), NO_WORSE
    ),
    Target("Highest rate, × boardgame.io's", ratio("peak", "rate", Server.BOARDGAME), 1, "above"),
    Target(
        "Highest rate, × Colyseus's syncing each move",
        ratio("peak", "rate", Server.COLYSEUS_SYNC),
        2,
        "at least",
    ),
    Target("Real play: CPU a move, × the release's", ratio("real", "cpu_us", Server.RELEASE), 0.75),
    Target(
        "Real play: highest rate, × the release's",
        ratio("real peak", "rate", Server.RELEASE),
        1.5,
        "at least",
    ),
    Target("Real play: memory, × the release's", ratio("real", "kib", Server.RELEASE), 0.6),
    Target("Others' p99 beside 400 tables of fast bots, ms", ours("bots", "p99_ms"), 25),
    Target("A move's p50, wss:// less ws://, ms", _tls_cost("p50_ms"), 2),
    Target("An idle server's read, wss:// less ws://, ms", _tls_cost("read_ms"), 2),
    Target("An idle server's write, wss:// less ws://, ms", _tls_cost("write_ms"), 2),
    Target("Longest wait for a ping with syncs held, ms", ours("stall", "ping_ms"), 50),
    Target("Serving again after kill -9, s", ours("restart", "seconds"), 5),
    Target("Memory for each player of a crowd, KiB", ours("crowd", "kib"), 16),
    Target("Longest pause with a crowd, ms", ours("crowd", "ping_ms"), 100),
    Target("CPU a move with ten times the tables, ×", _growth, 1.25),
    Target(
        "Further aim: highest rate, × Colyseus's with a group commit",
        ratio("peak", "rate", Server.COLYSEUS_GROUP),
        1,
        "at least",
    ),
)
