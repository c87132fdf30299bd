"""Kills the server again and again under load. Exits 1 unless no move is lost and the audit passes.

Run it from the root of a checkout: python -m tests.benchmarks.restarts
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from teahouse_load.arguments import CONNECTIONS_PER_S
from teahouse_load.limits import reserve_files
from tests.support.real.processes import Server

SEATS = 3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to `teahouse load`.")
    parser.add_argument("--game", default="doudizhu")
    parser.add_argument("--tables", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--kills", type=int, default=3)
    args, others = parser.parse_known_args()
    reserve_files(args.tables * SEATS)
    ramp_up_s = args.tables * SEATS / CONNECTIONS_PER_S
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), "--load-test") as server:
        flags = f"--game {args.game} --tables {args.tables} --seats {SEATS} --seconds {args.seconds}"
        flags += f" --server {server.address} --ramp-up {ramp_up_s} --drop-rate 0.02 --json"
        command = [sys.executable, "-m", "teahouse_command", "load", *flags.split(), *others]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as load:
            measuring_since = time.monotonic() + ramp_up_s
            for kill in range(1, args.kills + 1):
                time.sleep(
                    max(0, measuring_since + args.seconds * kill / (args.kills + 1) - time.monotonic())
                )
                pid, killed_at = server.process.pid, time.monotonic()
                server.kill()
                server.start()
                print(f"Killed process {pid}; serving again after {time.monotonic() - killed_at:.1f} s")
            output = load.communicate()[0]
        server.stop()
        audit = server.audit()
    if output:
        print(json.dumps(json.loads(output), indent=2))
    print(audit.stdout + audit.stderr, end="")
    return 1 if load.returncode or audit.returncode else 0


if __name__ == "__main__":
    sys.exit(main())
