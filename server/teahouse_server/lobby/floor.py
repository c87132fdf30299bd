"""The open tables: opening, finding, recovering and closing them."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec import DecodeError
from twisted.internet.defer import Deferred, DeferredLock

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.runner import Runner, Services
from teahouse_server.storage import admins, journal, seats
from teahouse_server.storage.admins import Switches
from teahouse_server.storage.results import shares_by_account
from teahouse_server.table import inputs
from teahouse_server.table.game import Rules
from teahouse_server.table.journal import decode_header
from teahouse_server.table.replay import Unreplayable, replay
from teahouse_server.table.room import Room
from teahouse_server.table.state import Hold, TableState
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
        self.open_in: defaultdict[str, dict[Runner, None]] = defaultdict(dict)
        """By room, oldest first."""
        self.switches: defaultdict[str, Switches] = defaultdict(Switches)
        """By room."""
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

    def at(self, place: pb.Place) -> Runner:
        if place.HasField("table_id"):
            return self.runner(place.table_id)
        if not place.HasField("room_id"):
            raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "The place needs a room_id or a table_id.")
        room = self.room(place.room_id)
        if not room.single_table:
            raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"Room {room.id} has many tables; name one.")
        if not self.open_in[room.id]:
            raise Refusal(pb.ERROR_CODE_NO_SUCH_TABLE, f"Nobody is in room {room.id}.")
        return next(iter(self.open_in[room.id]))

    async def table_in(self, room: Room, *, alone: bool) -> Runner:
        """The fullest table with a seat to spare, or else a new one."""
        while not (runner := self._choose(room, alone)):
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

    def _choose(self, room: Room, alone: bool) -> Runner | None:
        if room.single_table:
            runner = next(iter(self.open_in[room.id]), None)
            if runner and alone and self._load(runner):
                raise Refusal(pb.ERROR_CODE_TABLE_FULL, f"Somebody sits at the one table of room {room.id}.")
            return runner
        free = (runner for runner in self._vacant[room.id] if self._load(runner) < room.seats)
        return None if alone else max(free, key=self._load, default=None)

    def _load(self, runner: Runner) -> int:
        return len(runner.table.state.seats) + self._expected[runner]

    def _open(self, table_id: int, room: Room) -> Runner:
        rules = self.games[room.game]
        rewards, paused = self.switches[room.id]
        state = TableState(table_id, room, rules.version, self._house.new_seed(), rewards=rewards)
        if paused:
            state.holds.add(Hold.ADMIN)
        table = Table(state, rules, self._house)
        self._services.store.insist(
            journal.open_table, table_id, room.id, table.header(), self._services.epoch()
        )
        runner = self._run(table)
        self._vacant[room.id][runner] = None
        return runner

    def _run(self, table: Table) -> Runner:
        runner = self.runners[table.state.id] = Runner(table, self._services, self)
        self.open_in[table.state.room.id][runner] = None
        return runner

    # Changes from outside a table

    def switch(self, rooms: Sequence[Room], **values: bool) -> dict[str, Switches]:
        """Set switches on these rooms and their tables. Gives what is to be stored."""
        for room in rooms:
            rewards, paused = self.switches[room.id] = self.switches[room.id]._replace(**values)
            for runner in list(self.open_in[room.id]):
                if runner.table.state.rewards != rewards:
                    runner.tell(inputs.SetRewards(rewards))
                if (Hold.ADMIN in runner.table.state.holds) != paused:
                    runner.tell(inputs.Pause(Hold.ADMIN) if paused else inputs.Resume(Hold.ADMIN))
        return {room.id: self.switches[room.id] for room in rooms}

    def amend(self, account_id: int, *, name: str = "", coins: int = 0) -> None:
        """Keep a seat's copy of its account current."""
        if runner := self.seated.get(account_id):
            runner.tell(inputs.Amend(runner.table.seat_of(account_id), name, coins))

    # The runners' host

    def changed(self, runner: Runner, step: Step) -> None:
        for account_id in step.vacated:
            self.seated.pop(account_id, None)
        if step.settlement:
            for account_id, share in shares_by_account(step.settlement.result).items():
                if share.coins and self.seated.get(account_id) is not runner:  # they left early
                    self.amend(account_id, coins=share.coins)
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
        elif table.admits_players and len(state.seats) < state.room.seats:
            self._vacant[state.room.id][runner] = None
        else:
            self._vacant[state.room.id].pop(runner, None)

    def _forget(self, runner: Runner) -> None:
        self.runners.pop(runner.id, None)
        self.open_in[runner.table.state.room.id].pop(runner, None)
        self._vacant[runner.table.state.room.id].pop(runner, None)

    # Recovery

    async def recover(self) -> None:
        """Bring back every table that was open when the server last stopped."""
        store = self._services.store
        self.switches.update(await store.ask(admins.load_switches))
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
        runner = self._run(table)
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
