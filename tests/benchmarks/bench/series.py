"""Run after run of the chosen parts, saved after every measurement.

A series is plain JSON. Each of its runs holds figures by name, then by server.
"""

import json
from time import perf_counter

from tests.benchmarks.bench.parts import MEASUREMENTS, Part
from tests.benchmarks.bench.players.wire import Failure
from tests.benchmarks.bench.servers import Server, note


def takes_part(part, server, chosen):
    """Whether a part measures a server. `chosen` is None if the command named no servers."""
    if chosen:
        return server in chosen and (
            part in (Part.STEADY, Part.PEAK) or server in (Server.TEAHOUSE, Server.RELEASE)
        )
    if part is Part.PEAK:
        return server is not Server.AUTOBAHN
    if part in (Part.REAL, Part.BOTS):
        return server in (Server.TEAHOUSE, Server.RELEASE)
    return part is Part.STEADY or server is Server.TEAHOUSE


def rotated(servers, number):
    first = number % len(servers) if servers else 0
    return servers[first:] + servers[:first]


def _save(series, path):
    draft = path.with_name(f"{path.name}.new")
    draft.write_text(json.dumps(series, indent=1))
    draft.replace(path)


def measure(series, options):
    """A measurement that fails is recorded, with none of its figures, and the series goes on."""
    runs, began = series["runs"], perf_counter()
    for number in range(options.runs):
        last_run = runs[-1] if runs else {}
        runs.append(run := {})
        for parts, measurement in MEASUREMENTS.items():
            servers = [each for each in Server if any(options.wants(part, each) for part in parts)]
            for server in rotated(servers, number):
                wanted = "+".join(part for part in parts if options.wants(part, server))
                title = f"Run {number + 1}, {server}, {wanted}"
                note(f"[{perf_counter() - began:.0f} s] {title}")
                try:
                    for name, figures in list(measurement(server, options, last_run)):
                        run.setdefault(name, {})[server] = figures
                except Failure as failure:
                    series["failures"].append(f"{title}: {failure}")
                    note(f"  FAILED: {failure}")
                _save(series, options.save)
    note(f"[{perf_counter() - began:.0f} s] The figures are in {options.save}")
