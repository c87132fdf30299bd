"""Bringing tables back from their journals: after a restart, from another node, or to close a failed one."""

import logging
from collections.abc import Sequence

from msgspec import DecodeError
from sqlalchemy.exc import DBAPIError
from twisted.internet.defer import Deferred

from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import Presence, SeatPlace
from teahouse_server.lobby.rooms import Rooms
from teahouse_server.lobby.services import Services
from teahouse_server.storage import journal, recent_entries, seats, switches
from teahouse_server.table import inputs
from teahouse_server.table.journal import decode_header
from teahouse_server.table.replay import Unreplayable, replay
from teahouse_server.table.table import Table, TableEnvironment

log = logging.getLogger(__name__)


class Recovery:
    def __init__(
        self,
        services: Services,
        presence: Presence,
        rooms: Rooms,
        environment: TableEnvironment,
        tables: OpenTables,
    ) -> None:
        self._services = services
        self._store = services.store
        self._presence = presence
        self._rooms = rooms
        self._environment = environment
        self._tables = tables
        self._abandoned: set[int] = set()
        """Tables that were brought back only to be closed. If even that fails, they are closed unread."""

    async def recover_all(self) -> None:
        """Bring back every table that was open when the server last stopped."""
        self._rooms.set_switches(await self._store.run(switches.load))
        self.adopt(await self._store.run(journal.load_open_tables))
        await self._store.flush()

    def adopt(self, stored: Sequence[journal.StoredTable]) -> None:
        for each in stored:
            self._revive(each, why_void=None)
        runners = self._tables.runners
        revived = [runners[each.id] for each in stored if each.id in runners]
        for runner in revived:
            self._tables.apply_switches(runner)
        seated = {seat.player.account_id: runner.id for runner in revived for seat in runner.table.people}
        self._store.run_until_stored(seats.release_unused, [each.id for each in stored], seated)
        self._services.node.note_adoption()

    def close_failed(self, table_id: int) -> None:
        """From its journal, so that its game gets a void result and its players are told."""
        if table_id in self._abandoned:
            self._close_unread(table_id)
        else:
            Deferred.fromCoroutine(self._close_from_journal(table_id))

    async def _close_from_journal(self, table_id: int) -> None:
        try:
            found = await self._store.run_until_stored(journal.load_open_tables, [table_id])
        except DBAPIError:
            log.exception("Table %d has an unreadable journal, and is closed", table_id)
            self._close_unread(table_id)
            return
        for stored in found:
            self._revive(stored, why_void="it failed while running")

    def _revive(self, stored: journal.StoredTable, why_void: str | None) -> None:
        try:
            state = decode_header(stored.header)
            table = Table(state, self._rooms.games[state.room.game], self._environment)
        except (DecodeError, KeyError):
            log.error("Table %d has an unreadable header or an unknown game, and is closed", stored.id)
            self._close_unread(stored.id)
            return
        try:
            replay(table, stored.entries)
        except Unreplayable as unreplayable:
            why_void = str(unreplayable)
        runner = self._tables.run(table)
        if why_void is None:
            for seat in table.people:
                self._presence.take_seat(seat.player.account_id, SeatPlace(state.id, seat.number))
            runner.tell(inputs.Restart())
        else:
            log.error("Table %d is closed, and any game at it void: %s", state.id, why_void)
            self._abandoned.add(state.id)
            runner.tell(inputs.Abandon())

    def _close_unread(self, table_id: int) -> None:
        self._services.counters.faults += 1
        self._store.run_until_stored(journal.close_unfiled, table_id, self._services.epoch())
        self._store.run_until_stored(recent_entries.file, [table_id])  # apart, as it may be what fails
