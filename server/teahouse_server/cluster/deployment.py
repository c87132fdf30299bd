"""The deployment of a server that shares its database with others."""

from collections.abc import Collection
from functools import partial

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.cluster import broadcasts, leases, routing
from teahouse_server.cluster.membership import Membership
from teahouse_server.cluster.publisher import Publisher
from teahouse_server.cluster.table_replicas import Replicas
from teahouse_server.lobby import notices
from teahouse_server.lobby.deployment import HostQuery, Redirect
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.services import Services
from teahouse_server.storage import accounts
from teahouse_server.storage.engine.batch import Work
from teahouse_server.storage.schema import nodes
from teahouse_server.table import checks
from teahouse_server.table.inputs import Input
from teahouse_server.table.room import Room
from teahouse_server.table.state import Visibility
from teahouse_server.table.table import Table
from teahouse_server.table.transitions import apply


class Cluster:
    def __init__(
        self,
        services: Services,
        tables: OpenTables,
        membership: Membership,
        publisher: Publisher,
        replicas: Replicas,
    ) -> None:
        self._node = services.node
        self._store = services.store
        self._tables = tables
        self._membership = membership
        self._publisher = publisher
        self._replicas = replicas

    @property
    def _node_id(self) -> int:
        return leases.own_id(self._node)

    @property
    def node_urls(self) -> Collection[str]:
        return self._membership.node_urls

    # Starting and stopping

    async def start(self, url: str) -> None:
        await self._membership.start(url)

    async def stop(self) -> None:
        await self._membership.stop()

    async def drain(self, draining: bool) -> None:
        """With another node to take them, the tables go at once, and so no game need wait."""
        self._node.set_draining(draining)
        await self._store.run_until_stored(leases.set_draining, self._node_id, draining)
        other = await self._store.run_until_stored(leases.other_node, self._node_id)
        if draining and other:
            self._membership.request_hand_over()

    # Accounts

    def register_login(self, connection: Connection, account_id: int, number: int) -> None:
        accounts.lock(connection, account_id)
        if before := routing.add_login(connection, self._node_id, account_id, number):
            broadcasts.to_nodes(connection, notices.Replaced(account_id), nodes.c.id == before)

    def user_left(self, account_id: int, login_number: int) -> None:
        if self._node.lease is not None:
            self._store.run_until_stored(routing.remove_login, self._node_id, account_id, login_number)

    def check_claim(self, connection: Connection, account_id: int) -> None:
        accounts.lock(connection, account_id)
        if routing.node_of(connection, account_id) != self._node_id:
            raise Refusal(pb.ERROR_CODE_NOT_LOGGED_IN, "A newer login has taken this account over.")

    def call_to_seat(self, connection: Connection, account_id: int) -> None:
        accounts.lock(connection, account_id)  # against a login at another node
        if (other := routing.node_of(connection, account_id)) not in (None, self._node_id):
            broadcasts.to_nodes(connection, notices.SeatedElsewhere(account_id), nodes.c.id == other)

    def call_from_table(self, account_id: int) -> None:
        if self._node.lease is not None:
            self._store.run_until_stored(broadcasts.send, self._node_id, notices.Awaited(account_id))

    async def is_online(self, account_id: int) -> bool:
        return await self._store.run(routing.node_of, account_id) is not None

    # Going to a table

    async def check_seating(self) -> None:
        if self._node.draining and (url := await self._store.run(leases.other_node, self._node_id)):
            raise Redirect(url)
        checks.not_draining(self._node.draining)

    async def check_new_table(self, room: Room, visibility: Visibility, single_table: bool) -> None:
        await self._store.run(routing.claim_opening, self._node_id, room.id, visibility, single_table)
        # A table that filled while the claim was being stored has withdrawn it, so it is made again.
        self._publisher.set_opening(room.id, visibility, True)

    async def go_to(self, place: pb.Place, visibility: Visibility) -> Runner:
        if routing.is_elsewhere(self._tables, place, visibility):
            await self._store.run(routing.require_here, self._node_id, routing.matching(place, visibility))
        return self._tables.at(place, visibility)

    async def code_is_free(self, code: str) -> bool:
        return not await self._store.run(routing.find, routing.matching(pb.Place(code=code), None))

    def check_hosted_here(self, connection: Connection, host: HostQuery) -> None:
        routing.require_hosted_here(connection, self._node_id, host)

    # Acts that may concern other nodes

    async def table(self, place: pb.Place) -> Table:
        return await self._replicas.scratch_copy(place) or self._tables.at(place).table

    def act(self, table: Table, cause: Input, admin_id: int, key: str) -> Work | None:
        runner = self._tables.runners.get(table.state.id)
        if runner and runner.table is table:
            runner.submit(cause)
            return None
        target = notices.Target.of(cause, table)
        tried = apply(table, cause, table.state.now)  # on the replica, for its refusal if it has one
        notice = notices.AtTable(table.state.id, tried.entry, target, admin_id, key)
        return partial(broadcasts.to_table, notice=notice, table_id=table.state.id)

    def begin_everywhere(self) -> bool:
        return self._tables.begin_everywhere() > 0 or self._node.lease is not None

    def broadcast(self, connection: Connection, notice: notices.Notice) -> None:
        broadcasts.send(connection, self._node_id, notice)
