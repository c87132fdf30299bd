"""Plays the Dou Dizhu bot against other players, each of whom gets only a seat's view. Ends with JSON.

wins:  each deal is played twice, with the bot as the landlord and as all the farmers. Nobody grabs or yields.
roles: one seat's grab and yield decisions, against never grabbing and never yielding, on the same deals.
"""

import argparse
import hashlib
import json
import random
import statistics
import time

from teahouse_protocol import pb
from teahouse_protocol.draw import Draw
from teahouse_server.games.doudizhu import RULES, moves
from teahouse_server.games.doudizhu.bot.plan import best_split
from teahouse_server.games.doudizhu.bot.threats import spare_odds
from teahouse_server.table.game_api import NOBODY, Setup

LEVELS = {"normal": pb.BOT_LEVEL_NORMAL, "easy": pb.BOT_LEVEL_EASY}
MODEST = {pb.Doudizhu.PHASE_GRAB: moves.grab(False), pb.Doudizhu.PHASE_YIELD: moves.yield_role(False)}
Z_95 = 1.96


class TimedBot:
    def __init__(self, level, cold):
        self.level = level
        self.cold = cold
        self.times_ms = {"wall": [], "cpu": []}

    def __call__(self, view, seat):
        if self.cold:
            best_split.cache_clear()
            spare_odds.cache_clear()
        wall, cpu = time.perf_counter(), time.thread_time()
        move = RULES.bot_move(view, seat, self.level)
        self.times_ms["cpu"].append(1000 * (time.thread_time() - cpu))
        self.times_ms["wall"].append(1000 * (time.perf_counter() - wall))
        return move


def opponent(name, deal):
    if name in LEVELS:
        return lambda view, seat: RULES.bot_move(view, seat, LEVELS[name])
    if name == "first-hint":
        return lambda view, seat: RULES.hints(view, seat).moves[0]
    chance = random.Random(deal)
    return lambda view, seat: chance.choice(RULES.hints(view, seat).moves)


def modest(player):
    """The same player, never grabbing and never yielding."""
    return lambda view, seat: MODEST.get(view.doudizhu.phase) or player(view, seat)


def deals(args):
    return (hashlib.sha256(f"{args.seed}/{number}".encode()).digest() for number in range(args.deals))


def start(deal, seats):
    return RULES.start(Setup(tuple(range(1, seats + 1)), Draw(deal, {})))


def play(game, seat, player, others):
    """The seat's share, when `player` sits there and `others` everywhere else."""
    while game.question:
        asked = game.question.seats[0]
        game.move(asked, (player if asked == seat else others)(game.view(asked), asked))
    return game.outcome.shares[seat]


def wilson(wins):
    count, rate = len(wins), statistics.fmean(wins)
    centre = rate + Z_95**2 / (2 * count)
    margin = Z_95 * (rate * (1 - rate) / count + Z_95**2 / (4 * count**2)) ** 0.5
    return [(centre + side * margin) / (1 + Z_95**2 / count) for side in (-1, 1)]


def mean_interval(samples):
    margin = Z_95 * statistics.stdev(samples) / len(samples) ** 0.5
    return [statistics.fmean(samples) + side * margin for side in (-1, 1)]


def measure_wins(args, bot):
    as_landlord, as_farmers = [], []
    for deal in deals(args):
        ours, theirs = modest(bot), modest(opponent(args.against, deal))
        game = start(deal, args.seats)
        landlord = game.view(NOBODY).doudizhu.marked_seat
        as_landlord.append(play(game, landlord, ours, theirs).won)
        as_farmers.append(not play(start(deal, args.seats), landlord, theirs, ours).won)
    # A deal's two games share their cards, so the deal is the sample. That errs on the wide side.
    both = [statistics.fmean(pair) for pair in zip(as_landlord, as_farmers, strict=True)]
    figures = {}
    for label, key, wins in (
        ("as landlord", "landlord_win_rate", as_landlord),
        ("as farmers", "farmer_win_rate", as_farmers),
        ("both sides", "win_rate", both),
    ):
        rate, (low, high) = statistics.fmean(wins), wilson(wins)
        print(f"{label:12} wins {rate:.1%} (95% interval {low:.1%} to {high:.1%})")
        figures |= {key: rate, f"{key}_interval": [low, high]}
    return figures


def bold_move(game, seat, bot):
    """Which of "grab" and "yield" the bot answers with in this seat, if either, when no other seat does."""
    while (phase := game.view(NOBODY).doudizhu.phase) in MODEST:
        asked = game.question.seats[0]
        if asked == seat and bot(game.view(seat), seat) != MODEST[phase]:
            return "grab" if phase == pb.Doudizhu.PHASE_GRAB else "yield"
        game.move(asked, MODEST[phase])
    return None


def measure_roles(args, bot):
    """Each seat of each deal is tried. Where the bot is modest too, the games are the same and gain 0."""
    gains = {"grab": [], "yield": []}
    taken = dict.fromkeys(gains, 0)
    for deal in deals(args):
        for each in gains.values():
            each.append(0)
        for seat in range(1, args.seats + 1):
            if choice := bold_move(start(deal, args.seats), seat, bot):
                judged, never = (
                    play(start(deal, args.seats), seat, player, modest(opponent(args.against, deal))).score
                    for player in (bot, modest(bot))
                )
                gains[choice][-1] += (judged - never) / args.seats
                taken[choice] += 1
    gains["both"] = [sum(pair) for pair in zip(*gains.values(), strict=True)]
    taken["both"] = sum(taken.values())
    figures = {}
    for choice, samples in gains.items():
        gain, (low, high) = statistics.fmean(samples), mean_interval(samples)
        print(f"{choice:6} {taken[choice]} times: {gain:+.3f} points a deal ({low:+.3f} to {high:+.3f})")
        figures |= {f"{choice}_gain": gain, f"{choice}_gain_interval": [low, high]}
    return figures


def report_times(clocks):
    """On a busy machine the wall clock also counts other programs' turns."""
    figures = {}
    for clock, times in clocks.items():
        median, p99 = statistics.median(times), sorted(times)[len(times) * 99 // 100]
        print(
            f"{len(times)} decisions, {clock} ms: median {median:.2f}, p99 {p99:.2f}, most {max(times):.2f}"
        )
        figures |= {f"{clock}_median_ms": median, f"{clock}_p99_ms": p99}
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seats", type=int, choices=RULES.seat_counts, default=RULES.usual_seats)
    parser.add_argument("--against", choices=["random", "first-hint", *LEVELS], default="first-hint")
    parser.add_argument("--deals", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--level", choices=LEVELS, default="normal", help="of the bot that is measured")
    parser.add_argument("--measure", choices=["wins", "roles"], default="wins")
    parser.add_argument("--cold", action="store_true", help="empty the bot's caches before each decision")
    args = parser.parse_args()
    if args.deals < 2:
        parser.error("--deals must be at least 2, for an interval")
    print(
        f"{args.level} bot against {args.against}: {args.seats} seats, {args.deals} deals, seed {args.seed}"
    )
    bot = TimedBot(LEVELS[args.level], args.cold)
    figures = (measure_wins if args.measure == "wins" else measure_roles)(args, bot)
    print(json.dumps(vars(args) | figures | report_times(bot.times_ms)))


if __name__ == "__main__":
    main()
