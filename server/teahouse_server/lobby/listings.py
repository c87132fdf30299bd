"""Lists of rooms, tables and players, and a look at a table without watching it."""

from typing import NamedTuple, Protocol

from teahouse_protocol import pb
from teahouse_server.lobby import views
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import Presence
from teahouse_server.lobby.runner import Runner
from teahouse_server.storage.paging import Paging
from teahouse_server.table.game_api import NOBODY
from teahouse_server.table.room import Room
from teahouse_server.table.state import Visibility


class RoomCounts(NamedTuple):
    tables: int = 0
    players: int = 0
    games: int = 0


class Listings(Protocol):
    async def look(self, place: pb.Place, visibility: Visibility) -> pb.TableSnapshot: ...

    async def room_counts(self, visibility: Visibility) -> dict[str, RoomCounts]:
        """By room. One with no table may be missing."""

    async def table_list(self, room: Room, visibility: Visibility, paging: Paging) -> pb.TableList: ...

    async def overview(self, game: str, paging: Paging) -> pb.Overview: ...

    async def online(self, paging: Paging, now: int) -> pb.Online: ...


def table_entry(runner: Runner) -> pb.TableList.Entry:
    table = runner.table
    return pb.TableList.Entry(
        table_id=runner.id,
        seats=views.seats(table),
        playing=table.match is not None,
        open=table.has_room,
        spectators=runner.spectators,
    )


class LocalListings:
    """From this server's memory."""

    def __init__(self, presence: Presence, tables: OpenTables) -> None:
        self._presence = presence
        self._tables = tables

    async def look(self, place: pb.Place, visibility: Visibility) -> pb.TableSnapshot:
        return self._tables.at(place, visibility).snapshot(NOBODY)

    async def room_counts(self, visibility: Visibility) -> dict[str, RoomCounts]:
        return {
            room_id: RoomCounts(len(pool.runners), pool.players, pool.games)
            for (room_id, whose), pool in self._tables.pools.items()
            if whose is visibility
        }

    async def table_list(self, room: Room, visibility: Visibility, paging: Paging) -> pb.TableList:
        ids, following = paging.of_sorted(self._tables.pools[room.id, visibility].ids)
        return pb.TableList(tables=[table_entry(self._tables.runners[each]) for each in ids], next=following)

    async def overview(self, game: str, paging: Paging) -> pb.Overview:
        runners = self._tables.runners
        ids, following = paging.of_sorted(
            sorted(
                each
                for each, runner in runners.items()
                if runner.table.rules.name == game and not runner.table.state.room.policies.duplicate
            )
        )
        page = [runners[each] for each in ids]
        return pb.Overview(tables=[runner.snapshot(NOBODY) for runner in page], next=following)

    async def online(self, paging: Paging, now: int) -> pb.Online:
        presence = self._presence
        ids, following = paging.of_sorted(sorted(presence.online))
        online = pb.Online(next=following, total=len(presence.online), games=self._tables.games_in_progress)
        for user in (presence.online[each] for each in ids):
            entry = online.players.add(
                account_id=user.account_id, name=user.name, address=user.address, muted=user.muted_until > now
            )
            if place := presence.seats.get(user.account_id):
                entry.table_id = place.table_id
                entry.room_id = self._tables.runners[place.table_id].table.state.room.id
        return online
