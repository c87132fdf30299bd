"""The venue when several servers share one PostgreSQL database.

Players go to their table's node. Those who only look at a table, or direct it as admins, stay where they
are: it is replayed from its journal, and an act on it is left as a notice for its node.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from sqlalchemy import ColumnElement, Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby import notices
from teahouse_server.lobby.lobby import Lobby
from teahouse_server.lobby.membership import Membership
from teahouse_server.lobby.private_tables import read_code
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.venue import Venue
from teahouse_server.lobby.visitor import Visitor
from teahouse_server.storage import accounts, directory, journal, nodes
from teahouse_server.storage.accounts import Account
from teahouse_server.storage.batch import Work
from teahouse_server.storage.paging import Paging
from teahouse_server.storage.schema import nodes as node_rows
from teahouse_server.table import views
from teahouse_server.table.game_api import NOBODY
from teahouse_server.table.inputs import Input
from teahouse_server.table.journal import decode_header
from teahouse_server.table.replay import Unreplayable, replay
from teahouse_server.table.room import Room
from teahouse_server.table.state import Visibility
from teahouse_server.table.table import Table
from teahouse_server.table.transitions import apply


class Cluster(Venue):
    def __init__(self, lobby: Lobby) -> None:
        super().__init__(lobby)
        self._membership = Membership(lobby)

    @property
    def _node_id(self) -> int:
        return self._membership.node_id

    # Starting and stopping

    async def open(self, url: str) -> None:
        await self._membership.start(url)

    async def close(self) -> None:
        await self._membership.stop()

    async def drain(self, draining: bool) -> None:
        """With another node to take them, the tables go at once, and so no game need wait."""
        await super().drain(draining)
        await self._store.run_until_stored(nodes.set_draining, self._node_id, draining)
        heir = await self._store.run_until_stored(nodes.other_node, self._node_id)
        if draining and heir:
            self._membership.hand_over()

    # Accounts

    def check_in(self, connection: Connection, account: Account, visit: int, address: str) -> None:
        accounts.lock(connection, account.id)
        if before := nodes.check_in(connection, self._node_id, account.id, visit, address):
            nodes.post(connection, notices.encode(notices.Replaced(account.id)), node_rows.c.id == before)

    def check_out(self, account_id: int, visit: int) -> None:
        if self._store.lease is not None:
            self._store.run_until_stored(nodes.check_out, self._node_id, account_id, visit)

    def check_claim(self, connection: Connection, visitor: Visitor) -> None:
        accounts.lock(connection, visitor.account_id)
        if nodes.node_of(connection, visitor.account_id) != self._node_id:
            raise Refusal(pb.ERROR_CODE_NOT_LOGGED_IN, "A newer login has taken this account over.")

    async def is_online(self, account_id: int) -> bool:
        return await self._store.run(nodes.node_of, account_id) is not None

    # Going to a table

    async def check_seating(self) -> None:
        if self._floor.house.draining and (url := await self._store.run(nodes.other_node, self._node_id)):
            raise nodes.Redirect(url)
        await super().check_seating()

    async def check_new_table(self, room: Room, audience: Visibility, single_table: bool) -> None:
        await self._store.run(nodes.claim_opening, self._node_id, room.id, audience.value, single_table)
        self._membership.expect_opening((room.id, audience))

    async def go_to(self, place: pb.Place, audience: Visibility) -> Runner:
        if self._is_elsewhere(place, audience):
            await self._store.run(nodes.require_here, self._node_id, _matching(place, audience))
        return self._floor.at(place, audience)

    async def code_is_free(self, code: str) -> bool:
        return not await self._store.run(directory.find, _matching(pb.Place(code=code), None))

    def _is_elsewhere(self, place: pb.Place, audience: Visibility | None) -> bool:
        try:
            self._floor.at(place, audience)
        except Refusal as refusal:
            if refusal.code != pb.ERROR_CODE_NO_SUCH_TABLE:
                raise
            return True
        return False

    # Any table, from afar

    async def look(self, place: pb.Place, audience: Visibility) -> pb.TableSnapshot:
        if replica := await self._replica(place, audience):
            return views.snapshot(replica, NOBODY, replica.state.now)
        return await super().look(place, audience)

    async def table(self, place: pb.Place) -> Table:
        return await self._replica(place, None) or await super().table(place)

    def act(self, table: Table, cause: Input) -> Work | None:
        if table.state.id in self._floor.runners:
            return super().act(table, cause)
        tried = apply(table, cause, table.state.now)  # on the replica, for its refusal if it has one
        notice = notices.AtTable(table.state.id, tried.entry)
        return partial(nodes.post_to_table, body=notices.encode(notice), table_id=table.state.id)

    def spread(self, connection: Connection, notice: notices.Notice) -> None:
        body = notices.encode(notice)
        if isinstance(notice, notices.Granted | notices.Banned):
            nodes.post_to_seat(connection, body, self._node_id, notice.account_id)
        if isinstance(notice, notices.Switched):  # to this node too, which may yet hear of an earlier one
            nodes.post(connection, body)
        elif not isinstance(notice, notices.Granted):  # a seat taken later has the coins already
            nodes.post(connection, body, node_rows.c.id != self._node_id)

    async def _replica(self, place: pb.Place, audience: Visibility | None) -> Table | None:
        if not self._is_elsewhere(place, audience):
            return None
        which = _matching(place, audience)
        stored = await self._store.run(
            lambda each: journal.load_open_tables(each, directory.find(each, which))
        )
        return next(iter(self._replay(stored)), None)

    def _replay(self, stored: Sequence[journal.StoredTable]) -> list[Table]:
        replicas = []
        for each in stored:
            state = decode_header(each.header)
            table = Table(state, self._floor.games[state.room.game], self._floor.house)
            with suppress(Unreplayable):  # as when its node runs other rules, during an upgrade
                replay(table, each.entries)
                replicas.append(table)
        return replicas

    # Lists

    async def room_counts(self, audience: Visibility) -> dict[str, tuple[int, int, int]]:
        return await self._store.run(directory.room_counts, audience.value)

    async def table_list(self, room: Room, audience: Visibility, paging: Paging) -> pb.TableList:
        return await self._store.run(directory.table_list, room.id, audience.value, paging)

    async def overview(self, game: str, paging: Paging) -> pb.Overview:
        table_ids, following = await self._store.run(directory.tables_of, game, paging)
        replicas = self._replay(await self._store.run(journal.load_open_tables, table_ids))
        return pb.Overview(
            tables=[views.snapshot(each, NOBODY, each.state.now) for each in replicas], next=following
        )

    async def online(self, paging: Paging) -> pb.Online:
        return await self._store.run(directory.online, paging, self._lobby.services.epoch())


def _matching(place: pb.Place, audience: Visibility | None) -> ColumnElement[bool]:
    return directory.matching(place, read_code(place.code), audience and audience.value)
