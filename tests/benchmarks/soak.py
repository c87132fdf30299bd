"""The server's memory while wave after wave of new players come, drop, escape and go. Linux only.

Run it from the root of a checkout: python -m tests.benchmarks.soak [MINUTES]
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import cycle
from pathlib import Path

from tests.benchmarks.abuse import resident_mib
from tests.support.real.processes import Server

WAVE = "--tables 40 --seconds 25 --think 0.2 --drop-rate 0.02 --escape-rate 0.002 --json"
FLAT = 1.05
"""The second half's peak over the first half's."""


def main(minutes):
    totals, readings, began = Counter(), [], time.monotonic()
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), "--load-test") as server:
        for seed, game in enumerate(cycle(["doudizhu", "bobing"])):
            if time.monotonic() - began > minutes * 60:
                break
            flags = f"--server {server.address} --game {game} --seed {seed} {WAVE}"
            wave = subprocess.run(
                [sys.executable, "-m", "teahouse_command", "load", *flags.split()], capture_output=True
            )
            report = json.loads(wave.stdout)
            totals.update(
                {name: report[name] for name in ("moves", "games", "resumes", "errors", "lost_moves")}
            )
            readings.append(resident_mib(server.process.pid))
            print(f"{time.monotonic() - began:4.0f} s  {readings[-1]:.1f} MiB  {dict(totals)}", flush=True)
        audit = server.audit()
    half = len(readings) // 2
    growth = max(readings[half:]) / max(readings[:half])
    print(f"{audit.stdout}{audit.stderr}Peak memory in the second half is {growth:.3f} times the first's.")
    return 1 if growth > FLAT or totals["errors"] or audit.returncode else 0


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]) if sys.argv[1:] else 10))
