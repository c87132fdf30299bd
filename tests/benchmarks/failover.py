"""Three nodes on one PostgreSQL, under `teahouse load`, through each kind of failure. POSIX only.

Run it from the root of a checkout: python -m tests.benchmarks.failover
It exits 1 unless every run ends with no error, no lost move, no escape and a passing audit.
"""

import argparse
import json
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psycopg

from teahouse_protocol import pb
from teahouse_server.cluster.leases import LEASE_S
from teahouse_server.storage.engine.group_commit import LONG_OUTAGE_S
from tests.support.postgresql import Postgres
from tests.support.real.processes import Server

ADOPTION_S = 15
SET_UP_S = 60
TOURNAMENT = " --tournament --rounds 2 --deals 1"


def query(url, statement, *values):
    with psycopg.connect(url) as connection:
        return connection.execute(statement, values or None).fetchall()


def until_steady(url, tables):
    """The tables have their games, and every node has had its lease long enough to take over."""
    deadline = time.monotonic() + SET_UP_S
    steady = "SELECT bool_and(lease_ends - steady_since > %s) FROM nodes"
    while (
        query(url, "SELECT count(*) FROM tables WHERE playing")[0][0] < tables * 0.9
        or not (query(url, steady, 2 * LEASE_S + 1)[0][0])
    ):
        assert time.monotonic() < deadline, "the tables did not get going"
        time.sleep(0.2)


def until_adopted(node, fail):
    """Gives how long it took from the failure until every table of the node had another."""
    ((node_id, tables),) = query(
        node.database,
        "SELECT n.id, count(t.id) FROM nodes n LEFT JOIN tables t"
        " ON t.node_id = n.id WHERE url = %s GROUP BY 1",
        node.url,
    )
    began = time.monotonic()
    fail()
    unadopted = "SELECT 1 FROM tables WHERE closed_at IS NULL AND coalesce(node_id, %s) = %s LIMIT 1"
    while query(node.database, unadopted, node_id, node_id):
        assert time.monotonic() - began < ADOPTION_S, "the tables were not adopted in time"
        time.sleep(0.2)
    return f"{tables} tables adopted in {time.monotonic() - began:.1f} s"


def kill(nodes, _):
    return until_adopted(nodes[0], nodes[0].kill)


def freeze(nodes, _):
    try:
        adopted = until_adopted(nodes[0], lambda: nodes[0].process.send_signal(signal.SIGSTOP))
        time.sleep(2)
    finally:
        nodes[0].process.send_signal(signal.SIGCONT)
    return adopted


def restart_postgresql(_, postgres, seconds=LEASE_S + 1):
    postgres.stop("immediate")
    time.sleep(seconds)
    postgres.start()
    return f"crashed, and down for {seconds} s"


def roll(nodes, _):
    handovers = []
    for node in nodes:
        handovers.append(until_adopted(node, node.stop))
        node.start()
    return "; ".join(handovers)


FAILURES = {
    "kill": kill,
    "freeze": freeze,
    "postgresql": restart_postgresql,
    "outage": partial(restart_postgresql, seconds=LONG_OUTAGE_S + 2),
    "rolling": roll,
}


def run(failure, postgres, args):
    url = postgres.new_database()
    with ExitStack() as stack:
        nodes = []
        for _ in range(3):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            nodes.append(stack.enter_context(Server(folder, "--load-test", database=url)))
        flags = f"--game {args.game} --tables {args.tables} --seats 3 --think 0.5 --drop-rate 0.005 --json"
        flags += TOURNAMENT if args.tournament else f" --seconds {args.seconds} --ramp-up 3"
        flags += "".join(f" --server {node.address}" for node in nodes)
        command = [sys.executable, "-m", "teahouse_command", "load", *flags.split()]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as load:
            try:
                until_steady(url, args.tables)
                if args.tournament:  # the failure is to strike the node that runs it
                    ((host,),) = query(url, "SELECT url FROM nodes JOIN tournaments ON node_id = nodes.id")
                    nodes.sort(key=lambda node: node.url != host)
                what = FAILURES[failure](nodes, postgres)
                report = json.loads(load.communicate(timeout=args.seconds + 120)[0])
            finally:
                load.kill()
        results = [pb.GameResult.FromString(record) for (record,) in query(url, "SELECT record FROM results")]
        escapes = sum(share.escaped for result in results for share in result.shares)
        audit = nodes[1].audit()
        logs = "".join(node.log.read_text() for node in nodes)
    figures = " | ".join(str(report[name]) for name in ("moves", "games", "resumes", "errors", "lost_moves"))
    print(
        f"| {failure} | {what} | {figures} | {escapes} | {'FAILED' if audit.returncode else 'passed'} |",
        flush=True,
    )
    if failed := bool(load.returncode or escapes or audit.returncode or "Traceback" in logs):
        print(json.dumps(report), audit.stderr, logs[-4000:], sep="\n", file=sys.stderr)
    return not failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("failures", nargs="*", metavar="FAILURE", help=f"{', '.join(FAILURES)}; default: all")
    parser.add_argument("--game", default="doudizhu")
    parser.add_argument("--tables", type=int, default=90)
    parser.add_argument("--seconds", type=float, default=35)
    parser.add_argument("--tournament", action="store_true", help="of two deals, with 80 tables at most")
    args = parser.parse_args()
    print("| Failure | What happened | Moves | Games | Resumes | Errors | Lost moves | Escapes | Audit |")
    print("|---" * 9 + "|")
    with Postgres(durable=True) as postgres:
        passed = [run(failure, postgres, args) for failure in args.failures or FAILURES]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
