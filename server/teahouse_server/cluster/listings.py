"""Lists of rooms, tables and players across all nodes, from what each has published."""

from typing import Any

from sqlalchemy import Connection, Integer, cast, func, select

from teahouse_protocol import pb
from teahouse_server.cluster.routing import DUPLICATE, OPEN
from teahouse_server.cluster.table_replicas import Replicas
from teahouse_server.lobby import views
from teahouse_server.lobby.listings import RoomCounts
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import Presence
from teahouse_server.lobby.services import Services
from teahouse_server.storage.paging import Paging
from teahouse_server.storage.schema import accounts, nodes, presence, seats, tables
from teahouse_server.table.game_api import NOBODY
from teahouse_server.table.room import Room
from teahouse_server.table.state import Visibility


class ClusterListings:
    def __init__(
        self, services: Services, presence: Presence, tables: OpenTables, replicas: Replicas
    ) -> None:
        self._node = services.node
        self._store = services.store
        self._presence = presence
        self._tables = tables
        self._replicas = replicas

    async def look(self, place: pb.Place, visibility: Visibility) -> pb.TableSnapshot:
        if replica := await self._replicas.at(place, visibility):
            return views.snapshot(replica, NOBODY, replica.state.now)
        return self._tables.at(place, visibility).snapshot(NOBODY)

    async def room_counts(self, visibility: Visibility) -> dict[str, RoomCounts]:
        return await self._store.run(_room_counts, visibility)

    async def table_list(self, room: Room, visibility: Visibility, paging: Paging) -> pb.TableList:
        return await self._store.run(_table_list, room.id, visibility, paging)

    async def overview(self, game: str, paging: Paging) -> pb.Overview:
        table_ids, following = await self._store.run(_tables_of, game, paging)
        replicas = await self._replicas.of(table_ids)
        return pb.Overview(
            tables=[views.snapshot(each, NOBODY, each.state.now) for each in replicas], next=following
        )

    async def online(self, paging: Paging, now: int) -> pb.Online:
        """Addresses are not stored, so each node can give only those of its own players."""
        online = await self._store.run(_online, self._node.id, paging, now)
        for player in online.players:
            if not player.node_url and (user := self._presence.online.get(player.account_id)):
                player.address = user.address
        return online


def _room_counts(connection: Connection, visibility: Visibility) -> dict[str, RoomCounts]:
    sums = (func.count(), func.sum(tables.c.players), func.sum(cast(tables.c.playing, Integer)))
    query = select(tables.c.room_id, *sums).where(OPEN, tables.c.audience == visibility.value)
    rows = connection.execute(query.group_by(tables.c.room_id))
    return {room_id: RoomCounts(*counts) for room_id, *counts in rows}


def _table_list(connection: Connection, room_id: str, visibility: Visibility, paging: Paging) -> pb.TableList:
    query = select(tables.c.id, tables.c.listing).where(OPEN, tables.c.listing.is_not(None))
    rows, following = paging.oldest_first(
        connection, query.filter_by(room_id=room_id, audience=visibility.value), tables.c.id
    )
    return pb.TableList(
        tables=[pb.TableList.Entry.FromString(listing) for _, listing in rows], next=following
    )


def _tables_of(connection: Connection, game: str, paging: Paging) -> tuple[list[int], str]:
    rows, following = paging.oldest_first(
        connection, select(tables.c.id).where(OPEN, ~DUPLICATE, tables.c.game == game), tables.c.id
    )
    return [table_id for (table_id,) in rows], following


def _online(connection: Connection, node_id: int | None, paging: Paging, now: int) -> pb.Online:
    elsewhere = select(nodes.c.url).where(nodes.c.id == presence.c.node_id, nodes.c.id != node_id)
    columns: list[Any] = [
        accounts.c.id.label("account_id"),
        accounts.c.name,
        elsewhere.scalar_subquery().label("node_url"),
    ]
    columns += [seats.c.table_id, tables.c.room_id, (accounts.c.muted_until > now).label("muted")]
    query = select(*columns).select_from(
        presence.join(accounts).outerjoin(seats).outerjoin(tables, tables.c.id == seats.c.table_id)
    )
    rows, following = paging.oldest_first(connection, query, accounts.c.id)
    return pb.Online(
        players=[pb.Online.Player(**row._asdict()) for row in rows],
        next=following,
        total=connection.execute(select(func.count()).select_from(presence)).scalar_one(),
        games=connection.execute(select(func.count()).where(OPEN, tables.c.playing)).scalar_one(),
    )
