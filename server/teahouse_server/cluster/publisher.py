"""Keeping the database's account of this node's tables current, for the other nodes to read."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, update

from teahouse_protocol import pb
from teahouse_server.cluster import broadcasts, routing
from teahouse_server.lobby import notices
from teahouse_server.lobby.listings import table_entry
from teahouse_server.lobby.observer import TableObserver
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.services import Services
from teahouse_server.lobby.table_pool import TablePool
from teahouse_server.storage.schema import tables
from teahouse_server.table.state import Visibility


class Publisher(TableObserver):
    def __init__(self, services: Services) -> None:
        self._node = services.node
        self._store = services.store
        self._changed: set[Runner] = set()
        self._openings: set[tuple[str, Visibility]] = set()
        """The rooms in which this node has said that it has a free seat."""

    def table_changed(self, runner: Runner, pool: TablePool) -> None:
        self._changed.add(runner)
        state = runner.table.state
        self.set_opening(state.room.id, state.visibility, bool(pool.vacant) and not state.code)

    def paid(self, account_id: int, coins: int) -> None:
        if (node_id := self._node.id) is not None:
            self._store.run_until_stored(broadcasts.send, node_id, notices.Granted(account_id, coins))

    def set_opening(self, room_id: str, visibility: Visibility, has_opening: bool) -> None:
        node_id, pool = self._node.id, (room_id, visibility)
        if has_opening != (pool in self._openings) and node_id is not None:
            self._openings ^= {pool}
            self._store.run_until_stored(routing.set_opening, node_id, room_id, visibility, has_opening)

    def take_entries(self) -> list[pb.TableList.Entry]:
        """Of the tables that have changed since the last call."""
        changed, self._changed = self._changed, set()
        return [table_entry(runner) for runner in changed if runner.running]

    def forget_all(self) -> None:
        self._changed.clear()
        self._openings.clear()


def write_entries(connection: Connection, entries: Sequence[pb.TableList.Entry]) -> None:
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
