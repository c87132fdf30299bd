"""How often the strongest of 24 bots wins an evening: by matchpoints, and by total score on separate deals.

Run as `python -m tests.benchmarks.duplicate_skill`. It uses the server's own pairing, rules and standings.
"""

import argparse
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean

from teahouse_arena.intervals import wilson
from teahouse_protocol import pb
from teahouse_protocol.draw import Draw, Stream
from teahouse_server.app import GAMES
from teahouse_server.table.game_api import Setup
from teahouse_server.tournaments.matchpoints import SeatResult, TableResult
from teahouse_server.tournaments.pairing import seat_round
from teahouse_server.tournaments.standings import Scoreboard

ENTRANTS, SEATS = range(1, 25), (1, 2, 3)


def move(rules, view, seat, entrant, chance):
    """Entrant 1 is the normal bot, and the rest easy. From the 7th they slip, on 5% to 40% of moves."""
    if entrant > 6 and chance.random() < 0.05 + 0.35 * (entrant - 7) / 17:
        return chance.choice(rules.hints(view, seat).moves)
    return rules.bot_move(view, seat, pb.BOT_LEVEL_NORMAL if entrant == 1 else pb.BOT_LEVEL_EASY)


def play(rules, table, seed, chance):
    game = rules.start(Setup(SEATS, Draw(seed, {}), duplicate=True))
    while game.outcome is None:
        seat = game.question.seats[0]
        game.move(seat, move(rules, game.view(seat), seat, table[seat - 1], chance))
    scores = {seat: share.score for seat, share in game.outcome.shares.items()}
    return TableResult(
        [SeatResult(each, scores.get(seat, 0), 1) for seat, each in enumerate(table, 1)], "game"
    )


def evening(args, duplicate, seed):
    """The strongest's share of first place, and its place."""
    rules, chance, board = GAMES[args.game], random.Random(seed), Scoreboard(args.deals, [])
    keys = dict.fromkeys(ENTRANTS, 0)
    for _ in range(args.rounds):
        order = sorted(chance.sample(ENTRANTS, len(ENTRANTS)), key=keys.get, reverse=True)
        seating = seat_round(order, len(SEATS), board.seatings, Stream(chance.randbytes(32), "seating"))
        for _ in range(args.deals):
            shared = chance.randbytes(32)
            deal = [
                play(rules, each, shared if duplicate else chance.randbytes(32), chance) for each in seating
            ]
            board.record(len(board.deals) + 1, deal)
        lines = board.standings(dict.fromkeys(ENTRANTS, True))
        keys = {line.account_id: -line.place if duplicate else line.score for line in lines}
    counts = Counter(keys.values())
    return (keys[1] == max(counts)) / counts[keys[1]], 1 + sum(each > keys[1] for each in keys.values())


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.duplicate_skill", description=__doc__)
    parser.add_argument("--game", default="classic", choices=("classic", "doudizhu"))
    for flag, default in {"evenings": 300, "rounds": 4, "deals": 3, "seed": 1, "jobs": 2}.items():
        parser.add_argument(f"--{flag}", type=int, default=default)
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.evenings)
    with ProcessPoolExecutor(args.jobs) as pool:
        for name, duplicate in (("matchpoints", True), ("total score on separate deals", False)):
            wins, places = zip(*pool.map(partial(evening, args, duplicate), seeds), strict=True)
            low, high = wilson(wins)
            print(
                f"By {name} the strongest wins {fmean(wins):.1%} ({low:.1%} to {high:.1%}),"
                f" and its mean place is {fmean(places):.1f}"
            )


if __name__ == "__main__":
    main()
