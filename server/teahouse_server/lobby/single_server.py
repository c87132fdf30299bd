"""The deployment of a server that has its database to itself."""

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_server.lobby.deployment import HostQuery
from teahouse_server.lobby.notices import Notice
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import Presence
from teahouse_server.lobby.recovery import Recovery
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.services import Services
from teahouse_server.storage.engine.batch import Work
from teahouse_server.table import checks
from teahouse_server.table.inputs import Input
from teahouse_server.table.room import Room
from teahouse_server.table.state import Visibility
from teahouse_server.table.table import Table


class SingleServer:
    node_urls = ()

    def __init__(
        self, services: Services, presence: Presence, tables: OpenTables, recovery: Recovery
    ) -> None:
        self._node = services.node
        self._store = services.store
        self._presence = presence
        self._tables = tables
        self._recovery = recovery

    async def start(self, url: str) -> None:
        await self._recovery.recover_all()

    async def stop(self) -> None:
        await self._store.flush()

    async def drain(self, draining: bool) -> None:
        self._node.set_draining(draining)

    def register_login(self, connection: Connection, account_id: int, number: int) -> None:
        pass

    def user_left(self, account_id: int, login_number: int) -> None:
        pass

    def check_claim(self, connection: Connection, account_id: int) -> None:
        pass

    def call_to_seat(self, connection: Connection, account_id: int) -> None:
        pass

    def call_from_table(self, account_id: int) -> None:
        pass

    async def is_online(self, account_id: int) -> bool:
        return account_id in self._presence.online

    async def check_seating(self) -> None:
        checks.not_draining(self._node.draining)

    async def check_new_table(self, room: Room, visibility: Visibility, single_table: bool) -> None:
        pass

    async def go_to(self, place: pb.Place, visibility: Visibility) -> Runner:
        return self._tables.at(place, visibility)

    async def code_is_free(self, code: str) -> bool:
        return code not in self._tables.private

    def check_hosted_here(self, connection: Connection, host: HostQuery) -> None:
        pass

    async def table(self, place: pb.Place) -> Table:
        return self._tables.at(place).table

    def act(self, table: Table, cause: Input, admin_id: int, key: str) -> Work | None:
        self._tables.runners[table.state.id].submit(cause)
        return None

    def begin_everywhere(self) -> bool:
        return self._tables.begin_everywhere() > 0

    def broadcast(self, connection: Connection, notice: Notice) -> None:
        pass
