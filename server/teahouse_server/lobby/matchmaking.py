"""Choosing the table for a player who asks to sit, and opening one when none will do."""

from collections import Counter
from collections.abc import Callable

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because
from teahouse_server.lobby.deployment import Deployment
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import OnlineUser, Presence
from teahouse_server.lobby.private_tables import new_code, private_room
from teahouse_server.lobby.rooms import Rooms
from teahouse_server.lobby.runner import Runner
from teahouse_server.settings.schema import Limits, Mode
from teahouse_server.storage import journal
from teahouse_server.storage.engine.group_commit import Store
from teahouse_server.table import inputs
from teahouse_server.table.room import Room
from teahouse_server.table.state import Visibility


class Matchmaking:
    def __init__(
        self,
        store: Store,
        presence: Presence,
        rooms: Rooms,
        tables: OpenTables,
        deployment: Deployment,
        limits: Limits,
        mode: Mode,
        random_bytes: Callable[[int], bytes],
    ) -> None:
        self._store = store
        self._presence = presence
        self._rooms = rooms
        self._tables = tables
        self._deployment = deployment
        self._limits = limits
        self._mode = mode
        self._random_bytes = random_bytes
        self._spare_ids: list[int] = []

    async def table_for(self, request: pb.Sit, user: OnlineUser) -> Runner:
        visibility = user.visibility
        match request.WhichOneof("place"):
            case "room_id":
                return await self._table_in(self._rooms.get(request.room_id), user, request.alone)
            case "table_id":
                runner = await self._deployment.go_to(pb.Place(table_id=request.table_id), visibility)
                if runner.table.state.room.policies.seats_assigned:
                    raise because(pb.CAUSE_SEATS_ARE_ASSIGNED)
                online = self._presence.online
                if any(each in online and online[each].matched for each in self._outnumbered(runner, user)):
                    raise because(pb.CAUSE_SHARED_ADDRESS_WITH_STRANGER)
                return runner
            case "code":
                return await self._deployment.go_to(pb.Place(code=request.code), visibility)
            case "open_private":
                if visibility is Visibility.TEST:
                    raise because(pb.CAUSE_NOT_FOR_TEST_ACCOUNTS)
                return await self._open_private(private_room(request.open_private, self._rooms.games))
        raise because(pb.CAUSE_FIELD_MISSING, field="place")

    async def only_table(self, room: Room) -> Runner:
        """For settings that belong to one table, which no other server may have."""
        pool = self._tables.pools[room.id, Visibility.PUBLIC]
        while pool.oldest() is None and not self._spare_ids:
            await self._fetch_id()
        return pool.oldest() or self._tables.open(self._spare_ids.pop(0), room, Visibility.PUBLIC)

    async def _open_private(self, room: Room) -> Runner:
        while not await self._deployment.code_is_free(code := new_code(self._random_bytes)):
            pass
        if not self._spare_ids:
            await self._fetch_id()
        if len(self._tables.private) >= self._limits.private_tables:
            empty = [runner for runner in self._tables.private.values() if not runner.occupancy]
            if not empty:
                raise because(pb.CAUSE_TOO_MANY_PRIVATE_TABLES, limit=self._limits.private_tables)
            empty[0].tell(inputs.Close())
        return self._tables.open(self._spare_ids.pop(0), room, Visibility.PRIVATE, code)

    async def _table_in(self, room: Room, user: OnlineUser, alone: bool) -> Runner:
        visibility = user.visibility
        # Looking again after each wait lets players who arrive together share the first new table.
        single_table = self._has_one_table(room, visibility)
        checked = alone and not single_table
        while (runner := self._choose(room, user, alone)) is None:
            if not self._spare_ids:
                await self._fetch_id()
            elif checked:
                return self._tables.open(self._spare_ids.pop(0), room, visibility)
            else:
                await self._deployment.check_new_table(room, visibility, single_table)
                checked = True
        return runner

    async def _fetch_id(self) -> None:
        table_id = await self._store.run(journal.new_table_id)
        self._spare_ids.append(table_id)

    def _has_one_table(self, room: Room, visibility: Visibility) -> bool:
        return room.single_table and not (visibility is Visibility.TEST and self._mode.load_test)

    def _choose(self, room: Room, user: OnlineUser, alone: bool) -> Runner | None:
        """The room's one table, or else the fullest that has a seat, plays for something and is fair."""
        pool = self._tables.pools[room.id, user.visibility]
        if self._has_one_table(room, user.visibility):
            runner = pool.oldest()
            if runner and alone and runner.occupancy:
                raise Refusal(pb.ERROR_CODE_TABLE_FULL, f"Somebody sits at the one table of room {room.id}.")
            return runner
        if alone:
            return None
        free = (runner for runner in pool.vacant if runner.occupancy < runner.table.state.room.seats)
        fullest_first = sorted(free, key=lambda runner: -runner.occupancy)
        suitable = (
            each
            for each in fullest_first
            if not (each.table.state.for_nothing or self._outnumbered(each, user))
        )
        return next(suitable, None)

    def _outnumbered(self, runner: Runner, user: OnlineUser) -> list[int]:
        """The accounts that, with this user seated, would play for points against two at another address."""
        if not runner.table.moves_points:
            return []
        seated = (seat.player.account_id for seat in runner.table.people)
        addresses = self._presence.addresses_at(runner.id, seated) | {user.account_id: user.address}
        shared = {address for address, count in Counter(addresses.values()).items() if address and count > 1}
        return [each for each, address in addresses.items() if shared - {address}]
