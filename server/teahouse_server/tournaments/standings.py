"""The deals that have ended, and the standings that follow from them. Standings are never stored."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from teahouse_server.tournaments import matchpoints
from teahouse_server.tournaments.matchpoints import ABSENT_SHARE, BOT, Deal, Mark, SeatResult

DIGITS = 6
"""Sums are rounded to so many, so that the order of adding parts no equals."""


class Line(NamedTuple):
    account_id: int
    place: int
    matchpoints: float
    percent: float
    score: int


class _Round(NamedTuple):
    tops: int
    matchpoints: Mapping[int, float]
    scores: Mapping[int, int]
    absentees: set[int]


class Scoreboard:
    def __init__(self, deals_in_a_round: int, deals: list[Deal]) -> None:
        self.deals = deals
        self._size = deals_in_a_round
        self._rounds: dict[int, _Round] = {}

    def round_of(self, deal: int) -> int:
        return (deal - 1) // self._size + 1

    def record(self, number: int, deal: Deal) -> None:
        """The next deal, or a new version of an earlier one."""
        self.deals[number - 1 : number] = [deal]
        self._rounds.pop(self.round_of(number), None)

    def marks(self, deal: int) -> list[Mark]:
        return list(matchpoints.marks(self.deals[deal - 1], self.absentees(self.round_of(deal))))

    def absentees(self, round_number: int) -> set[int]:
        """Those who were seated in a round that is over, and missed all of it."""
        return self._round(round_number).absentees

    @property
    def seatings(self) -> list[list[list[int]]]:
        """For each round that has had a deal, each table's accounts."""
        return [
            [[seat.account_id for seat in table.seats] for table in deal]
            for deal in self.deals[:: self._size]
        ]

    def seats(self) -> Iterator[SeatResult]:
        return (seat for deal in self.deals for table in deal for seat in table.seats)

    def standings(self, still_in: Mapping[int, bool], *, final: bool = False) -> list[Line]:
        """For these accounts, best first. One that never had a seat has a place only while it may get one."""
        rounds = [self._round(number) for number in range(1, self.round_of(len(self.deals)) + 1)]
        tops, keyed = sum(each.tops for each in rounds), []
        for account_id, is_in in still_in.items():
            ranked = any(account_id in each.scores for each in rounds) or (
                bool(rounds) and is_in and not final
            )
            total = sum(each.matchpoints.get(account_id, ABSENT_SHARE * each.tops) for each in rounds)
            score = sum(each.scores.get(account_id, 0) for each in rounds)
            keyed.append(((ranked, is_in, round(total, DIGITS) if ranked else 0, score), account_id))
        keyed.sort(key=lambda each: each[0], reverse=True)
        places: dict[Sequence[float], int] = {}
        lines = []
        for position, (key, account_id) in enumerate(keyed, 1):
            ranked, _, total, score = key
            place = places.setdefault(key, position) if ranked else 0
            lines.append(Line(account_id, place, total, 100 * total / tops if tops else 0, score))
        return lines

    def _round(self, number: int) -> _Round:
        if number not in self._rounds:
            deals = self.deals[(number - 1) * self._size : number * self._size]
            absent = matchpoints.absentees(deals) if len(deals) == self._size else set()
            points: defaultdict[int, float] = defaultdict(float)
            scores: Counter[int] = Counter()
            for deal in deals:
                for mark in matchpoints.marks(deal, absent):
                    if mark.account_id != BOT:
                        points[mark.account_id] += mark.matchpoints
                        scores[mark.account_id] += mark.score
            tops = sum(matchpoints.top(len(deal)) for deal in deals)
            self._rounds[number] = _Round(tops, points, scores, absent)
        return self._rounds[number]
