"""Simulate the server and its clients under faults, audit all that happens, and print the figures."""

import argparse
import gc
import sys
import time
import traceback
from collections import Counter

from tests.simulation.episode import GAMES, Failed, simulate


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="run whole episodes until so many have ended")
    parser.add_argument("--seed", type=int, default=1, help="of the first episode; the next has the next")
    arguments = parser.parse_args()
    gc.freeze()
    gc.set_threshold(50_000)
    started = time.perf_counter()
    try:
        figures = simulate(arguments.seed, arguments.games)
    except Failed as failure:
        traceback.print_exception(failure.__cause__)
        sys.exit(f"\n{failure}")
    by_kind = {
        game: Counter({ending: count for (kind, ending), count in figures.endings.items() if kind == game})
        for game in GAMES
    }
    for title, counts in (
        *((f"games of {game}", endings) for game, endings in by_kind.items()),
        ("rarer events", figures.rarities),
        ("moves", figures.moves),
        ("faults injected", figures.faults),
        ("checks that depend on chance", figures.checks),
    ):
        print(f"{counts.total():>11,} {title}")
        for name, count in sorted(counts.items()):
            print(f"{count:>15,} {name}")
    print(f"Seeds {arguments.seed} to {arguments.seed + len(figures.digests) - 1}: no complaint.")
    print(f"Digest of all that was sent: {figures.digest}")
    print(
        f"{figures.simulated_s / 3600:.1f} simulated hours in {time.perf_counter() - started:.1f} s"
        f" ({time.process_time():.1f} s of CPU)."
    )


if __name__ == "__main__":
    main()
