"""A hundred clients repeat each kind of request in turn, while fifty ordinary tables play. Linux only.

Run it from the root of a checkout: python -m tests.benchmarks.request_costs
The server has its default limits and a large database. Exits 1 if a target is missed.
"""

import argparse
import asyncio
import multiprocessing
import os
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.abuse import TARGET_MS, dismiss, resident_mib, seat_ordinary_players
from tests.benchmarks.request_costs import clients, large_database
from tests.support.real.processes import Server

CLIENTS, TARGET_MIB, PATIENCE_S = 100, 100, 120
_SPAWN = multiprocessing.get_context("spawn")


def reactor_cpu_s(pid):
    """With the database's thread, which is the next to start. Passwords are hashed on a later one."""
    threads = sorted(Path(f"/proc/{pid}/task").iterdir(), key=lambda task: int(task.name))[:2]
    stats = [(thread / "stat").read_text().rpartition(")")[2].split() for thread in threads]
    return sum(int(fields[11]) + int(fields[12]) for fields in stats) / os.sysconf("SC_CLK_TCK")


async def window(server, latencies, until):
    """What `until` returns, the tables' p99, the reactor's share of a core, and the server's peak memory."""
    pid = server.process.pid
    latencies.clear()
    began, cpu_before, peak = time.monotonic(), reactor_cpu_s(pid), 0
    waiting = asyncio.ensure_future(until)
    while not (await asyncio.wait([waiting], timeout=0.1))[0]:
        peak = max(peak, resident_mib(pid))
    share = (reactor_cpu_s(pid) - cpu_before) / (time.monotonic() - began)
    return waiting.result(), sorted(latencies)[int(len(latencies) * 0.99)] * 1000, share, peak


async def receive(pipe):
    if not await asyncio.to_thread(pipe.poll, PATIENCE_S):
        raise TimeoutError("the repeating clients fell silent")
    return pipe.recv()


async def measure(server, options):
    latencies = []
    players = await seat_ordinary_players(server, latencies)
    _, p99, usual_share, usual_mib = await window(server, latencies, asyncio.sleep(options.seconds))
    print(
        "| Request | Served a second | Refused | CPU each, ms | Reactor busy | Tables' p99, ms | MiB more |"
    )
    print(f"|{'---|' * 7}\n| none | | | | {usual_share:.0%} | {p99:.0f} | |", flush=True)
    passed = True
    for number, kind in enumerate(options.only):
        accounts = range(number * CLIENTS + 1, (number + 1) * CLIENTS + 1)
        addresses = [f"127.1.{number}.{host + 1}" for host in range(options.addresses)]
        ours, theirs = _SPAWN.Pipe()
        arguments = theirs, server.port, kind, accounts, addresses, options.seconds
        (process := _SPAWN.Process(target=clients.run, args=arguments, daemon=True)).start()
        theirs.close()
        await receive(ours)
        outcomes, p99, share, mib = await window(server, latencies, receive(ours))
        await asyncio.to_thread(process.join, PATIENCE_S)
        served, refused = outcomes["served"] / options.seconds, outcomes["refused"] / options.seconds
        each_ms = 1000 * (share - usual_share) / served
        figures = f"{served:,.0f} | {refused:.0f} | {each_ms:.2f} | {share:.0%} | {p99:.0f}"
        print(f"| {kind} | {figures} | {mib - usual_mib:.0f} |", flush=True)
        passed &= p99 < TARGET_MS and mib - usual_mib < TARGET_MIB and process.exitcode == 0
    dismiss(players)
    return passed


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.request_costs", description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="for each kind of request")
    parser.add_argument("--addresses", type=int, default=CLIENTS, choices=range(1, CLIENTS + 1), metavar="N")
    parser.add_argument(
        "--only", nargs="+", choices=clients.KINDS, default=list(clients.KINDS), metavar="KIND"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="requests-", dir=".") as name:
        folder = Path(name)
        arguments = folder / "teahouse.db", CLIENTS * len(options.only)
        (building := _SPAWN.Process(target=large_database.build, args=arguments)).start()
        building.join()
        if building.exitcode:
            return 1
        (settings := folder / "settings.toml").write_text(large_database.SETTINGS)
        with Server(folder, "--config", settings) as server:
            passed = asyncio.run(measure(server, options)) and "Traceback" not in server.log.read_text()
            print("Passed." if passed else f"Failed.\n{server.log.read_text()[-2000:]}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
