"""The command line of the simulations that play whole evenings."""

import argparse
import logging
from collections import Counter


def main(name, flag, about, play, **more_flags):
    parser = argparse.ArgumentParser(prog=f"python -m tests.simulation.{name}", description=about)
    parser.add_argument(flag, dest="count", type=int, default=20, metavar="N")
    parser.add_argument("--seed", type=int, default=1)
    for each, default in more_flags.items():
        parser.add_argument(f"--{each}", type=int, default=default)
    args = parser.parse_args()
    logging.disable(logging.ERROR)
    figures = Counter()
    for seed in range(args.seed, args.seed + args.count):
        try:
            figures += play(seed, args)
        except Exception as complaint:
            complaint.add_note(f"Seed {seed}")
            raise
    print(", ".join(f"{name}: {count:,}" for name, count in sorted(figures.items())))
