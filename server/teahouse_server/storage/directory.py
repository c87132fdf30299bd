"""What the nodes of a cluster publish about their tables and players, for each other's lists."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Integer, and_, bindparam, cast, false, func, select, update

from teahouse_protocol import pb
from teahouse_server.storage.paging import Paging
from teahouse_server.storage.schema import accounts, presence, seats, tables

_OPEN = tables.c.closed_at.is_(None)


def publish(connection: Connection, entries: Sequence[pb.TableList.Entry]) -> None:
    rows = [
        {
            "table_id": entry.table_id,
            "players": sum(not seat.bot for seat in entry.seats),
            "playing": entry.playing,
            "listing": entry.SerializeToString(),
        }
        for entry in entries
    ]
    if rows:
        connection.execute(update(tables).where(tables.c.id == bindparam("table_id")), rows)


def matching(place: pb.Place, code: str, audience: str | None) -> ColumnElement[bool]:
    """The tables that a place names, among those that this audience (None for an admin) may find."""
    if place.HasField("code"):
        return false() if audience == "test" else tables.c.code == code
    if place.HasField("room_id"):
        return and_(tables.c.room_id == place.room_id, tables.c.audience == (audience or "public"))
    this = tables.c.id == min(place.table_id, 2**31 - 1)
    return this if audience is None else and_(this, tables.c.audience == audience)


def find(connection: Connection, which: ColumnElement[bool]) -> list[int]:
    return list(connection.scalars(select(tables.c.id).where(_OPEN, which).limit(1)))


def room_counts(connection: Connection, audience: str) -> dict[str, tuple[int, int, int]]:
    """Tables, players and games."""
    sums = (func.count(), func.sum(tables.c.players), func.sum(cast(tables.c.playing, Integer)))
    query = (
        select(tables.c.room_id, *sums).where(_OPEN, tables.c.audience == audience).group_by(tables.c.room_id)
    )
    return {room_id: (count, players, games) for room_id, count, players, games in connection.execute(query)}


def table_list(connection: Connection, room_id: str, audience: str, paging: Paging) -> pb.TableList:
    query = select(tables.c.id, tables.c.listing).where(_OPEN, tables.c.listing.is_not(None))
    rows, following = paging.oldest_first(
        connection, query.filter_by(room_id=room_id, audience=audience), tables.c.id
    )
    return pb.TableList(
        tables=[pb.TableList.Entry.FromString(listing) for _, listing in rows], next=following
    )


def tables_of(connection: Connection, game: str, paging: Paging) -> tuple[list[int], str]:
    rows, following = paging.oldest_first(
        connection, select(tables.c.id).where(_OPEN, tables.c.game == game), tables.c.id
    )
    return [table_id for (table_id,) in rows], following


def online(connection: Connection, paging: Paging, now: int) -> pb.Online:
    columns: list[Any] = [accounts.c.id.label("account_id"), accounts.c.name, presence.c.address]
    columns += [seats.c.table_id, tables.c.room_id, (accounts.c.muted_until > now).label("muted")]
    query = select(*columns).select_from(
        presence.join(accounts).outerjoin(seats).outerjoin(tables, tables.c.id == seats.c.table_id)
    )
    rows, following = paging.oldest_first(connection, query, accounts.c.id)
    return pb.Online(
        players=[pb.Online.Player(**row._asdict()) for row in rows],
        next=following,
        total=connection.execute(select(func.count()).select_from(presence)).scalar_one(),
        games=connection.execute(select(func.count()).where(_OPEN, tables.c.playing)).scalar_one(),
    )
