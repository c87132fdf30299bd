"""The tables that this server is running: opening, finding and closing them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.lobby.observer import TableObserver
from teahouse_server.lobby.presence import Presence, SeatPlace
from teahouse_server.lobby.private_tables import read_code
from teahouse_server.lobby.rooms import Rooms
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.services import Services
from teahouse_server.lobby.table_pool import TablePool
from teahouse_server.runtime import slices
from teahouse_server.storage import journal
from teahouse_server.storage.changes import write as write_changes
from teahouse_server.storage.engine.batch import Work
from teahouse_server.storage.results import shares_by_account
from teahouse_server.table import effects, inputs, names
from teahouse_server.table.room import Room
from teahouse_server.table.state import Hold, TableState, Visibility
from teahouse_server.table.table import Table, TableEnvironment


class OpenTables:
    def __init__(
        self,
        services: Services,
        presence: Presence,
        rooms: Rooms,
        environment: TableEnvironment,
        observers: Sequence[TableObserver],
        close_failed: Callable[[int], None],
    ) -> None:
        self.runners: dict[int, Runner] = {}
        self.private: dict[str, Runner] = {}
        """By code."""
        self.pools: defaultdict[tuple[str, Visibility], TablePool] = defaultdict(TablePool)
        """By room."""
        self._services = services
        self._presence = presence
        self._rooms = rooms
        self._environment = environment
        self._observers = observers
        self._close_failed = close_failed

    # Finding a table

    def at(self, place: pb.Place, visibility: Visibility | None = None) -> Runner:
        """The table, if it is open to an account that sees such tables. With None, to an admin."""
        if place.HasField("code"):
            runner = self.private.get(read_code(place.code))
            if runner is None or visibility is Visibility.TEST:
                raise Refusal(pb.ERROR_CODE_NO_SUCH_TABLE, "No open table has this code.")
            return runner
        if place.HasField("table_id"):
            runner = self.runners.get(place.table_id)
            hidden = runner is None or runner.table.state.room.policies.duplicate
            if runner is None or hidden or visibility not in (None, runner.table.state.visibility):
                raise Refusal(pb.ERROR_CODE_NO_SUCH_TABLE, f"There is no table {place.table_id} open to you.")
            return runner
        if not place.HasField("room_id"):
            raise because(pb.CAUSE_FIELD_MISSING, field="place")
        room = self._rooms.get(place.room_id)
        if not room.single_table:
            raise because(pb.CAUSE_ROOM_HAS_MANY_TABLES, room.id)
        runner = self.pools[room.id, visibility or Visibility.PUBLIC].oldest()
        if runner is None:
            raise Refusal(pb.ERROR_CODE_NO_SUCH_TABLE, f"Nobody is in room {room.id}.")
        return runner

    @property
    def games_in_progress(self) -> int:
        return sum(pool.games for pool in self.pools.values())

    # Opening and closing

    def open(
        self, table_id: int, room: Room, visibility: Visibility, code: str = "", seed: bytes = b""
    ) -> Runner:
        services, rules = self._services, self._rooms.games[room.game]
        rewards, paused = self._rooms.switches(room.id)
        seed = seed or self._environment.new_seed()
        state = TableState(table_id, room, rules.version, seed, visibility, code, rewards=rewards)
        if paused:
            state.holds.add(Hold.ADMIN)
        table = Table(state, rules, self._environment)
        services.store.run_until_stored(
            journal.open_table, state, table.header(), services.node.id, services.epoch()
        )
        return self.run(table)

    def run(self, table: Table) -> Runner:
        runner = self.runners[table.state.id] = Runner(table, self._services, self._presence, self)
        self._pool(runner).update(runner)
        if table.state.code:
            self.private[table.state.code] = runner
        return runner

    def review(self, runner: Runner) -> None:
        """Close the table if it has no more use; otherwise note whether it has room."""
        table, state = runner.table, runner.table.state
        if not runner.running:
            return
        has_own_settings = state.code or state.room.policies.seats_assigned
        outdated = not has_own_settings and state.room != self._rooms.by_id.get(state.room.id)
        if state.closed:
            runner.halt()
            self._presence.dismiss_viewers(runner.id)
            self._forget(runner)
        elif table.match is None and (outdated or not (runner.occupancy or table.is_kept)):
            runner.tell(inputs.Close())
        else:
            self._pool(runner).update(runner)
            self._tell_observers(runner)

    def _forget(self, runner: Runner) -> None:
        self.runners.pop(runner.id, None)
        self.private.pop(runner.table.state.code, None)
        self._pool(runner).remove(runner)
        self._tell_observers(runner)

    def _tell_observers(self, runner: Runner) -> None:
        for observer in self._observers:
            observer.table_changed(runner, self._pool(runner))

    def _pool(self, runner: Runner) -> TablePool:
        return self.pools[runner.table.state.room.id, runner.table.state.visibility]

    # Called by the runners

    def work_for(self, runner: Runner, changes: Sequence[effects.Change]) -> Work:
        now = self._services.epoch()
        also = [
            work
            for change in changes
            if isinstance(change, effects.Settlement)
            for observer in self._observers
            if (work := observer.work_with_game(runner, change, now))
        ]
        return partial(write_changes, table_id=runner.id, changes=changes, now=now, also=also)

    def table_changed(self, runner: Runner, changes: Sequence[effects.Change]) -> None:
        for change in changes:
            match change:
                case effects.SeatTaken(account_id, seat):
                    self._presence.take_seat(account_id, SeatPlace(runner.id, seat))
                case effects.SeatReleased(account_id):
                    self._presence.release_seat(account_id, runner.id)
                case effects.Settlement(result=result):
                    self._services.counters.games += 1
                    self._services.counters.escapes += sum(share.escaped for share in result.shares)
                    self._pay_those_who_left(runner, shares_by_account(result))
        self.review(runner)

    def _pay_those_who_left(self, runner: Runner, shares: Mapping[int, pb.GameResult.Share]) -> None:
        """The ledger pays them; this tells the seat that they have since taken, or are claiming."""
        for account_id, share in shares.items():
            place = self._presence.seats.get(account_id)
            if share.coins and place is None:
                self._presence.credit_claim(account_id, share.coins)
                for observer in self._observers:
                    observer.paid(account_id, share.coins)
            elif share.coins and place and place.table_id != runner.id:
                self.amend_seat(account_id, coins=share.coins)

    def table_failed(self, runner: Runner) -> None:
        self._presence.release_seats_at({runner.id})
        self._forget(runner)
        self._close_failed(runner.id)

    # Changes from outside a table

    def amend_seat(self, account_id: int, *, name: str = "", coins: int = 0, points: int = 0) -> None:
        """A seat has its own copy of a name and balances, since a replay cannot ask the database.

        Call it as soon as the change is stored: a claim that is still waiting then reads the new values.
        """
        if place := self._presence.seats.get(account_id):
            amend = inputs.Amend(place.seat, name, coins, points, account_id if name else 0)
            self.runners[place.table_id].tell(amend)
        for runner in list(self.private.values()) if name else ():
            if names.in_running_scores(runner.table, account_id) and not runner.table.seat_of(account_id):
                runner.tell(inputs.Rename(account_id, name))

    def rename_everywhere(self, account_id: int, name: str, among: Sequence[Runner] | None = None) -> None:
        """Leave no open table, or none of these, with the old name. An idle one writes a header at once."""
        runners = self.runners.values() if among is None else among
        for runner in [each for each in runners if names.held(each.table, account_id)]:
            runner.tell(inputs.Rename(account_id, name, in_games=True))

    def account_changed(self, account_id: int) -> None:
        for observer in self._observers:
            observer.account_changed(account_id)

    def account_awaited(self, account_id: int) -> None:
        for observer in self._observers:
            observer.account_awaited(account_id)

    def excuse(self, account_id: int) -> None:
        """The server may be what keeps this player from their seat."""
        place = self._presence.seats.get(account_id)
        if place and (runner := self.runners.get(place.table_id)):
            seat = runner.table.seat(place.seat)
            if not seat.online and runner.table.is_playing(seat) and runner.table.may_escape(seat):
                runner.tell(inputs.ShutOut(place.seat))

    def switch(self, room_ids: Sequence[str], **values: bool) -> None:
        """Set switches on these rooms and their tables."""
        changed = {room_id: self._rooms.switches(room_id)._replace(**values) for room_id in room_ids}
        self._rooms.set_switches(changed)
        for runner in [each for each in self.runners.values() if each.table.state.room.id in changed]:
            self.apply_switches(runner)

    def apply_switches(self, runner: Runner) -> None:
        state = runner.table.state
        rewards, paused = self._rooms.switches(state.room.id)
        if state.rewards != rewards:
            runner.tell(inputs.SetRewards(rewards))
        if (Hold.ADMIN in state.holds) != paused:
            runner.tell(inputs.Pause(Hold.ADMIN) if paused else inputs.Resume(Hold.ADMIN))

    def begin_everywhere(self) -> int:
        """Returns how many tables were able to. Private tables are left to their players."""
        begun = 0
        for runner in [each for each in self.runners.values() if not each.table.state.code]:
            with suppress(Refusal):
                runner.submit(inputs.Begin(on_command=True, by_admin=True, unless_played=True))
                begun += 1
        return begun

    # Following the node's state

    def follow_storage_health(self) -> None:
        slices.for_each(self._services.clock, list(self.runners.values()), Runner.follow_storage_health)

    def reschedule_timers(self) -> None:
        for runner in self.runners.values():
            runner.schedule_timer()

    def halt(self) -> None:
        """Stop every table as it stands, so that closing the connections blames nobody."""
        for runner in self.runners.values():
            runner.halt()

    def drop_all(self) -> None:
        """With whatever they had yet to send: they are another node's now."""
        for runner in self.runners.values():
            runner.halt()
            runner.outbox.discard()
        self._presence.release_seats_at(self.runners.keys())
        for index in (self.runners, self.private, self.pools):
            index.clear()
