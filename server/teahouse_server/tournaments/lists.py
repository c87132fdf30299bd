"""Lists of tournaments: the lobby's, a profile's, and all of an account's."""

from typing import Any

from sqlalchemy import Boolean, ColumnElement, Connection, Integer, Select, and_, bindparam, func, or_, select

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


def _query(account_id: int | ColumnElement[int], which: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    theirs = and_(_own.tournament_id == tournaments.c.id, _own.account_id == account_id)
    columns = select(tournaments, _own.status, _own.place, _own.percent, _ENTRANTS.label("entrants"))
    return columns.select_from(tournaments.outerjoin(_own.status.table, theirs)).where(which)


def _entry(row: Any, account_id: int) -> pb.TournamentList.Entry:
    return pb.TournamentList.Entry(
        code=row.code,
        setup=stored.setup_of(row),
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


def _lobby_query() -> Select[*tuple[Any, ...]]:
    own_id = bindparam("own_id", type_=Integer)
    theirs = tournaments.c.organiser_id == own_id
    latest = select(tournaments.c.id).where(theirs).order_by(tournaments.c.id.desc()).limit(USUAL_SIZE)
    shown = or_(bindparam("sees_all", type_=Boolean), tournaments.c.listed, theirs, _own.status == ENTERED)
    which = or_(and_(stored.NOT_OVER, shown), tournaments.c.id.in_(latest))
    return _query(own_id, which).order_by(tournaments.c.id.desc())


_FOR_LOBBY = _lobby_query()
"""Built once, since every page in the lobby keeps asking."""


def for_lobby(connection: Connection, account_id: int) -> pb.TournamentList:
    sees_all = accounts.get(connection, account_id).admin
    rows = connection.execute(_FOR_LOBBY, {"own_id": account_id, "sees_all": sees_all})
    return pb.TournamentList(entries=[_entry(row, account_id) for row in rows])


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
