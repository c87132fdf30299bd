"""Times hints for the worst 42-card hand known. Exits 1 if the median misses the target."""

import statistics
import sys
import timeit

from teahouse_protocol import pb
from teahouse_protocol.cards import read_ranks
from teahouse_server.games.doudizhu import RULES

WORST_HAND = "3456789TJQKA" * 3 + "22SSXX"
TARGET_MS = 5
RUNS = 300


def main() -> int:
    cards = [rank * 4 for rank in read_ranks(WORST_HAND)]
    view = pb.GameView(doudizhu=pb.Doudizhu.View(phase=pb.Doudizhu.PHASE_PLAY, landlord=1))
    view.doudizhu.hands.add(seat=1, count=len(cards), cards=cards)
    hints = RULES.hints(view, 1)
    times_ms = [1000 * each for each in timeit.repeat(lambda: RULES.hints(view, 1), number=1, repeat=RUNS)]
    median = statistics.median(times_ms)
    print(
        f"{len(hints.moves)} hints for {len(cards)} cards: median {median:.2f} ms, "
        f"slowest {max(times_ms):.2f} ms of {RUNS} runs (target: under {TARGET_MS} ms)"
    )
    return 0 if median < TARGET_MS else 1


if __name__ == "__main__":
    sys.exit(main())
