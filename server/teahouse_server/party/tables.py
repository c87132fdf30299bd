"""The party's tables as they run: finding them, keeping their settings current, and moving guests."""

from functools import partial

from teahouse_protocol import pb
from teahouse_protocol.party import room_id, table_number
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.matchmaking import Matchmaking
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import Presence
from teahouse_server.lobby.rooms import Rooms
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.seating import Seating
from teahouse_server.party.setup import all_tables, room_of
from teahouse_server.storage import seats
from teahouse_server.table import inputs
from teahouse_server.table import seats as seat_checks
from teahouse_server.table.game_api import NOBODY
from teahouse_server.table.state import Visibility


class PartyTables:
    def __init__(
        self, presence: Presence, rooms: Rooms, tables: OpenTables, matchmaking: Matchmaking, seating: Seating
    ) -> None:
        self._presence = presence
        self._rooms = rooms
        self._tables = tables
        self._matchmaking = matchmaking
        self._seating = seating

    def runner(self, number: int) -> Runner | None:
        """None while nobody sits there."""
        pool = self._tables.pools.get((room_id(number), Visibility.PUBLIC))
        return pool.oldest() if pool else None

    def is_playing(self, number: int) -> bool:
        runner = self.runner(number)
        return runner is not None and runner.table.match is not None

    def is_paused(self, number: int) -> bool:
        return self._rooms.switches(room_id(number)).paused

    def is_online(self, account_id: int) -> bool:
        return account_id in self._presence.online

    def seated_at(self, account_id: int) -> int | None:
        """The number of the party's table at which an account sits, if any."""
        place = self._presence.seats.get(account_id)
        return table_number(self._tables.runners[place.table_id].table.state.room.id) if place else None

    def would_lose_lead(self, account_id: int) -> bool:
        """By leaving the game that they are in."""
        runner = self.runner(self.seated_at(account_id) or 0)
        if runner is None or (match := runner.table.match) is None:
            return False
        view = match.game.view(NOBODY).bobing
        return view.leader == match.seat_of(account_id) and not view.settled

    def spectators(self, number: int) -> list[int]:
        runner = self.runner(number)
        return [user.account_id for user, seat in runner.viewers.items() if seat == NOBODY] if runner else []

    def apply_settings(self, setup: pb.Party.Setup, number: int) -> None:
        """A game in progress keeps its own. A client may take the new snapshot as a sign to ask again."""
        runner, room = self.runner(number), room_of(setup, all_tables(setup)[number])
        if runner is not None:
            if runner.table.match is None and runner.table.state.room != room:
                runner.tell(inputs.Reconfigure(room))
            for user, seat in runner.viewers.items():
                runner.send_snapshot(user, seat, None)

    def check_not_seated_elsewhere(self, account_id: int) -> None:
        if account_id in self._presence.seats and self.seated_at(account_id) is None:
            raise seats.already_seated()

    def check_may_sit(self, account_id: int, number: int) -> None:
        """Before a guest gives up one seat for another."""
        self.check_not_seated_elsewhere(account_id)
        runner = self.runner(number)
        if runner is not None and self.seated_at(account_id) != number:
            seat_checks.free_number(runner.table, account_id)

    async def seat(self, setup: pb.Party.Setup, account_id: int, number: int) -> None:
        if self.seated_at(account_id) == number:
            return
        self.unseat(account_id)
        room = room_of(setup, all_tables(setup)[number])
        runner = await self._matchmaking.only_table(room)
        if runner.table.match is None and runner.table.state.room != room:
            self.apply_settings(setup, number)
        await self._seating.place(account_id, runner, partial(inputs.Sit, may_return=True))

    def unseat(self, account_id: int, *, put_out: bool = False) -> None:
        if self.seated_at(account_id) is not None:
            table_id, seat = self._presence.seats[account_id]
            self._tables.runners[table_id].submit(
                inputs.PutOut(seat, unseat=True) if put_out else inputs.Leave(seat)
            )

    def close(self, number: int) -> None:
        if runner := self.runner(number):
            runner.tell(inputs.Close())


def no_such_table(number: int) -> Refusal:
    return Refusal(pb.ERROR_CODE_NO_SUCH_TABLE, f"The party has no table {number}.")
