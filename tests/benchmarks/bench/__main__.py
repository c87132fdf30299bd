"""Measures what a move costs in Teahouse and its peers, on loopback. Run it with `make bench ARGS=...`.

Progress goes to standard error. Exits 1 on a lost move or any error, but not for a missed target.
"""

import argparse
import gc
import json
import os
import platform
import re
import resource
import shlex
import sqlite3
import subprocess
import sys
import time
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from tests.benchmarks.bench import month, node, report, series
from tests.benchmarks.bench.parts import Part
from tests.benchmarks.bench.players.wire import Failure
from tests.benchmarks.bench.servers import NODE_TABLES, TABLES, Server, new_folder
from tests.benchmarks.bench.targets import FULL_TABLES

SPARE_FILES = 300
USUAL_PARTS = [part for part in Part if part not in (Part.GROWTH, Part.CROWD)]


def _some_of(kind, default):
    def names(text):
        try:
            return [kind(name) for name in dict.fromkeys(text.split(","))]
        except ValueError:
            raise argparse.ArgumentTypeError(f"{text!r} is not among {','.join(kind)}") from None

    return {"type": names, "help": f"any of {','.join(kind)}; default {default}"}


def _positive(kind, most=100_000):
    def positive(text):
        if not 0 < kind(text) <= most:
            raise argparse.ArgumentTypeError(f"must be above 0, and at most {most}")
        return kind(text)

    return positive


def _parse():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.bench", description=__doc__)
    add = parser.add_argument
    add("--only", metavar="PARTS", default=USUAL_PARTS, **_some_of(Part, "all but growth and crowd"))
    add(
        "--servers",
        **_some_of(
            Server,
            "all for steady, all but autobahn for peak, both versions for real and bots, else teahouse",
        ),
    )
    add("--runs", type=_positive(int, 100), default=1, help="default 1")
    add(
        "--tables",
        type=_positive(int),
        default=FULL_TABLES,
        help="default 1000; growth has 0.3 and 3 times as many, and crowd 10 players for each",
    )
    add("--rate", type=_positive(float), help="moves a second in all; default the same as --tables")
    add("--seconds", type=_positive(float), default=12, help="of each steady window; default 12")
    add(
        "--month",
        metavar="ENTRIES",
        type=_positive(int, 100_000_000),
        default=month.ENTRIES,
        help=f"in the old journal, for stall and restart; default {month.ENTRIES}",
    )
    add("--wrap", type=shlex.split, default=[], help="a command to run each server under, such as a profiler")
    add("--folder", type=Path, default=node.VENV, help="where the database goes; default .venv")
    saved = node.VENV / time.strftime("bench-%Y%m%d-%H%M%S.json")
    add("--save", metavar="FILE", type=Path, default=saved, help="raw figures; default .venv/bench-TIME.json")
    add("--report", metavar="FILE", type=Path, help="measure nothing, and report on these saved figures")
    options = parser.parse_args()
    options.rate = options.rate or options.tables
    options.wants = lambda part, server: (
        part in options.only and series.takes_part(part, server, options.servers)
    )
    for folder in (options.folder, options.save.parent):
        if not folder.is_dir():
            parser.error(f"there is no folder {folder}")
    if not any(options.wants(part, server) for part in Part for server in Server):
        parser.error("only steady and peak can measure servers other than teahouse and release")
    return options


def _prepare(options):
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        raise Failure("the server and the driver need a core each")
    if find_spec("click"):
        raise Failure("`click` is importable here, which slows Autobahn; use `make bench`")
    if _file_system(options.folder) in ("tmpfs", "ramfs"):
        raise Failure(f"{options.folder} is in memory, where commits are free; give a --folder on a disk")
    each = 10 if Part.CROWD in options.only else 9 if Part.GROWTH in options.only else 4
    needed, allowed = options.tables * each + SPARE_FILES, resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    if allowed < needed:
        raise Failure(f"this needs {needed} open files, and `ulimit -Hn` is {allowed}; lower --tables")
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, allowed))
    options.server_core, options.driver_core = cores[:2]
    os.sched_setaffinity(0, {options.driver_core})
    gc.disable()  # the driver's pauses would count as the server's


def _file_system(folder):
    return subprocess.check_output(["df", "--output=fstype", folder], text=True).split()[-1]


def _machine(options):
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {
        "CPU": f"{model[1] if model else platform.machine()}, {os.cpu_count()} logical cores",
        "Pinning": f"server on core {options.server_core}, driver on core {options.driver_core}",
        "Memory": f"{os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE') / 2**30:.0f} GiB",
        "System": f"Linux {platform.release()}, database on {_file_system(options.folder)}",
        "Python": platform.python_version(),
        "SQLite": sqlite3.sqlite_version,
        **{name: version(name) for name in ("teahouse", "twisted", "autobahn", "protobuf", "sqlalchemy")},
    }


def _measure(options):
    _prepare(options)
    machine = _machine(options)
    if any(options.wants(part, peer) for part in Part for peer in Server if TABLES[peer] in NODE_TABLES):
        machine |= node.versions()
    load = {"tables": options.tables, "rate": options.rate, "seconds": options.seconds}
    figures = {"machine": machine, "load": load, "runs": [], "failures": []}
    with new_folder(options) as options.series_folder:
        series.measure(figures, options)
    return figures


def _saved(path):
    try:
        return json.loads(path.read_text())
    except (OSError, ValueError) as fault:
        raise Failure(f"cannot read {path}: {fault}") from None


def main():
    options = _parse()
    try:
        figures = _saved(options.report) if options.report else _measure(options)
    except Failure as failure:
        print(f"The benchmark failed: {failure}", file=sys.stderr)
        return 1
    report.show(figures)
    return 1 if figures["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
