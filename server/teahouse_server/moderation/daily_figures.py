"""Each day's figures: counting games towards them, and reading them for an admin."""

from collections.abc import Iterable
from functools import partial

from sqlalchemy import Connection, func, or_, select

from teahouse_protocol import pb
from teahouse_server.api.request import Request
from teahouse_server.lobby.observer import TableObserver
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.services import Services
from teahouse_server.runtime.days import Calendar
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage import pruning
from teahouse_server.storage.accounts import Standing
from teahouse_server.storage.engine.batch import Work
from teahouse_server.storage.engine.prepared import Prepared
from teahouse_server.storage.results import shares_by_account
from teahouse_server.storage.schema import accounts, counters, daily_games, daily_totals
from teahouse_server.table.effects import Settlement
from teahouse_server.table.state import Visibility

DAYS_KEPT = 90
WINNERS = 5

_ADD_GAME = Prepared(
    "INSERT INTO daily_games (day, shard, games) VALUES (:day, :shard, 1)"
    " ON CONFLICT (day, shard) DO UPDATE SET games = daily_games.games + 1"
)
_ADD_SHARE = Prepared(
    "INSERT INTO daily_totals (day, account_id, games, escapes, points, coins)"
    " VALUES (:day, :account_id, 1, :escapes, :points, :coins) ON CONFLICT (day, account_id)"
    " DO UPDATE SET games = daily_totals.games + 1, escapes = daily_totals.escapes + excluded.escapes,"
    " points = daily_totals.points + excluded.points, coins = daily_totals.coins + excluded.coins"
)


class DayCounter(TableObserver):
    def __init__(self, services: Services) -> None:
        self._services = services

    def work_with_game(self, runner: Runner, settlement: Settlement, now: int) -> Work | None:
        if settlement.result.ending == pb.ENDING_VOID or settlement.visibility is Visibility.TEST:
            return None
        day, shard = self._services.calendar.day(now), self._services.node.id or 0
        return partial(_add_game, day=day, shard=shard, result=settlement.result)


def _add_game(connection: Connection, day: int, shard: int, result: pb.GameResult) -> None:
    """Each node has a `shard` of its own, so that none waits for another's row."""
    _ADD_GAME.run(connection, {"day": day, "shard": shard})
    rows = [
        {"day": day, "account_id": each, "escapes": int(it.escaped), "points": it.points, "coins": it.coins}
        for each, it in sorted(shares_by_account(result).items())
    ]
    _ADD_SHARE.run_each(connection, rows)


def _first_day(connection: Connection, calendar: Calendar, today: int) -> int:
    """The earliest whose figures are known."""
    opened_at = connection.scalar(select(func.min(accounts.c.created_at)))
    kept_since = connection.scalar(select(counters.c.value).filter_by(name="figures_since")) or 0
    first = today if opened_at is None else calendar.day(max(opened_at, kept_since))
    return min(today, max(first, today - DAYS_KEPT + 1))


def figures(connection: Connection, calendar: Calendar, days: Iterable[int]) -> list[pb.DailyFigures.Day]:
    return [_figures(connection, calendar, day) for day in days]


def _figures(connection: Connection, calendar: Calendar, day: int) -> pb.DailyFigures.Day:
    totals = daily_totals.c
    players, escapes = connection.execute(
        select(func.count(), func.sum(totals.escapes)).where(totals.day == day)
    ).one()
    games = connection.scalar(select(func.sum(daily_games.c.games)).where(daily_games.c.day == day))
    made = accounts.c.created_at.between(calendar.start(day), calendar.start(day + 1) - 1)
    new_accounts = connection.scalar(select(func.count()).where(made, accounts.c.standing != Standing.TEST))
    name = select(accounts.c.name).where(accounts.c.id == totals.account_id).scalar_subquery()
    winners = connection.execute(
        select(name.label("name"), totals.points, totals.coins)
        .where(totals.day == day, or_(totals.points > 0, totals.coins > 0))
        .order_by(totals.points.desc(), totals.coins.desc(), totals.account_id)
        .limit(WINNERS)
    )
    return pb.DailyFigures.Day(
        date=calendar.date(day),
        players=players,
        new_accounts=new_accounts or 0,
        games=int(games or 0),
        escapes=int(escapes or 0),
        winners=[pb.DailyFigures.Winner(**row._asdict()) for row in winners],
    )


def prune(connection: Connection, today: int) -> int:
    return pruning.past_days(connection, [daily_totals, daily_games], today - DAYS_KEPT + 1)


DAYS_PER_COMMIT = 7
"""A day is added up from a row for each of its players, and moves must not wait for a whole page."""


async def get_daily_figures(request: Request, body: pb.GetDailyFigures) -> None:
    store, calendar = request.context.store, request.context.calendar
    admin_id, today = request.user.account_id, calendar.day(request.context.epoch())
    paging = request.paging(body.page)
    (after,) = paging.after(1) or (today + 1,)

    await store.run(account_store.require_admin, admin_id)
    remaining = range(min(today, after - 1), await store.run(_first_day, calendar, today) - 1, -1)
    days = remaining[: paging.size]
    page = pb.DailyFigures(next=str(days[-1]) if len(remaining) > len(days) else "")
    for start in range(0, len(days), DAYS_PER_COMMIT):
        page.days.extend(await store.run(figures, calendar, days[start : start + DAYS_PER_COMMIT]))
    request.answer(pb.Reply(daily_figures=page))
