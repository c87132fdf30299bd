"""Measures a bot in whole games against itself. Ends with JSON.

time:  how long its decisions take.
roles: what one seat gains by its bids, grabs and yields over never making any. The seat moves round.
"""

import argparse
import json
import statistics
import time

from teahouse_arena import Game
from teahouse_arena.intervals import mean_interval
from teahouse_arena.match import play_out
from teahouse_arena.players import BUILT_IN, LEVELS

MODEST = {"bid 0", "decline", "keep"}


def measure_time(game, deals, bot):
    times_ms = {"wall": [], "cpu": []}

    def timed(turn):
        wall, cpu = time.perf_counter(), time.thread_time()
        answer = bot(turn)
        times_ms["cpu"].append(1000 * (time.thread_time() - cpu))
        times_ms["wall"].append(1000 * (time.perf_counter() - wall))
        return answer

    for deal in deals:
        game.reset(deal)
        play_out(game, 1, timed, timed)
    figures = {"decisions": len(times_ms["wall"])}
    for clock, times in times_ms.items():
        figures[f"{clock}_median_ms"] = statistics.median(times)
        figures[f"{clock}_p99_ms"] = sorted(times)[len(times) * 99 // 100]
        figures[f"{clock}_most_ms"] = max(times)
    return figures


def measure_roles(game, deals, bot):
    """Where the bot is modest too, the two games are the same and gain 0."""

    def modest(turn):
        return turn.legal[0] if turn.legal[0] in MODEST else bot(turn)

    def is_bold(deal, seat):
        turn = game.reset(deal)
        while turn.legal[0] in MODEST:
            if turn.seat == seat and bot(turn) not in MODEST:
                return True
            turn = game.step(others(turn))
        return False

    def score(deal, seat, player):
        game.reset(deal)
        play_out(game, seat, player, others)
        return game.scores[seat]

    others, gains, bold = bot if game.name == "classic" else modest, [], 0
    for number, deal in enumerate(deals):
        seat = game.seats[number % len(game.seats)]
        bold += (differs := is_bold(deal, seat))
        gains.append(score(deal, seat, bot) - score(deal, seat, modest) if differs else 0)
    return {"bold_deals": bold, "gain": statistics.fmean(gains), "gain_interval": mean_interval(gains)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["time", "roles"])
    parser.add_argument("game", choices=["classic", "doudizhu"])
    parser.add_argument("--seats", type=int, default=3)
    parser.add_argument("--level", choices=LEVELS, default="normal")
    parser.add_argument("--deals", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.deals < 2:
        parser.error("--deals must be at least 2, for an interval")
    game, deals = (
        Game(args.game, seats=args.seats, roles=True),
        [f"{args.seed}/{n}" for n in range(args.deals)],
    )
    measure = measure_time if args.measure == "time" else measure_roles
    print(json.dumps(vars(args) | measure(game, deals, BUILT_IN[args.level])))


if __name__ == "__main__":
    main()
