"""The open tables: opening, finding, recovering and closing them."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from msgspec import DecodeError
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.private_tables import read_code
from teahouse_server.lobby.runner import Runner, Services
from teahouse_server.lobby.section import Section
from teahouse_server.lobby.visitor import Visitor
from teahouse_server.storage import admins, journal, seats
from teahouse_server.storage.admins import Switches
from teahouse_server.storage.results import shares_by_account
from teahouse_server.table import inputs
from teahouse_server.table.effects import Step
from teahouse_server.table.game_api import Rules
from teahouse_server.table.journal import decode_header
from teahouse_server.table.replay import Unreplayable, replay
from teahouse_server.table.room import Room
from teahouse_server.table.state import Hold, TableState, Visibility
from teahouse_server.table.table import Table, TableEnvironment

log = logging.getLogger(__name__)


class Floor:
    def __init__(
        self, rooms: Sequence[Room], games: Mapping[str, Rules], house: TableEnvironment, services: Services
    ) -> None:
        self.rooms = {room.id: room for room in rooms}
        self.games = games
        self.runners: dict[int, Runner] = {}
        self.seated: dict[int, Runner] = {}
        """By account."""
        self.watching: dict[Visitor, Runner] = {}
        self.private: dict[str, Runner] = {}
        """By code."""
        self.sections: defaultdict[tuple[str, Visibility], Section] = defaultdict(Section)
        self.switches: defaultdict[str, Switches] = defaultdict(Switches)
        """By room."""
        self.house = house
        self.node_id: int | None = None
        self.on_change: Callable[[Runner], None] = lambda runner: None
        self._services = services
        self._condemned: set[int] = set()

    # Finding a table

    def room(self, room_id: str) -> Room:
        if room_id not in self.rooms:
            raise Refusal(pb.ERROR_CODE_NO_SUCH_ROOM, f"There is no room {room_id!r:.40}.")
        return self.rooms[room_id]

    def at(self, place: pb.Place, audience: Visibility | None = None) -> Runner:
        """The table as one of this audience may find it. With none, as an admin may."""
        if place.HasField("code"):
            runner = self.private.get(read_code(place.code))
            if runner is None or audience is Visibility.TEST:
                raise Refusal(pb.ERROR_CODE_NO_SUCH_TABLE, "No open table has this code.")
            return runner
        if place.HasField("table_id"):
            runner = self.runners.get(place.table_id)
            if runner is None or audience not in (None, runner.table.state.audience):
                raise Refusal(pb.ERROR_CODE_NO_SUCH_TABLE, f"There is no table {place.table_id} open to you.")
            return runner
        if not place.HasField("room_id"):
            raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "The place needs a room_id, a table_id or a code.")
        room = self.room(place.room_id)
        if not room.single_table:
            raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, f"Room {room.id} has many tables; name one.")
        runner = self.sections[room.id, audience or Visibility.PUBLIC].oldest()
        if runner is None:
            raise Refusal(pb.ERROR_CODE_NO_SUCH_TABLE, f"Nobody is in room {room.id}.")
        return runner

    def open(self, table_id: int, room: Room, audience: Visibility, code: str = "") -> Runner:
        rules = self.games[room.game]
        rewards, paused = self.switches[room.id]
        state = TableState(
            table_id, room, rules.version, self.house.new_seed(), audience, code, rewards=rewards
        )
        if paused:
            state.holds.add(Hold.ADMIN)
        table = Table(state, rules, self.house)
        self._services.store.run_until_stored(
            journal.open_table, state, table.header(), self.node_id, self._services.epoch()
        )
        return self._run(table)

    def _run(self, table: Table) -> Runner:
        runner = self.runners[table.state.id] = Runner(table, self._services, self)
        self._section(runner).review(runner)
        if table.state.code:
            self.private[table.state.code] = runner
        return runner

    def _section(self, runner: Runner) -> Section:
        return self.sections[runner.table.state.room.id, runner.table.state.audience]

    # Changes from outside a table

    def switch(self, room_ids: Sequence[str], **values: bool) -> None:
        """Set switches on these rooms and their tables."""
        changed = {room_id: self.switches[room_id]._replace(**values) for room_id in room_ids}
        self.switches.update(changed)
        for runner in [each for each in self.runners.values() if each.table.state.room.id in changed]:
            self._obey_switches(runner)

    def _obey_switches(self, runner: Runner) -> None:
        state = runner.table.state
        rewards, paused = self.switches[state.room.id]
        if state.rewards != rewards:
            runner.tell(inputs.SetRewards(rewards))
        if (Hold.ADMIN in state.holds) != paused:
            runner.tell(inputs.Pause(Hold.ADMIN) if paused else inputs.Resume(Hold.ADMIN))

    def begin_everywhere(self) -> int:
        """Returns how many tables were able to. Private ones are their players' own affair."""
        begun = 0
        for runner in [each for each in self.runners.values() if not each.table.state.code]:
            with suppress(Refusal):
                runner.submit(inputs.Begin(on_command=True, by_admin=True))
                begun += 1
        return begun

    def amend(self, account_id: int, *, name: str = "", coins: int = 0) -> None:
        """Keep a seat's copy of its account current."""
        if runner := self.seated.get(account_id):
            runner.tell(inputs.Amend(runner.table.seat_of(account_id), name, coins))

    def stop_watching(self, visitor: Visitor) -> bool:
        runner = self.watching.pop(visitor, None)
        if runner is not None:
            runner.detach(visitor)
        return runner is not None

    def review(self, runner: Runner) -> None:
        """Close the table if it has no more use; otherwise note whether it has room."""
        table, state = runner.table, runner.table.state
        if not runner.running:
            return
        outdated = not state.code and state.room != self.rooms.get(state.room.id)
        if state.closed:
            runner.halt()
            self._forget(runner)
        elif table.match is None and (outdated or not (state.seats or runner.expected)):
            runner.tell(inputs.Close())
        else:
            self._section(runner).review(runner)
            self.on_change(runner)

    # The runners' host

    def changed(self, runner: Runner, step: Step) -> None:
        for account_id in step.vacated:
            if self.seated.get(account_id) is runner:  # a half-replayed table holds some who have moved on
                del self.seated[account_id]
        if step.settlement:
            for account_id, share in shares_by_account(step.settlement.result).items():
                if share.coins and self.seated.get(account_id) is not runner:  # they left early
                    self.amend(account_id, coins=share.coins)
        self.review(runner)

    def lost(self, runner: Runner) -> None:
        self._forget(runner)
        self.seated = {account_id: at for account_id, at in self.seated.items() if at is not runner}
        if runner.id in self._condemned:
            self._close_unread(runner.id)
        else:
            Deferred.fromCoroutine(self._close_from_journal(runner.id))

    def clear(self) -> None:
        """Drop every table, unsaid things and all: they are another node's now."""
        for runner in self.runners.values():
            runner.halt()
            runner.outbox.discard()
        self.node_id = None
        for known in (self.runners, self.seated, self.watching, self.private, self.sections):
            known.clear()

    def _forget(self, runner: Runner) -> None:
        self.runners.pop(runner.id, None)
        self._section(runner).remove(runner)
        self.on_change(runner)
        self.private.pop(runner.table.state.code, None)
        for spectator in runner.spectators:
            self.watching.pop(spectator, None)

    # Recovery

    async def recover(self) -> None:
        """Bring back every table that was open when the server last stopped."""
        store = self._services.store
        self.switches.update(await store.run(admins.load_switches))
        self.adopt(await store.run(journal.load_open_tables))
        await store.flush()

    def adopt(self, tables: Sequence[journal.StoredTable]) -> None:
        for stored in tables:
            self._revive(stored, error=None)
        revived = [self.runners[each.id] for each in tables if each.id in self.runners]
        for runner in revived:
            self._obey_switches(runner)
        seated = {seat.player.account_id: runner.id for runner in revived for seat in runner.table.people}
        self._services.store.run_until_stored(seats.release_unused, [each.id for each in tables], seated)

    async def _close_from_journal(self, table_id: int) -> None:
        for stored in await self._services.store.run_until_stored(journal.load_open_tables, [table_id]):
            self._revive(stored, error="it failed while running")

    def _revive(self, stored: journal.StoredTable, error: str | None) -> None:
        try:
            state = decode_header(stored.header)
            table = Table(state, self.games[state.room.game], self.house)
        except (DecodeError, KeyError):
            log.error("Table %d has an unreadable header or an unknown game, and is closed", stored.id)
            self._close_unread(stored.id)
            return
        try:
            replay(table, stored.entries)
        except Unreplayable as unreplayable:
            error = str(unreplayable)
        runner = self._run(table)
        if error is None:
            self.seated.update((seat.player.account_id, runner) for seat in table.people)
            runner.tell(inputs.Restart())
        else:
            log.error("Table %d is closed, and any game at it void: %s", state.id, error)
            self._condemned.add(state.id)
            runner.tell(inputs.Abandon())

    def _close_unread(self, table_id: int) -> None:
        self._services.counters.faults += 1
        self._services.store.run_until_stored(journal.close_table, table_id, self._services.epoch())
