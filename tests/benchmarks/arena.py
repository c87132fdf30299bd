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

from teahouse_arena import Game, Match
from teahouse_arena.intervals import mean_interval
from teahouse_arena.match import play_out
from teahouse_arena.players import BUILT_IN, LEVELS
from teahouse_protocol import pb
from teahouse_server.games.doudizhu import RULES
from teahouse_server.games.doudizhu.bot.plan import best_split
from teahouse_server.games.doudizhu.bot.threats import spare_odds

MODEST = {pb.Doudizhu.PHASE_GRAB: "decline", pb.Doudizhu.PHASE_YIELD: "keep"}


class TimedBot:
    def __init__(self, level, cold):
        self.level = level
        self.cold = cold
        self.times_ms = {"wall": [], "cpu": []}

    def __call__(self, turn):
        if self.cold:
            best_split.cache_clear()
            spare_odds.cache_clear()
        wall, cpu = time.perf_counter(), time.thread_time()
        move = RULES.bot_move(turn.view, turn.seat, self.level)
        self.times_ms["cpu"].append(1000 * (time.thread_time() - cpu))
        self.times_ms["wall"].append(1000 * (time.perf_counter() - wall))
        return turn.notation.write(move)


class RandomHint:
    """Picks evenly among the hints. The arena's own `random` picks among all legal plays."""

    def __init__(self):
        self.chance = None

    def __call__(self, turn):
        self.chance = self.chance or random.Random(hashlib.sha256(turn.game_id.encode()).digest())
        return turn.notation.write(self.chance.choice(RULES.hints(turn.view, turn.seat).moves))


def opponent(name):
    return RandomHint() if name == "random" else BUILT_IN[name]


def modest(player):
    """The same player, never grabbing and never yielding."""
    return lambda turn: MODEST.get(turn.view.doudizhu.phase) or player(turn)


def measure_wins(args, bot):
    match = Match(Game("doudizhu", seats=args.seats), bot, opponent(args.against))

    def renew_opponent(game, own_seats):
        if game.landlord not in own_seats:  # the deal's second game
            match.against = opponent(args.against)

    match.on_game = renew_opponent
    measured, figures = match.run(args.deals, args.seed), {}
    for label, key in (
        ("as landlord", "landlord_win_rate"),
        ("as farmers", "farmer_win_rate"),
        ("both sides", "win_rate"),
    ):
        rate, (low, high) = measured[key], measured[f"{key}_interval"]
        print(f"{label:12} wins {rate:.1%} (95% interval {low:.1%} to {high:.1%})")
        figures |= {key: rate, f"{key}_interval": [low, high]}
    return figures


def bold_move(game, deal, seat, bot):
    """Which of "grab" and "yield" the bot answers with in this seat, if either, when no other seat does."""
    turn = game.reset(deal)
    while usual := MODEST.get(turn.view.doudizhu.phase):
        if turn.seat == seat and (answer := bot(turn)) != usual:
            return answer
        turn = game.step(usual)
    return None


def score(game, deal, seat, player, others):
    game.reset(deal)
    play_out(game, seat, player, others)
    return game.scores[seat]


def measure_roles(args, bot):
    """Each seat of each deal is tried. Where the bot is modest too, the games are the same and gain 0."""
    gains = {"grab": [], "yield": []}
    taken = dict.fromkeys(gains, 0)
    game = Game("doudizhu", seats=args.seats, roles=True)
    for deal in (f"{args.seed}/{number}" for number in range(args.deals)):
        for each in gains.values():
            each.append(0)
        for seat in range(1, args.seats + 1):
            if choice := bold_move(game, deal, seat, bot):
                judged, never = (
                    score(game, deal, seat, player, modest(opponent(args.against)))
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
