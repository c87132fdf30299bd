"""Each account's gains this week and this month, kept as games end so that a leaderboard adds nothing up."""

from collections.abc import Iterable
from functools import partial

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_server.lobby.observer import TableObserver
from teahouse_server.lobby.runner import Runner
from teahouse_server.runtime.days import Calendar
from teahouse_server.storage import pruning
from teahouse_server.storage.engine.batch import Work
from teahouse_server.storage.engine.prepared import Prepared
from teahouse_server.storage.ledger import COINS, POINTS
from teahouse_server.storage.results import shares_by_account
from teahouse_server.storage.schema import period_totals
from teahouse_server.table.effects import Settlement
from teahouse_server.table.state import Visibility

FIRST_DAY = {
    pb.GetLeaderboard.PERIOD_WEEK: Calendar.monday,
    pb.GetLeaderboard.PERIOD_MONTH: Calendar.first_of_month,
}
DAYS_KEPT = 40
"""From a period's first day."""

_ADD = Prepared(
    "INSERT INTO period_totals (account_id, day, period, currency, total)"
    " VALUES (:account_id, :day, :period, :currency, :amount) ON CONFLICT (account_id, day, period, currency)"
    " DO UPDATE SET total = period_totals.total + excluded.total"
)
_TAKE = Prepared(
    "UPDATE period_totals SET total = total - :amount"
    " WHERE account_id = :account_id AND day = :day AND period = :period AND currency = :currency"
)


class PeriodTotals(TableObserver):
    def __init__(self, calendar: Calendar) -> None:
        self._calendar = calendar

    def work_with_game(self, runner: Runner, settlement: Settlement, now: int) -> Work | None:
        if settlement.visibility is Visibility.TEST:
            return None
        rows = _rows(self._calendar.day(now), settlement.result)
        return partial(_ADD.run_each, rows=rows) if rows else None


def take_back(connection: Connection, games: Iterable[tuple[int, pb.GameResult]]) -> None:
    """What these games moved. Each comes with its day."""
    _TAKE.run_each(connection, [row for day, result in games for row in _rows(day, result)])


def _rows(day: int, result: pb.GameResult) -> list[dict[str, object]]:
    return [
        {"account_id": each, "day": first(day), "period": period, "currency": currency, "amount": amount}
        for each, share in sorted(shares_by_account(result).items())
        for period, first in FIRST_DAY.items()
        for currency, amount in ((POINTS, share.points), (COINS, share.coins))
        if amount
    ]


def prune(connection: Connection, today: int) -> int:
    return pruning.past_days(connection, [period_totals], today - DAYS_KEPT + 1)
