"""Counts the blunders of one player, in every seat of whole deals. It exits with 1 if there are any."""

import argparse
import json
import sys
from collections import Counter

from teahouse_arena import Game, open_player
from tests.support.blunders import play_and_check


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["classic", "doudizhu"])
    parser.add_argument("--seats", type=int, default=3)
    parser.add_argument("--player", default="normal")
    parser.add_argument("--deals", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    game, counts = Game(args.game, seats=args.seats, roles=True), Counter()
    with open_player(args.player) as player:
        for number in range(args.deals):
            for kind, (state, answer) in play_and_check(game, f"{args.seed}/{number}", player).items():
                counts[kind] += 1
                shown = {name: state[name] for name in ("seat", "landlord", "hand", "counts", "to_beat")}
                print(f"deal {number}: {kind}: {answer} in {shown}", flush=True)
    print(json.dumps(vars(args) | {"blunders": counts}))
    sys.exit(bool(counts))


if __name__ == "__main__":
    main()
