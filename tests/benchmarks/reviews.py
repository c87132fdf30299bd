"""Times reviews at a real server, and other tables' moves with and without them. Ends with JSON.

Run it from the root of a checkout: python -m tests.benchmarks.reviews
"""

import argparse
import asyncio
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

from teahouse_client import connect
from tests.support.real.processes import Server


async def finished_games(address, game, count):
    """Of a player who makes the first hint, against normal bots."""
    async with await connect(address) as client:
        await client.log_in_as_guest()
        await client.open_private(game)
        await client.fill_with_bots(fast=True)
        ids = [(await client.play_game(lambda _, hints: hints.moves[0])).game.id for _ in range(count)]
        return client.token, ids


async def others_p99_ms(address, tables, seconds):
    words = (
        "load",
        "--server",
        address,
        "--game",
        "bobing",
        "--tables",
        tables,
        "--seconds",
        seconds,
        "--think",
        0.25,
        "--json",
    )
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "teahouse_command", *map(str, words), stdout=asyncio.subprocess.PIPE
    )
    return json.loads((await process.communicate())[0])["p99_ms"]


async def measure(address, args):
    token, ids = await finished_games(address, args.game, args.games)
    figures = {"p99_ms_without": await others_p99_ms(address, args.tables, args.seconds)}
    load, times = asyncio.create_task(others_p99_ms(address, args.tables, args.seconds)), []
    async with await connect(address) as client:
        await client.log_in_with_token(token)
        for game_id, seat in ((game_id, seat) for seat in (1, 2, 3) for game_id in ids if not load.done()):
            began = time.perf_counter()
            await client.review(game_id, seat=seat)
            times.append(time.perf_counter() - began)
    return figures | {
        "reviewed_throughout": load.done(),
        "p99_ms_with": await load,
        "reviews": len(times),
        "median_s": statistics.median(times),
        "most_s": max(times),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=["classic", "doudizhu"], default="classic")
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--seconds", type=int, default=20)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), "--load-test") as server:
        print(json.dumps(vars(args) | asyncio.run(measure(server.address, args))))


if __name__ == "__main__":
    main()
