"""Read-only copies of other nodes' tables, replayed from their journals."""

from collections.abc import Sequence
from contextlib import suppress

from teahouse_protocol import pb
from teahouse_server.cluster import routing
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.rooms import Rooms
from teahouse_server.storage import journal
from teahouse_server.storage.group_commit import Store
from teahouse_server.table.journal import decode_header
from teahouse_server.table.replay import Unreplayable, replay
from teahouse_server.table.state import Visibility
from teahouse_server.table.table import Table, TableEnvironment


class Replicas:
    def __init__(self, store: Store, rooms: Rooms, environment: TableEnvironment, tables: OpenTables) -> None:
        self._store = store
        self._rooms = rooms
        self._environment = environment
        self._tables = tables

    async def at(self, place: pb.Place, visibility: Visibility | None) -> Table | None:
        """None if the table is this node's own, or nobody's."""
        if not routing.is_elsewhere(self._tables, place, visibility):
            return None
        which = routing.matching(place, visibility)
        stored = await self._store.run(lambda each: journal.load_open_tables(each, routing.find(each, which)))
        return next(iter(self._replay(stored)), None)

    async def of(self, table_ids: Sequence[int]) -> list[Table]:
        return self._replay(await self._store.run(journal.load_open_tables, table_ids))

    def _replay(self, stored: Sequence[journal.StoredTable]) -> list[Table]:
        replicas = []
        for each in stored:
            state = decode_header(each.header)
            table = Table(state, self._rooms.games[state.room.game], self._environment)
            with suppress(Unreplayable):  # as when its node runs other rules, during an upgrade
                replay(table, each.entries)
                replicas.append(table)
        return replicas
