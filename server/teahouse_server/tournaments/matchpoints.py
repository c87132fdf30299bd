"""What each seat gets for a deal. The names in the structs are a stored format."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from teahouse_protocol import pb

BOT = 0
"""In place of an account's id."""
MOST_SERVER_MOVES = 3
ABSENT_SHARE = 0.4
"""Of the top."""


class SeatResult(Struct, frozen=True, array_like=True):
    account_id: int
    score: int = 0
    own_moves: int = 0
    server_moves: int = 0


class TableResult(Struct, omit_defaults=True):
    seats: list[SeatResult]
    """By direction."""
    game_id: str = ""
    """Empty if the deal was not played to its end here."""
    struck: bool = False
    """The organiser has made it void."""

    @property
    def void(self) -> bool:
        return self.struck or not self.game_id


Deal = list[TableResult]


class Mark(NamedTuple):
    table: int
    direction: int
    account_id: int
    score: int
    matchpoints: float
    adjustment: pb.Tournament.Adjustment.ValueType


def top(tables: int) -> int:
    return 2 * (tables - 1)


def compare(scores: Sequence[int], tables: int) -> list[float]:
    """For the scores in one direction, at those of the tables where the deal is not void."""
    ordered = sorted(scores)
    return [
        (bisect_left(ordered, score) + bisect_right(ordered, score)) * tables / len(scores) - 1
        for score in scores
    ]


def absentees(deals: Iterable[Deal]) -> set[int]:
    """Those for whom the server moved in these deals, and who made no move themselves."""
    seats = [seat for deal in deals for table in deal for seat in table.seats if seat.account_id != BOT]
    moved = {seat.account_id for seat in seats if seat.own_moves}
    return {seat.account_id for seat in seats if seat.server_moves} - moved


def marks(deal: Deal, missed_round: Collection[int] = ()) -> Iterator[Mark]:
    """By table, and then by direction."""
    most, played = top(len(deal)), [table for table in deal if not table.void]
    earned = [
        iter(compare([table.seats[place].score for table in played], len(deal)))
        for place in range(len(deal[0].seats))
    ]
    for number, table in enumerate(deal, 1):
        for place, seat in enumerate(table.seats):
            adjustment, score = pb.Tournament.ADJUSTMENT_UNSPECIFIED, seat.score
            points = most / 2 if table.void else next(earned[place])
            if table.void:
                adjustment, score = pb.Tournament.ADJUSTMENT_VOID, 0
            elif seat.account_id in missed_round:
                adjustment, points = pb.Tournament.ADJUSTMENT_MISSED, ABSENT_SHARE * most
            elif seat.account_id != BOT and seat.server_moves > MOST_SERVER_MOVES:
                adjustment, points = pb.Tournament.ADJUSTMENT_STOOD_IN, min(points, ABSENT_SHARE * most)
            yield Mark(number, place + 1, seat.account_id, score, points, adjustment)
