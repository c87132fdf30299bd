"""Who sits with whom in a round."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product

from teahouse_protocol.draw import Stream
from teahouse_server.tournaments.matchpoints import BOT

Seating = list[list[int]]
"""For each table, its accounts by direction."""

MOST_TRIES = 20_000
"""Of a player at a table, in the search for a round with no second meeting. That is some 20 ms."""


def seat_round(order: Sequence[int], seats: int, earlier: Sequence[Seating], draw: Stream) -> Seating:
    """`order` is that of the standings, best first. In the first round it is drawn."""
    tables = _Search(order if earlier else draw.shuffled(order), seats, earlier).tables()
    if len(tables) == 1:
        tables.append([])
    return [draw.shuffled([*table, *[BOT] * (seats - len(table))]) for table in tables]


class _Search:
    def __init__(self, order: Sequence[int], seats: int, earlier: Sequence[Seating]) -> None:
        self._order = list(order)
        self._seats = seats
        self._tries_left = MOST_TRIES
        self._met: defaultdict[int, set[int]] = defaultdict(set)
        self._with_bots: Counter[int] = Counter()
        for table in (table for seating in earlier for table in seating):
            people = [each for each in table if each != BOT]
            for one, other in permutations(people, 2):
                self._met[one].add(other)
            self._with_bots.update(people if len(people) < len(table) else ())

    def tables(self) -> Seating:
        """The one that bots fill comes last."""
        best: list[int] | None = None
        for short in self._short_tables():
            if best is None or self._meetings(short) < self._meetings(best):
                best = short
            self._tries_left -= len(self._order)
            if not self._meetings(short) and (full := self._strangers(self._without(short))) is not None:
                return [*full, short] if short else full
            if self._tries_left <= 0:
                break
        assert best is not None
        full = self._fewest_meetings(self._without(best))
        return [*full, best] if best else full

    def _without(self, table: list[int]) -> list[int]:
        return [each for each in self._order if each not in table]

    def _short_tables(self) -> Iterator[list[int]]:
        """Of those who have sat with bots least, from the foot of the standings up."""
        size = len(self._order) % self._seats
        from_the_foot = self._order[::-1]
        due = sorted(from_the_foot, key=self._with_bots.__getitem__)
        most = self._with_bots[due[size - 1]] if size else -1
        certain = [each for each in due if self._with_bots[each] < most]
        possible = [each for each in due if self._with_bots[each] == most]
        return ([*certain, *more] for more in combinations(possible, size - len(certain)))

    def _strangers(self, waiting: list[int], table: Sequence[int] = (), start: int = 0) -> Seating | None:
        """Seats each with the nearest whom they have not met, and goes back if that leaves others stuck."""
        if len(table) == self._seats:
            rest = self._strangers(waiting)
            return None if rest is None else [list(table), *rest]
        if not table:
            return self._strangers(waiting[1:], waiting[:1]) if waiting else []
        for place in range(start, len(waiting)):
            self._tries_left -= 1
            if self._tries_left <= 0:
                return None
            if self._met[waiting[place]].isdisjoint(table):
                others = waiting[:place] + waiting[place + 1 :]
                if (found := self._strangers(others, [*table, waiting[place]], place)) is not None:
                    return found
        return None

    def _fewest_meetings(self, waiting: list[int]) -> Seating:
        """Fills each table in turn, and then swaps players while that parts more of those who have met."""
        tables = []
        while waiting:
            table = [waiting.pop(0)]
            while len(table) < self._seats:
                table.append(min(waiting, key=lambda each: len(self._met[each].intersection(table))))
                waiting.remove(table[-1])
            tables.append(table)
        while any(self._swap(one, other) for one in tables if self._meetings(one) for other in tables):
            pass
        return tables

    def _swap(self, one: list[int], other: list[int]) -> bool:
        before = self._meetings(one) + self._meetings(other)
        for here, there in product(range(self._seats), repeat=2) if one is not other else ():
            one[here], other[there] = other[there], one[here]
            if self._meetings(one) + self._meetings(other) < before:
                return True
            one[here], other[there] = other[there], one[here]
        return False

    def _meetings(self, table: Sequence[int]) -> int:
        return sum(other in self._met[one] for one, other in combinations(table, 2))
