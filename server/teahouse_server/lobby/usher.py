"""Showing a visitor to a table, to sit or to watch."""

from collections.abc import Callable

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.lobby import Lobby
from teahouse_server.lobby.private_tables import new_code, private_room
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.section import load
from teahouse_server.lobby.venue import Venue
from teahouse_server.lobby.visitor import Visitor
from teahouse_server.settings.schema import Limits
from teahouse_server.storage import journal, seats
from teahouse_server.storage.accounts import Account
from teahouse_server.table import inputs
from teahouse_server.table.room import Room
from teahouse_server.table.state import Player, Visibility


class Usher:
    def __init__(
        self, lobby: Lobby, venue: Venue, limits: Limits, random_bytes: Callable[[int], bytes]
    ) -> None:
        self._floor = lobby.floor
        self._store = lobby.services.store
        self._mode = lobby.mode
        self._venue = venue
        self._limits = limits
        self._random_bytes = random_bytes
        self._spare_ids: list[int] = []

    async def sit(self, visitor: Visitor, request: pb.Sit, reply: pb.Reply) -> None:
        if visitor.account_id in self._floor.seated:
            raise seats.already_seated()
        await self._venue.check_seating()
        runner = await self._find(request, visitor.audience)
        runner.expected += 1
        try:
            await self._claim(
                visitor, runner, request.untimed and (self._mode.local or self._mode.development)
            )
            self._floor.stop_watching(visitor)
            runner.attach(visitor, reply)
        finally:
            runner.expected -= 1
            self._floor.review(runner)

    async def watch(self, visitor: Visitor, place: pb.Place, reply: pb.Reply) -> None:
        if visitor.account_id in self._floor.seated:
            raise seats.already_seated()
        runner = await self._venue.go_to(place, visitor.audience)
        if not visitor.present:
            return
        if visitor not in runner.viewers and len(runner.spectators) >= self._limits.spectators:
            raise Refusal(pb.ERROR_CODE_LIMIT_REACHED, f"A table takes {self._limits.spectators} spectators.")
        self._floor.stop_watching(visitor)
        self._floor.watching[visitor] = runner
        runner.attach(visitor, reply)

    async def _find(self, request: pb.Sit, audience: Visibility) -> Runner:
        match request.WhichOneof("place"):
            case "room_id":
                return await self._table_in(self._floor.room(request.room_id), audience, request.alone)
            case "table_id":
                return await self._venue.go_to(pb.Place(table_id=request.table_id), audience)
            case "code":
                return await self._venue.go_to(pb.Place(code=request.code), audience)
            case "open_private" if audience is Visibility.PUBLIC:
                return await self._open_private(private_room(request.open_private, self._floor.games))
        raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "Sit needs a place that is open to this account.")

    async def _open_private(self, room: Room) -> Runner:
        while not await self._venue.code_is_free(code := new_code(self._random_bytes)):
            pass
        if not self._spare_ids:
            table_id = await self._store.run(journal.new_table_id)
            self._spare_ids.append(table_id)
        if len(self._floor.private) >= self._limits.private_tables:
            raise Refusal(
                pb.ERROR_CODE_LIMIT_REACHED, f"All {self._limits.private_tables} private tables are in use."
            )
        return self._floor.open(self._spare_ids.pop(0), room, Visibility.PRIVATE, code)

    async def _table_in(self, room: Room, audience: Visibility, alone: bool) -> Runner:
        # Looking again after each wait lets players who arrive together share the first new table.
        single_table = self._has_one_table(room, audience)
        checked = alone and not single_table
        while (runner := self._choose(room, audience, alone)) is None:
            if not self._spare_ids:
                table_id = await self._store.run(journal.new_table_id)
                self._spare_ids.append(table_id)
            elif checked:
                return self._floor.open(self._spare_ids.pop(0), room, audience)
            else:
                await self._venue.check_new_table(room, audience, single_table)
                checked = True
        return runner

    def _has_one_table(self, room: Room, audience: Visibility) -> bool:
        return room.single_table and not (audience is Visibility.TEST and self._mode.load_test)

    def _choose(self, room: Room, audience: Visibility, alone: bool) -> Runner | None:
        section = self._floor.sections[room.id, audience]
        if not self._has_one_table(room, audience):
            return None if alone else section.fullest_with_a_seat()
        runner = section.oldest()
        if runner and alone and load(runner):
            raise Refusal(pb.ERROR_CODE_TABLE_FULL, f"Somebody sits at the one table of room {room.id}.")
        return runner

    async def _claim(self, visitor: Visitor, runner: Runner, untimed: bool) -> None:
        """The database grants the seat first; only then does the table hear of it."""
        account = await self._store.run(self._claim_row, visitor, runner.id, runner.table.rules.name)
        try:
            if not (visitor.present and runner.running):
                raise Refusal(pb.ERROR_CODE_NO_SUCH_TABLE, "The table closed as you were sitting down.")
            runner.submit(
                inputs.Sit(Player(account.id, account.name, account.points, account.coins), untimed)
            )
        except Refusal:
            self._store.run_until_stored(seats.release, [account.id], runner.id)
            raise
        self._floor.seated[account.id] = runner

    def _claim_row(self, connection: Connection, visitor: Visitor, table_id: int, game: str) -> Account:
        self._venue.check_claim(connection, visitor)
        return seats.claim(connection, visitor.account_id, table_id, game)
