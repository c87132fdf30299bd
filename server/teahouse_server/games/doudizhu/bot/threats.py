"""Card counting (记牌): what the opponents may still hold, from what one seat has seen."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from math import comb

from teahouse_protocol import pb
from teahouse_protocol.cards import BIG_JOKER, RANKS, TWO, rank_of
from teahouse_protocol.plays.doudizhu import PAIR_RUNS, SMALLEST_BOMB, TRIPLE_RUNS, Kind, Play, copies

CACHED_ODDS = 2048

_SHAPES = {
    Kind.SINGLE: (1, 1, BIG_JOKER),
    Kind.PAIR: (2, 2, BIG_JOKER),
    Kind.TRIPLE: (3, 3, TWO),
    Kind.TRIPLE_PAIR: (3, 5, TWO),
    Kind.PAIR_RUN: (2, 2, PAIR_RUNS.ceiling),
    Kind.TRIPLE_RUN: (3, 3, TRIPLE_RUNS.ceiling),
    Kind.PLANE: (3, 5, TRIPLE_RUNS.ceiling),
}
"""Cards of each rank, the same with attached pairs, and the highest rank."""

_Odds = tuple[float, ...]
"""The chances that a hand can spare 0, 1, 2 and 3 cards of a rank without breaking a bomb."""


class Threats:
    def __init__(self, view: pb.Doudizhu.View, opponents: Collection[int]) -> None:
        seen = [card for action in view.history for card in action.played.cards]
        seen += [card for hand in view.hands for card in hand.cards]
        gone = Counter(map(rank_of, seen))
        unseen = {rank: copies(rank) - gone[rank] for rank in RANKS}
        pool = sum(unseen.values())
        self._hands: list[tuple[int, dict[int, _Odds]]] = []
        self._higher_plays: dict[Play, float] = {}
        for seat in opponents:
            hand = view.hands[seat - 1]
            if hand.cards:
                held = Counter(map(rank_of, hand.cards))
                odds = {rank: spare_odds(held[rank], hand.count, hand.count) for rank in RANKS}
            else:
                odds = {rank: spare_odds(unseen[rank], hand.count, pool) for rank in RANKS}
            self._hands.append((hand.count, odds))

    def higher_plays(self, play: Play) -> float:
        """How many plays that beat this one the opponents are expected to hold, bombs aside."""
        if play not in self._higher_plays:
            self._higher_plays[play] = 0 if play.is_bomb else self._count_higher_plays(play)
        return self._higher_plays[play]

    def _count_higher_plays(self, play: Play) -> float:
        width, with_pairs, ceiling = _SHAPES[play.kind]
        length = play.size // with_pairs
        expected = 0.0
        for size, odds in self._hands:
            if size < play.size:
                continue
            for top in range(play.rank + 1, ceiling + 1):
                chance = odds[top][width]
                for rank in range(top - length + 1, top):
                    chance *= odds[rank][width]
                expected += chance
        return expected


@lru_cache(maxsize=CACHED_ODDS)
def spare_odds(of_rank: int, hand: int, pool: int) -> _Odds:
    """For a hand drawn from a pool that holds so many cards of the rank."""
    ways = comb(pool, of_rank)
    exactly = [
        comb(hand, held) * comb(pool - hand, of_rank - held) / ways
        for held in range(min(of_rank + 1, SMALLEST_BOMB))
    ]
    return tuple(sum(exactly[width:]) for width in range(SMALLEST_BOMB))
