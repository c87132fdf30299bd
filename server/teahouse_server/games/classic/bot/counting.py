"""Card counting (记牌): what another seat may hold, from the cards played, the kitty and its passes."""

from collections import Counter
from functools import lru_cache
from math import comb

from teahouse_protocol.cards import ACE, BIG_JOKER, RANKS, SMALL_JOKER, TWO
from teahouse_protocol.plays.classic import classify
from teahouse_server.games.classic.bot.pattern import BOMB, SINGLE, Pattern, pattern_of
from teahouse_server.games.classic.bot.position import Position

_DOUBT_AFTER_PASS = {SINGLE: 0.8}
_USUAL_DOUBT_AFTER_PASS = 0.4
"""How much is left of the chance that a seat beats a play, once it has passed on one no higher."""


class HiddenHand:
    def __init__(self, size: int, known: Counter[int], pool: list[int], passes: dict[Pattern, int]) -> None:
        """`known` are surely in the hand; the rest come from `pool`, which is a count for each rank."""
        self.size = size
        self._known = [known.get(rank, 0) for rank in range(len(pool))]
        self._pool = pool
        self._pool_size = sum(pool)
        self._drawn = size - known.total()
        self._passes = passes
        self._holds = [
            _at_least(self._pool_size, self._drawn, *counts) for counts in zip(pool, self._known, strict=True)
        ]

    def beats(self, pattern: Pattern, rank: int) -> float:
        """The chance that it beats a play in kind. Except for singles, ranks are taken as independent."""
        if pattern == BOMB:
            return self._bombs_above(rank)
        if pattern.size > self.size:
            return 0.0
        chance = self._single_above(rank) if pattern == SINGLE else self._body_above(pattern, rank)
        if rank >= self._passes.get(pattern, BIG_JOKER):
            chance *= _DOUBT_AFTER_PASS.get(pattern, _USUAL_DOUBT_AFTER_PASS)
        return chance

    def goes_out_on(self, pattern: Pattern, rank: int) -> float:
        return self.beats(pattern, rank) if pattern.size == self.size else 0.0

    def _single_above(self, rank: int) -> float:
        higher, known = sum(self._pool[rank + 1 :]), sum(self._known[rank + 1 :])
        return 1.0 if known else _at_least(self._pool_size, self._drawn, higher, 0)[1]

    def _body_above(self, pattern: Pattern, rank: int) -> float:
        width, length, _ = pattern
        none = 1.0
        for top in range(rank + 1, (TWO if length == 1 else ACE) + 1):
            whole = 1.0
            for holds in self._holds[top - length + 1 : top + 1]:
                whole *= holds[width]
            none *= 1 - whole
        return 1 - none

    def _bombs_above(self, rank: int) -> float:
        if rank >= SMALL_JOKER or self.size < 2:
            return 0.0
        rocket = self._holds[SMALL_JOKER][1] * self._holds[BIG_JOKER][1]
        return 1 - (1 - rocket) * (1 - self._body_above(BOMB, rank))


def hidden_hands(position: Position) -> dict[int, HiddenHand]:
    """The two other seats' hands."""
    pool = [0] * RANKS.start + [4 if rank <= TWO else 1 for rank in RANKS]
    known = Counter(() if position.seat == position.landlord else position.kitty)
    for seat, ranks in position.history:
        for rank in ranks:
            pool[rank] -= 1
            if seat == position.landlord and known.get(rank):
                known[rank] -= 1
    for rank in (*position.hand, *known.elements()):
        pool[rank] -= 1
    return {
        seat: HiddenHand(
            size, known if seat == position.landlord else Counter(), pool, _passes(position, seat)
        )
        for seat, size in position.cards_left.items()
        if seat != position.seat
    }


def _passes(position: Position, seat: int) -> dict[Pattern, int]:
    """For each pattern, the lowest play of an opponent that the seat has passed on."""
    lowest: dict[Pattern, int] = {}
    last_seat, last_ranks = 0, position.hand
    for mover, ranks in position.history:
        if ranks:
            last_seat, last_ranks = mover, ranks
        elif mover == seat and position.landlord in (seat, last_seat) and (play := classify(last_ranks)):
            pattern = pattern_of(play)
            lowest[pattern] = min(play.rank, lowest.get(pattern, BIG_JOKER))
    return lowest


@lru_cache(maxsize=4096)
def _at_least(pool_size: int, drawn: int, copies: int, known: int) -> tuple[float, ...]:
    """The chances of at least 0 to 4 cards of a sort: `known`, and those drawn of the pool's `copies`."""
    hands = ways = comb(pool_size, drawn)
    chances = []
    for wanted in range(5):
        chances.append(ways / hands)
        if 0 <= (got := wanted - known) <= drawn:
            ways -= comb(copies, got) * comb(pool_size - copies, drawn - got)
    return tuple(chances)
