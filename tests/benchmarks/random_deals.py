"""Random classic deals a second, in the arena's game and in RLCard's environment. Ends with JSON.

The two take turns, round by round. The first run installs RLCard in an environment of its own.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

from teahouse_arena import Game
from tests.benchmarks.rlcard_match.__main__ import HERE, install

WANTED_RATIO = 3
RLCARD = """
import random, sys, time
import rlcard
environment, chance = rlcard.make("doudizhu", config={"seed": 0}), random.Random(0)
for line in sys.stdin:
    start = time.process_time()
    for _ in range(int(line)):
        state, _ = environment.reset()
        while not environment.is_over():
            state, _ = environment.step(chance.choice(list(state["legal_actions"])))
        environment.get_payoffs()
    print(time.process_time() - start, flush=True)
"""


def our_seconds(seeds, chance):
    game, start = Game("classic"), time.process_time()
    for seed in seeds:
        turn = game.reset(seed)
        while turn:
            turn = game.step(chance.choice(turn.legal))
        assert sum(game.scores.values()) == 0
    return time.process_time() - start


def compare(our_seconds, description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--environment", type=Path, default=HERE.parents[2] / ".rlcard_cache", metavar="DIR")
    parser.add_argument("--deals", type=int, default=200, help="in each round")
    parser.add_argument("--rounds", type=int, default=5, help="after one that warms both up")
    args = parser.parse_args()
    if min(args.deals, args.rounds) < 1:
        parser.error("--deals and --rounds must be at least 1")
    command, chance, rounds = [install(args.environment), "-c", RLCARD], random.Random(0), []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as rlcard:
        for number in range(args.rounds + 1):
            print(args.deals, file=rlcard.stdin, flush=True)
            theirs = float(rlcard.stdout.readline())
            ours = our_seconds(range(number * args.deals, (number + 1) * args.deals), chance)
            rounds.append((args.deals / ours, args.deals / theirs))
    ours, theirs = map(statistics.median, zip(*rounds[1:], strict=True))
    print(f"Deals a CPU second: Teahouse {ours:.0f}, RLCard {theirs:.0f}, {ours / theirs:.1f} times as many")
    print(json.dumps({"teahouse_deals_per_s": ours, "rlcard_deals_per_s": theirs, "ratio": ours / theirs}))
    if ours < WANTED_RATIO * theirs:
        sys.exit(f"That is less than {WANTED_RATIO} times.")


if __name__ == "__main__":
    compare(our_seconds, __doc__)
