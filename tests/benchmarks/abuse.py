"""Fifty ordinary tables play while a client exceeds each limit in turn, on loopback. Linux only.

Run it from the root of a checkout: python -m tests.benchmarks.abuse
"""

import asyncio
import multiprocessing
import random
import re
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from teahouse_client import connect
from tests.benchmarks.offences import DROPPED, OFFENCES, Offender, Stopped
from tests.support.real.processes import Server

TABLES, THINK_S, TARGET_MS = 50, 0.25, 100
SHORTEST_S, LONGEST_S, MOST_TRIES = 12, 30, 1000
"""The shortest is long enough that a p99 rests on some twenty-five moves."""
# Lowered only so that they are reached in seconds.
SETTINGS = "[limits]\nconnections = 1500\nprivate_tables = 200\nhandshake_seconds = 2\nlogin_seconds = 5"


def resident_mib(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def offend(port, network, name):
    """Repeats the offence until it has met its limit and some time has passed."""
    offence, expected = OFFENCES[name]
    offender, outcomes, began = Offender(port, network), Counter(), time.monotonic()
    for _ in range(MOST_TRIES):
        if time.monotonic() - began > (SHORTEST_S if outcomes[expected] else LONGEST_S):
            break
        try:
            offence(offender)
        except Stopped as stopped:
            outcomes[str(stopped)] += 1
        except TimeoutError:
            outcomes["no answer"] += 1
        except OSError:
            outcomes[DROPPED] += 1
        time.sleep(0.001)
    return outcomes


async def play(client, latencies):
    while True:
        await client.ready()
        while (decision := await client.decision()) is not None:
            due = time.monotonic() + THINK_S * random.uniform(0.5, 1.5)
            move = (await client.hints()).moves[0]
            await asyncio.sleep(due - time.monotonic())
            await client.move(move, decision)
            latencies.append(time.monotonic() - due)


async def seat_ordinary_players(server, latencies):
    players = []
    for _ in range(TABLES * 3):
        client = await connect(server.address)
        await client.log_in_as_guest()
        await client.sit("doudizhu-3")
        players.append(asyncio.create_task(play(client, latencies)))
    return players


def dismiss(players):
    """Raises the error of any who stopped early."""
    for player in players:
        if player.done():
            player.result()
        player.cancel()


async def measure(server):
    latencies, passed = [], True
    players = await seat_ordinary_players(server, latencies)
    print("| Limit exceeded | The offender met | Moves | p99, ms | Server, MiB |\n|---|---|---|---|---|")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for network, name in enumerate(["none", *OFFENCES], 1):
            latencies.clear()
            if name == "none":
                outcomes = await asyncio.sleep(SHORTEST_S, Counter())
            else:
                outcomes = await asyncio.wrap_future(pool.submit(offend, server.port, network, name))
            p99 = sorted(latencies)[int(len(latencies) * 0.99)] * 1000
            met = ", ".join(f"{outcome} × {count}" for outcome, count in outcomes.items() if count)
            print(
                f"| {name} | {met} | {len(latencies)} | {p99:.0f} | {resident_mib(server.process.pid):.0f} |",
                flush=True,
            )
            passed &= p99 < TARGET_MS and (name == "none" or outcomes[OFFENCES[name][1]] > 0)
    dismiss(players)
    return passed


def main():
    with tempfile.TemporaryDirectory() as folder:
        (settings := Path(folder, "abuse.toml")).write_text(SETTINGS)
        with Server(Path(folder), "--config", settings) as server:
            passed = asyncio.run(measure(server)) and "Traceback" not in server.log.read_text()
            print("Passed." if passed else f"Failed.\n{server.log.read_text()[-2000:]}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
