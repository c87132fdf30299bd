"""Whole parties with random acts, races and crashes, under an auditor."""

import argparse
import logging
from collections import Counter

from tests.simulation.party.evening import Evening

parser = argparse.ArgumentParser(prog="python -m tests.simulation.party", description=__doc__)
parser.add_argument("--parties", type=int, default=20)
parser.add_argument("--rounds", type=int, default=200)
parser.add_argument("--seed", type=int, default=1)
args = parser.parse_args()
logging.disable(logging.WARNING)
figures = Counter()
for seed in range(args.seed, args.seed + args.parties):
    try:
        figures += Evening(seed).run(args.rounds)
    except Exception as complaint:
        complaint.add_note(f"Seed {seed}")
        raise
print(", ".join(f"{name}: {count:,}" for name, count in sorted(figures.items())))
