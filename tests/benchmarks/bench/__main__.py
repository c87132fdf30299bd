"""Measures what a move costs in Teahouse and its peers, on loopback. Run it with `make bench ARGS=...`.

Progress goes to standard error. Exits 1 on a lost move or any error, but not for a missed target.
"""

import argparse
import gc
import os
import platform
import re
import resource
import shlex
import sqlite3
import subprocess
import sys
from enum import StrEnum
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from tests.benchmarks.bench import node, parts, report
from tests.benchmarks.bench.parts import Server
from tests.benchmarks.bench.wire import Failure

SPARE_FILES = 300


class Part(StrEnum):
    STEADY = "steady"
    PEAK = "peak"
    GROWTH = "growth"
    CROWD = "crowd"
    RESTART = "restart"


def _some_of(kind):
    def names(text):
        try:
            return [kind(name) for name in dict.fromkeys(text.split(","))]
        except ValueError:
            raise argparse.ArgumentTypeError(f"{text!r} is not among {','.join(kind)}") from None

    return {"type": names, "default": list(kind), "help": f"any of {','.join(kind)}"}


def _positive(kind):
    def positive(text):
        if not 0 < kind(text) <= 100_000:
            raise argparse.ArgumentTypeError("must be above 0, and at most 100000")
        return kind(text)

    return positive


def _parse():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.bench", description=__doc__)
    add = parser.add_argument
    add("--only", metavar="PARTS", **_some_of(Part))
    add("--servers", **_some_of(Server))
    add(
        "--tables",
        type=_positive(int),
        default=report.FULL_TABLES,
        help="default 1000; growth has 0.3 and 3 times as many, and crowd 10 players for each",
    )
    add("--rate", type=_positive(float), help="moves a second in all; default the same as --tables")
    add("--seconds", type=_positive(float), default=15, help="of each measured window; default 15")
    add("--wrap", type=shlex.split, default=[], help="a command to run each server under, such as a profiler")
    add("--folder", type=Path, default=node.VENV, help="where the database goes; default .venv")
    options = parser.parse_args()
    options.rate = options.rate or options.tables
    if not options.folder.is_dir():
        parser.error(f"there is no folder {options.folder}")
    if Server.TEAHOUSE not in options.servers:
        options.only = [part for part in options.only if part in (Part.STEADY, Part.PEAK)]
    return options


def _prepare(options):
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        raise Failure("the server and the driver need a core each")
    if find_spec("click"):
        raise Failure("`click` is importable here, which slows Autobahn; use `make bench`")
    if _file_system(options.folder) in ("tmpfs", "ramfs"):
        raise Failure(f"{options.folder} is in memory, where commits are free; give a --folder on a disk")
    each = 10 if Part.CROWD in options.only else 9 if Part.GROWTH in options.only else 3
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
    figures = report.Figures(_machine(options))
    if Part.STEADY in options.only or Part.PEAK in options.only:
        for server in options.servers:
            with parts.seated(server, options.tables, options) as (driver, idle_kib):
                if Part.STEADY in options.only:
                    figures.steady[server] = parts.steady(driver, idle_kib, options)
                if Part.PEAK in options.only:
                    figures.peak[server] = parts.peak(driver, options)
        if Server.COLYSEUS in options.servers or Server.BOARDGAME in options.servers:
            figures.machine |= node.versions()
    if Part.GROWTH in options.only:
        figures.growth = parts.growth(options)
    if Part.CROWD in options.only:
        figures.crowd = parts.crowd(options)
    if Part.RESTART in options.only:
        figures.restart = parts.restart(options)
    return figures


def main():
    options = _parse()
    try:
        _prepare(options)
        report.show(_measure(options), options)
    except Failure as failure:
        print(f"The benchmark failed: {failure}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
