"""What a move costs one node and its PostgreSQL, at several rates. Costs are for one move. Linux only.

The node has one core; PostgreSQL and the driver share the other. From the root of a checkout:
python -m tests.benchmarks.node_cost
"""

import os
import resource
import sys
from contextlib import closing

from tests.benchmarks.bench.players.driver import Driver
from tests.benchmarks.bench.players.teahouse import TeahouseTable
from tests.benchmarks.bench.players.wire import Loop
from tests.benchmarks.bench.process import Process
from tests.benchmarks.failover import query
from tests.support.postgresql import Postgres
from tests.support.real.processes import free_port

TABLES, RATES, SECONDS = 500, (250, 1000, 2000), 8
COUNTS = "SELECT commits, pg_current_wal_lsn() - '0/0', pg_database_size(current_database()) FROM nodes"


def main():
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    node_core, other_core = sorted(os.sched_getaffinity(0))[:2]
    os.sched_setaffinity(0, {other_core})
    port = free_port()
    with Postgres(durable=True) as postgres, closing(Loop(port)) as loop:
        url = postgres.new_database()
        command = [
            sys.executable,
            "-m",
            "teahouse_server",
            "serve",
            "--load-test",
            "--port",
            port,
            "--database",
            url,
        ]
        node, database = (
            Process(command, node_core, postgres.folder / "node.log"),
            Process([], other_core, None),
        )
        database.pid = postgres.pid
        try:
            node.start()
            driver = Driver(loop, node)
            driver.seat(TeahouseTable, TABLES)
            print("| Moves/s | Node, µs | p99, ms | Commits/s | PostgreSQL, µs | WAL, bytes | Kept, bytes |")
            print("|---" * 7 + "|")
            for rate in RATES:
                (before,), cpu_s = query(url, COUNTS), database.cpu_s()
                window = driver.play(rate, SECONDS)
                cpu_s, (after,) = database.cpu_s() - cpu_s, query(url, COUNTS)
                commits, wal, kept = (now - then for now, then in zip(after, before, strict=True))
                figures = [rate, window.cpu_us, window.p99_ms, commits / SECONDS]
                figures += [1e6 * cpu_s / window.moves, wal / window.moves, kept / window.moves]
                print("| " + " | ".join(f"{each:,.0f}" for each in figures) + " |", flush=True)
        finally:
            node.stop()


if __name__ == "__main__":
    main()
