"""The party's one owner. It takes acts and joins in order, and tells its listeners of every change."""

from collections.abc import Callable

from sqlalchemy import Connection
from twisted.internet.defer import DeferredLock

from teahouse_protocol import pb
from teahouse_protocol.party import FINAL, room_id, table_number
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.deployment import Deployment
from teahouse_server.lobby.observer import TableObserver
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.services import Services
from teahouse_server.lobby.table_pool import TablePool
from teahouse_server.party import stored
from teahouse_server.party.prizes import FinishedGame
from teahouse_server.party.setup import all_tables
from teahouse_server.party.standing import WAITING, Standing
from teahouse_server.party.stored import Guest
from teahouse_server.party.tables import PartyTables, no_such_table
from teahouse_server.table.effects import Settlement


class Party(TableObserver):
    def __init__(self, services: Services, deployment: Deployment, tables: PartyTables) -> None:
        self.tables = tables
        self.turn = DeferredLock()
        """While it is held nothing else changes the party, though games go on."""
        self.listeners: list[Callable[[], None]] = []
        self._store = services.store
        self._deployment = deployment
        self._standing: Standing | None = None
        """None if it is to be read again."""
        self._outdatings = 0
        self._finished: dict[str, FinishedGame] = {}
        """A game is added as it ends, so that its table never seems to be waiting."""
        self._results_read = False

    async def standing(self) -> Standing:
        """For reading. Refused if there is no party, and redirected if another server runs it."""
        if self._standing is not None:
            return self._standing
        async with self.turn:
            return await self.standing_in_turn()

    def outdated(self) -> None:
        """What is stored has changed."""
        self._standing = None
        self._outdatings += 1
        self.changed()

    def forget(self) -> None:
        """Its games too."""
        self._finished, self._results_read = {}, False
        self.outdated()

    def changed(self) -> None:
        for listener in self.listeners:
            listener()

    async def standing_in_turn(self) -> Standing:
        while self._standing is None:
            outdatings = self._outdatings
            standing = await self._store.run(self._read, not self._results_read)
            if outdatings == self._outdatings:
                standing.finished = self._finished = standing.finished | self._finished
                self._standing, self._results_read = standing, True
        return self._standing

    def _read(self, connection: Connection, with_results: bool) -> Standing:
        self._deployment.check_hosted_here(connection, stored.HOST)
        found = stored.get(connection)
        rooms = list(map(room_id, all_tables(found.setup)))
        results = stored.games(connection, rooms, found.after_result) if with_results else []
        return Standing(
            found.setup,
            found.last_table,
            stored.guests(connection),
            {game.id: game for result, at in results if (game := FinishedGame.of(result, at))},
            stored.struck(connection),
            stored.handouts(connection),
            self.tables,
        )

    # Following the tables

    def table_changed(self, runner: Runner, pool: TablePool) -> None:
        if table_number(runner.table.state.room.id):
            failed = not (runner.running or runner.table.state.closed)  # so its result may not be stored
            (self.forget if failed else self.changed)()

    def work_with_game(self, runner: Runner, settlement: Settlement, now: int) -> None:
        if game := FinishedGame.of(settlement.result, now):
            self._finished[game.id] = game

    def account_changed(self, account_id: int) -> None:
        if self._standing is None or account_id in self._standing.guests:
            self.outdated()

    # Changes, each within a turn

    async def join(self, standing: Standing, account_id: int, name: str, wish: int) -> None:
        """`wish` is a table's number, or 0. The caller has checked the door code."""
        guest = standing.guests.get(account_id)
        if guest and guest.removed:
            raise Refusal(pb.ERROR_CODE_REMOVED_FROM_PARTY, "The organiser has removed you from the party.")
        if wish == FINAL:
            raise no_such_table(wish)
        number = guest.table if guest else 0
        if guest is None or _may_choose_again(standing, guest, wish):
            self.tables.check_not_seated_elsewhere(account_id)
            number = wish or standing.table_for_newcomer()
            standing.check_has_room(number, account_id)
        self.list_at(standing, account_id, name, number)
        if not self.tables.is_playing(number):
            await self.tables.seat(standing.setup, account_id, number)

    def list_at(self, standing: Standing, account_id: int, name: str, number: int) -> None:
        """As at a table, memory changes first, and whatever is sent waits for the commit.

        Any other seat is given up in the same commit, so a crash leaves nobody at a table that is not theirs.
        """
        guest = Guest(account_id, name, number, False)
        if standing.guests.get(account_id) == guest:
            return
        if self.tables.seated_at(account_id) != number:
            self.tables.unseat(account_id)
        standing.guests[account_id] = guest
        self._store.run_until_stored(stored.assign, account_id, number)
        (self.changed if standing is self._standing else self.outdated)()


def _may_choose_again(standing: Standing, guest: Guest, wish: int) -> bool:
    """Not once their table has begun, or a guest could win at one table after another."""
    statuses = standing.statuses
    if guest.table not in statuses:
        return True
    waiting = statuses[guest.table] == statuses.get(wish, WAITING) == WAITING
    return bool(wish) and guest.table != FINAL and waiting
