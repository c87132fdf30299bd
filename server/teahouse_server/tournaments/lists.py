"""Lists of tournaments: the lobby's, a profile's, and all of an account's."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, func, or_, select

from teahouse_protocol import pb
from teahouse_server.storage import accounts
from teahouse_server.storage.paging import USUAL_SIZE, Paging
from teahouse_server.storage.schema import tournament_entrants, tournaments
from teahouse_server.tournaments import stored
from teahouse_server.tournaments.tournament import ENTERED, Phase

_own, _all = tournament_entrants.alias().c, tournament_entrants.c
_ENTRANTS = (
    select(func.count())
    .where(_all.tournament_id == tournaments.c.id)
    .where(or_(_all.place.is_not(None), and_(stored.NOT_OVER, _all.status == ENTERED)))
    .scalar_subquery()
)


def _query(account_id: int, which: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    theirs = and_(_own.tournament_id == tournaments.c.id, _own.account_id == account_id)
    columns = select(tournaments, _own.status, _own.place, _own.percent, _ENTRANTS.label("entrants"))
    return columns.select_from(tournaments.outerjoin(_own.status.table, theirs)).where(which)


def _entry(row: Any, account_id: int) -> pb.TournamentList.Entry:
    return pb.TournamentList.Entry(
        code=row.code,
        setup=stored.setup_of(row.name, row.setup),
        entrants=row.entrants,
        begun=stored.decode_progress(row.progress).phase is not Phase.WAITING,
        ended_at=row.ended_at,
        organiser=row.organiser_id == account_id,
        entered=row.status == ENTERED,
        place=row.place,
        percent=row.percent,
    )


def _entered_by(account_id: int, *more: ColumnElement[bool]) -> ColumnElement[bool]:
    return tournaments.c.id.in_(select(_all.tournament_id).where(_all.account_id == account_id, *more))


def for_lobby(connection: Connection, account_id: int) -> pb.TournamentList:
    organised = select(tournaments.c.id).filter_by(organiser_id=account_id).order_by(tournaments.c.id.desc())
    query = _query(account_id, or_(stored.NOT_OVER, tournaments.c.id.in_(organised.limit(USUAL_SIZE))))
    entries = (_entry(row, account_id) for row in connection.execute(query.order_by(tournaments.c.id.desc())))
    sees_all = accounts.get(connection, account_id).admin
    return pb.TournamentList(
        entries=[each for each in entries if sees_all or each.setup.listed or each.organiser or each.entered]
    )


def for_profile(connection: Connection, account_id: int) -> pb.Profile:
    """Only those that are over, since a code lets anyone enter."""
    placed = _all.place.is_not(None)
    totals = select(func.count(), func.avg(_all.percent)).where(_all.account_id == account_id, placed)
    count, mean = connection.execute(totals).one()
    latest = _query(account_id, _entered_by(account_id, placed)).order_by(tournaments.c.ended_at.desc())
    rows = connection.execute(latest.limit(USUAL_SIZE)) if count else ()
    return pb.Profile(
        tournaments_played=count, mean_percent=mean, tournaments=[_entry(row, account_id) for row in rows]
    )


def of_account(
    connection: Connection, account_id: int, paging: Paging
) -> tuple[list[pb.TournamentList.Entry], str]:
    query = _query(account_id, or_(tournaments.c.organiser_id == account_id, _entered_by(account_id)))
    rows, following = paging.newest_first(connection, query, tournaments.c.id)
    return [_entry(row, account_id) for row in rows], following
