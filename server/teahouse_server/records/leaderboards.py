"""Leaderboards: the people who have played and are not banned, with equal totals sharing a place."""

from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnCollection,
    ColumnElement,
    Connection,
    Select,
    Subquery,
    cast,
    func,
    or_,
    select,
    true,
    union_all,
)

from teahouse_protocol import pb
from teahouse_server.records import periods
from teahouse_server.runtime.days import Calendar
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage.accounts import Account, Standing
from teahouse_server.storage.ledger import COINS, POINTS
from teahouse_server.storage.paging import Paging
from teahouse_server.storage.schema import accounts, period_totals, tallies, tournament_entrants, tournaments

TOURNAMENTS = "tournaments"
WITH_PERIODS = (POINTS, COINS, TOURNAMENTS)
LOWEST_OWN_PLACE = 10_000
"""Finding one's own place means counting all who are ahead, so the count stops here."""


class Placing(NamedTuple):
    place: int
    account: Account
    total: int


class Page(NamedTuple):
    placings: list[Placing]
    following: str
    own: Placing | None


class Since(NamedTuple):
    period: int
    day: int
    moment: int


def start_of(period: pb.GetLeaderboard.Period.ValueType, calendar: Calendar, now: int) -> Since | None:
    if period == pb.GetLeaderboard.PERIOD_UNSPECIFIED:
        return None
    day = periods.FIRST_DAY[period](calendar.day(now))
    return Since(period, day, calendar.start(day))


class _Board(NamedTuple):
    total: ColumnElement[int]
    account_id: ColumnElement[int]
    listed: ColumnElement[bool]
    """Bans and bots aside. It can be answered from an index alone."""
    high_enough: ColumnElement[bool]
    """Kept apart: given this and a closer bound on the total, SQLite seeks by this one."""
    rows: Select[*tuple[Any, ...]]
    """An account, and then its total."""


def _exclusions(account: ColumnCollection[str, Any], now: int) -> list[ColumnElement[bool]]:
    """Each keeps an account off every board."""
    return [account.banned_until > now, account.standing == Standing.BOT]


def _people_beaten(since: Since | None) -> Subquery:
    """Each account and its total. Tournaments are few enough to be added up when asked."""
    entrant = tournament_entrants.c
    counted = select(tournaments.c.id).where(tournaments.c.ended_at >= (since.moment if since else 0))
    totals = select(entrant.account_id, cast(func.sum(entrant.people_beaten), BigInteger).label("total"))
    placed = entrant.people_beaten.is_not(None), entrant.tournament_id.in_(counted)
    return totals.where(*placed).group_by(entrant.account_id).subquery()


def _board(by: str, now: int, since: Since | None) -> _Board:
    listed: ColumnElement[bool]
    high_enough: ColumnElement[bool] = true()
    total: ColumnElement[int]
    account_id: ColumnElement[int]
    if by == TOURNAMENTS:
        sums = _people_beaten(since)
        total, account_id, query = sums.c.total, sums.c.account_id, account_store.SELECT
        listed = (accounts.c.id == account_id) & (accounts.c.standing == Standing.PLAYER)
    elif since:
        kept = period_totals.c
        total, account_id, query = kept.total, kept.account_id, account_store.SELECT.join(period_totals)
        listed = (kept.day == since.day) & (kept.period == since.period) & (kept.currency == by)
        high_enough = total > 0
    elif by in (POINTS, COINS):
        total, account_id, query = accounts.c[by], accounts.c.id, account_store.SELECT
        listed = (accounts.c.standing == Standing.PLAYER) & (accounts.c.played == true())
    else:
        total, account_id, query = tallies.c.total, tallies.c.account_id, account_store.SELECT.join(tallies)
        listed, high_enough = tallies.c.name == by, total > 0
    # IS NOT TRUE keeps the planner from choosing the index of bans.
    admitted = or_(*_exclusions(accounts.c, now)).is_not(true())
    rows = query.add_columns(total.label("total")).where(listed, admitted)
    return _Board(total, account_id, listed, high_enough, rows)


def read(
    connection: Connection, by: str, own_id: int, paging: Paging, now: int, since: Since | None = None
) -> Page:
    board = _board(by, now, since)
    query = board.rows.order_by(board.total.desc(), board.account_id.desc())
    passed, place, last_total, parts = 0, 0, None, [query.where(board.high_enough)]
    if after := paging.after(4):
        passed, place = (min(max(each, 0), 2**31) for each in after[:2])
        last_total, last_id = after[2:]
        # As two ranges, since SQLite would seek a pair by its first value alone and scan all who are tied.
        parts = [
            query.where(board.total == last_total, board.account_id < last_id),
            query.where(board.total < last_total, board.high_enough),
        ]
    rows, more = paging.fetch(connection, *parts)
    placings = []
    for *account, total in rows:
        passed += 1
        if total != last_total:
            place, last_total = passed, total
        placings.append(Placing(place, Account(*account), total))
    following = f"{passed}:{place}:{last_total}:{placings[-1].account.id}" if more else ""
    return Page(placings, following, None if after else _own(connection, board, own_id, now))


def _own(connection: Connection, board: _Board, own_id: int, now: int) -> Placing | None:
    found = connection.execute(board.rows.where(board.account_id == own_id, board.high_enough)).first()
    if found is None:
        return None
    *account, total = found
    others = accounts.alias().c
    left_out = union_all(*(select(others.id).where(each) for each in _exclusions(others, now)))
    ahead = select(board.account_id).where(
        board.listed, board.total > total, board.account_id.not_in(left_out)
    )
    count = connection.execute(select(func.count()).select_from(ahead.limit(LOWEST_OWN_PLACE).subquery()))
    place = count.scalar_one() + 1
    return Placing(place if place <= LOWEST_OWN_PLACE else 0, Account(*account), total)
