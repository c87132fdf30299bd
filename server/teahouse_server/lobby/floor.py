"""The open tables: opening, finding, recovering and closing them."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec import DecodeError
from twisted.internet.defer import Deferred, DeferredLock

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.runner import Runner, Services
from teahouse_server.storage import journal, seats
from teahouse_server.table import inputs
from teahouse_server.table.game import Rules
from teahouse_server.table.journal import decode_header
from teahouse_server.table.replay import Unreplayable, replay
from teahouse_server.table.room import Room
from teahouse_server.table.state import TableState
from teahouse_server.table.step import Step
from teahouse_server.table.table import House, Table

log = logging.getLogger(__name__)

TABLE_ID_BLOCK = 20
"""Ids are reserved ahead, so that players who arrive together find the table that the first opened."""


class Floor:
    def __init__(
        self, rooms: Sequence[Room], games: Mapping[str, Rules], house: House, services: Services
    ) -> None:
        self.rooms = {room.id: room for room in rooms}
        self.games = games
        self.runners: dict[int, Runner] = {}
        self.seated: dict[int, Runner] = {}
        """By account."""
        self._house = house
        self._services = services
        self._vacant: defaultdict[str, dict[Runner, None]] = defaultdict(dict)
        """By room: the tables that would take a player, oldest first."""
        self._expected: Counter[Runner] = Counter()
        """Players whose claims to a seat are still being stored."""
        self._ids: list[int] = []
        self._ids_lock = DeferredLock()
        self._condemned: set[int] = set()

    # Finding a table

    def room(self, room_id: str) -> Room:
        if room_id not in self.rooms:
            raise Refusal(pb.ERROR_CODE_NO_SUCH_ROOM, f"There is no room {room_id!r:.40}.")
        return self.rooms[room_id]

    def runner(self, table_id: int) -> Runner:
        if table_id not in self.runners:
            raise Refusal(pb.ERROR_CODE_NO_SUCH_TABLE, f"There is no open table {table_id}.")
        return self.runners[table_id]

    async def table_in(self, room: Room, *, alone: bool) -> Runner:
        """The fullest table with a seat to spare, or else a new one."""
        while not (runner := None if alone else max(self._free_tables(room), key=self._load, default=None)):
            if self._ids:
                return self._open(self._ids.pop(), room)
            async with self._ids_lock:
                if not self._ids:
                    self._ids += reversed(
                        await self._services.store.ask(journal.reserve_table_ids, TABLE_ID_BLOCK)
                    )
        return runner

    def expect(self, runner: Runner) -> None:
        self._expected[runner] += 1

    def stop_expecting(self, runner: Runner) -> None:
        self._expected[runner] -= 1
        if not self._expected[runner]:
            del self._expected[runner]
        self._review(runner)

    def _free_tables(self, room: Room) -> Iterator[Runner]:
        return (runner for runner in self._vacant[room.id] if self._load(runner) < room.seats)

    def _load(self, runner: Runner) -> int:
        return len(runner.table.state.seats) + self._expected[runner]

    def _open(self, table_id: int, room: Room) -> Runner:
        rules = self.games[room.game]
        table = Table(TableState(table_id, room, rules.version, self._house.new_seed()), rules, self._house)
        self._services.store.insist(
            journal.open_table, table_id, room.id, table.header(), self._services.epoch()
        )
        runner = self.runners[table_id] = Runner(table, self._services, self)
        self._vacant[room.id][runner] = None
        return runner

    # The runners' host

    def changed(self, runner: Runner, step: Step) -> None:
        for account_id in step.vacated:
            self.seated.pop(account_id, None)
        self._review(runner)

    def lost(self, runner: Runner) -> None:
        self._forget(runner)
        self.seated = {account_id: at for account_id, at in self.seated.items() if at is not runner}
        if runner.id in self._condemned:
            self._close_unread(runner.id)
        else:
            Deferred.fromCoroutine(self._close_from_journal(runner.id))

    def _review(self, runner: Runner) -> None:
        table, state = runner.table, runner.table.state
        if not runner.running:
            return
        if state.closed:
            runner.halt()
            self._forget(runner)
            return
        outdated = table.match is None and state.room != self.rooms.get(state.room.id)
        if outdated or not (state.seats or self._expected[runner]):
            runner.tell(inputs.Close())
        elif table.match is None and len(state.seats) < state.room.seats:
            self._vacant[state.room.id][runner] = None
        else:
            self._vacant[state.room.id].pop(runner, None)

    def _forget(self, runner: Runner) -> None:
        self.runners.pop(runner.id, None)
        self._vacant[runner.table.state.room.id].pop(runner, None)

    # Recovery

    async def recover(self) -> None:
        """Bring back every table that was open when the server last stopped."""
        store = self._services.store
        for stored in await store.ask(journal.load_open_tables):
            self._revive(stored, fault=None)
        await store.ask(seats.release_unused, {account_id: at.id for account_id, at in self.seated.items()})

    async def _close_from_journal(self, table_id: int) -> None:
        for stored in await self._services.store.insist(journal.load_open_tables, table_id):
            self._revive(stored, fault="it failed while running")

    def _revive(self, stored: journal.StoredTable, fault: str | None) -> None:
        try:
            state = decode_header(stored.header)
            table = Table(state, self.games[state.room.game], self._house)
        except (DecodeError, KeyError):
            log.error("Table %d has an unreadable header or an unknown game, and is closed", stored.id)
            self._close_unread(stored.id)
            return
        try:
            replay(table, stored.entries)
        except Unreplayable as unreplayable:
            fault = str(unreplayable)
        runner = self.runners[state.id] = Runner(table, self._services, self)
        if fault is None:
            self.seated.update((seat.player.account_id, runner) for seat in table.people)
            runner.tell(inputs.Restart())
        else:
            log.error("Table %d is closed, and any game at it void: %s", state.id, fault)
            self._condemned.add(state.id)
            runner.tell(inputs.Abandon())

    def _close_unread(self, table_id: int) -> None:
        self._services.counters.faults += 1
        self._services.store.insist(journal.close_table, table_id, self._services.epoch())
