"""Measures the classic bot in whole games against itself. Ends with JSON.

time:    how long its decisions take, bids included.
bidding: what one seat gains by its bids over always passing, on the same deals. The seat moves round.
"""

import argparse
import json
import statistics
import time

from teahouse_arena.game import Game
from teahouse_arena.intervals import mean_interval
from teahouse_arena.match import play_out
from teahouse_arena.players import normal
from teahouse_protocol import pb
from teahouse_server.games.classic import bot, moves
from teahouse_server.games.classic.bot.plan import plan


def measure_time(game, deals, cold):
    times_ms = {"wall": [], "cpu": []}

    def timed(turn):
        view = turn.view.classic
        if cold:
            plan.cache_clear()
        wall, cpu = time.perf_counter(), time.thread_time()
        move = bot.move(view, turn.seat, pb.BOT_LEVEL_NORMAL)
        times_ms["cpu"].append(1000 * (time.thread_time() - cpu))
        times_ms["wall"].append(1000 * (time.perf_counter() - wall))
        return turn.notation.write(move)

    for deal in deals:
        game.reset(deal)
        play_out(game, 1, timed, timed)
    figures = {"decisions": len(times_ms["wall"])}
    for clock, times in times_ms.items():
        figures[f"{clock}_median_ms"] = statistics.median(times)
        figures[f"{clock}_p99_ms"] = sorted(times)[len(times) * 99 // 100]
        figures[f"{clock}_most_ms"] = max(times)
    return figures


def never_bids(turn):
    return turn.notation.write(moves.bid(0)) if is_bidding(turn) else normal(turn)


def is_bidding(turn):
    return turn.view.classic.phase == pb.Classic.PHASE_BID


def would_bid(game, deal, seat):
    game.reset(deal)
    turn = game.view(game.seat)
    while is_bidding(turn):
        answer = normal(turn)
        if turn.seat == seat and answer != never_bids(turn):
            return True
        turn = game.step(answer)
    return False


def measure_bidding(game, deals):
    """Where the bot passes too, the two games are the same and gain 0."""

    def score(deal, seat, player):
        game.reset(deal)
        play_out(game, seat, player, normal)
        return game.scores[seat]

    gains, bids = [], 0
    for number, deal in enumerate(deals):
        seat = game.seats[number % len(game.seats)]
        bidding = would_bid(game, deal, seat)
        bids += bidding
        gains.append(score(deal, seat, normal) - score(deal, seat, never_bids) if bidding else 0)
    return {"deals_bid": bids, "gain": statistics.fmean(gains), "gain_interval": mean_interval(gains)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["time", "bidding"])
    parser.add_argument("--deals", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cold", action="store_true", help="empty the cache of plans before each decision")
    args = parser.parse_args()
    if args.deals < 2:
        parser.error("--deals must be at least 2, for an interval")
    game = Game("classic", roles=True)
    deals = [f"{args.seed}/{number}" for number in range(args.deals)]
    figures = measure_time(game, deals, args.cold) if args.measure == "time" else measure_bidding(game, deals)
    print(json.dumps(vars(args) | figures))


if __name__ == "__main__":
    main()
