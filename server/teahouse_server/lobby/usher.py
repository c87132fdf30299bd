"""Showing a player to a seat."""

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.floor import Floor
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.section import load
from teahouse_server.lobby.visitor import Visitor
from teahouse_server.settings import Mode
from teahouse_server.storage import journal, seats
from teahouse_server.storage.store import Store
from teahouse_server.table import inputs
from teahouse_server.table.room import Room
from teahouse_server.table.state import Audience, Player


class Usher:
    def __init__(self, floor: Floor, store: Store, mode: Mode) -> None:
        self._floor = floor
        self._store = store
        self._mode = mode
        self._spare_ids: list[int] = []

    async def sit(self, visitor: Visitor, request: pb.Sit, reply: pb.Reply) -> None:
        if visitor.account_id in self._floor.seated:
            raise seats.already_seated()
        match request.WhichOneof("place"):
            case "room_id":
                runner = await self._table_in(
                    self._floor.room(request.room_id), visitor.audience, request.alone
                )
            case "table_id":
                runner = self._floor.runner(request.table_id)
                if runner.table.state.audience is not visitor.audience:
                    raise Refusal(pb.ERROR_CODE_NO_SUCH_TABLE, f"Table {runner.id} is not open to you.")
            case _:
                raise Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, "Sit needs a place.")
        runner.expected += 1
        try:
            await self._claim(
                visitor, runner, request.untimed and (self._mode.local or self._mode.development)
            )
            runner.attach(visitor, reply)
        finally:
            runner.expected -= 1
            self._floor.review(runner)

    async def _table_in(self, room: Room, audience: Audience, alone: bool) -> Runner:
        # Looking again once the id has come lets players who arrive together share the first new table.
        while (runner := self._choose(room, audience, alone)) is None:
            if self._spare_ids:
                return self._floor.open(self._spare_ids.pop(0), room, audience)
            table_id = await self._store.ask(journal.new_table_id)
            self._spare_ids.append(table_id)
        return runner

    def _choose(self, room: Room, audience: Audience, alone: bool) -> Runner | None:
        section = self._floor.sections[room.id, audience]
        if not room.single_table or (audience is Audience.TEST and self._mode.load_test):
            return None if alone else section.fullest_with_a_seat()
        runner = section.oldest()
        if runner and alone and load(runner):
            raise Refusal(pb.ERROR_CODE_TABLE_FULL, f"Somebody sits at the one table of room {room.id}.")
        return runner

    async def _claim(self, visitor: Visitor, runner: Runner, untimed: bool) -> None:
        """The database grants the seat first; only then does the table hear of it."""
        account = await self._store.ask(seats.claim, visitor.account_id, runner.id, runner.table.rules.name)
        try:
            if not (visitor.present and runner.running):
                raise Refusal(pb.ERROR_CODE_NO_SUCH_TABLE, "The table closed as you were sitting down.")
            runner.submit(
                inputs.Sit(Player(account.id, account.name, account.points, account.coins), untimed)
            )
        except Refusal:
            self._store.insist(seats.release, [account.id], runner.id)
            raise
        self._floor.seated[account.id] = runner
