"""Each day's figures, and dropping all that is kept by the day."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, delete, func, or_, select, tuple_

from teahouse_protocol import pb
from teahouse_server.days import Calendar
from teahouse_server.storage import gains
from teahouse_server.storage.accounts import Standing
from teahouse_server.storage.prepared import Prepared
from teahouse_server.storage.schema import (
    accounts,
    daily_escapes,
    daily_gains,
    daily_games,
    daily_totals,
    results,
)

DAYS_KEPT = 90
WINNERS = 5
PRUNE_ROWS = 500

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


def add_game(connection: Connection, day: int, shard: int, shares: Mapping[int, pb.GameResult.Share]) -> None:
    """`shares` are by account. Each node has a `shard` of its own, so that none waits for another's row."""
    _ADD_GAME.run(connection, {"day": day, "shard": shard})
    rows = [
        {"day": day, "account_id": each, "escapes": int(it.escaped), "points": it.points, "coins": it.coins}
        for each, it in sorted(shares.items())
    ]
    _ADD_SHARE.run_each(connection, rows)


def first_day(connection: Connection, calendar: Calendar, today: int) -> int:
    """The earliest day whose figures are known. A database may have games from before they were kept."""
    first: int = connection.scalar(select(func.min(daily_games.c.day))) or today
    first_game_at = connection.scalar(select(results.c.ended_at).order_by(results.c.id).limit(1))
    if first_game_at is None or calendar.day(first_game_at) >= first:
        opened_at = connection.scalar(select(func.min(accounts.c.created_at)))
        first = min(first, today if opened_at is None else calendar.day(opened_at))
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
    """Returns how many rows it dropped. After many there may be more."""
    gains.drop_keys(connection, today)
    oldest = today - DAYS_KEPT + 1
    dropped = 0
    for table, first_kept in (
        (daily_gains, today),
        (daily_escapes, today),
        (daily_totals, oldest),
        (daily_games, oldest),
    ):
        key = table.primary_key.columns
        old = select(*key).where(table.c.day < first_kept).limit(PRUNE_ROWS - dropped)
        dropped += connection.execute(delete(table).where(tuple_(*key).in_(old))).rowcount
    return dropped
