"""The CPU time of hints in both games of Dou Dizhu, from the game's state to the serialised reply.

It times the worst hand known in each, and every turn of seeded deals in which each seat takes the first hint.
Exits 1 if a worst hand misses the target.
"""

import statistics
import sys
import time
import timeit
from collections import defaultdict

from teahouse_protocol import pb
from teahouse_protocol.cards import read_ranks
from teahouse_protocol.draw import Draw
from teahouse_server.games import classic, doudizhu
from teahouse_server.lobby import encoding
from teahouse_server.table.game_api import Setup

WORST_HANDS = {
    doudizhu.RULES: "3456789TJQKA" * 3 + "22SSXX",
    classic.RULES: "33344455566677788899",
}
TARGET_US = 1000
DEALS = 200
SEATS = (1, 2, 3)
RUNS = 10


def reply_us(rules, view_of, seat):
    """Takes the steps of the server's first answer in a turn."""

    def answer():
        return encoding.hints(1, rules.hints(view_of(seat), seat).SerializeToString())

    return 1e6 * timeit.timeit(answer, timer=time.process_time, number=RUNS) / RUNS


def worst_hand(rules, hand):
    """Returns the number of hints and their median time."""
    cards = [rank * 4 for rank in read_ranks(hand)]
    view = pb.GameView(**{rules.name: {"phase": "PHASE_PLAY", "hands": [{"seat": 1, "cards": cards}]}})
    median = statistics.median(reply_us(rules, lambda _: view, 1) for _ in range(50))
    return len(rules.hints(view, 1).moves), median


def turns(rules):
    """Returns the times of the turns on which cards are played, by the kind of turn."""
    times = defaultdict(list)
    for seed in range(DEALS):
        game = rules.start(Setup(SEATS, Draw(seed.to_bytes(32, "big"), {}), landlord=1))
        while game.question:
            (seat,) = game.question.seats
            view = game.view(seat)
            seen, spent = getattr(view, rules.name), reply_us(rules, game.view, seat)
            if not seen.history:
                times["opening leads"].append(spent)
            times["turns that follow" if seen.HasField("to_beat") else "leads"].append(spent)
            times["turns in all"].append(spent)
            game.move(seat, rules.hints(view, seat).moves[0])
    return times


def main():
    slowest = 0
    for rules, hand in WORST_HANDS.items():
        hints, median = worst_hand(rules, hand)
        slowest = max(slowest, median)
        print(f"{rules.name}: {hints} hints for the worst hand, of {len(hand)} cards: {median:.0f} µs")
        for kind, times in sorted(turns(rules).items()):
            print(f"  mean of {len(times):,} {kind}: {statistics.mean(times):.0f} µs")
    if slowest >= TARGET_US:
        sys.exit(f"A worst hand must take under {TARGET_US} µs.")


if __name__ == "__main__":
    main()
