"""One node's life in a cluster: joining, syncing with the database, handing its tables over, and leaving."""

import logging
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.cluster import broadcasts, conflicts, failover, leases
from teahouse_server.cluster.publisher import Publisher, write_entries
from teahouse_server.lobby import notices
from teahouse_server.lobby.deployment import Conflict
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.presence import Presence
from teahouse_server.lobby.recovery import Recovery
from teahouse_server.lobby.rooms import Rooms
from teahouse_server.lobby.services import Services
from teahouse_server.moderation import relayed
from teahouse_server.runtime.node import Phase
from teahouse_server.storage import switches

log = logging.getLogger(__name__)

SYNC_EVERY_S = 0.25
SIGN_OF_LIFE_S = 1
"""A node that runs commits several times in so long. One that was killed keeps its lease for a while."""
DEPARTED_URLS = 16


@dataclass(frozen=True, slots=True)
class SyncResult:
    expired: list[str]
    """The URLs of the nodes that were removed."""
    adopted: failover.Adopted
    notices: list[notices.Notice]
    can_hand_over: bool
    """This node is draining, and another is not."""
    node_urls: list[str]


class Membership:
    def __init__(
        self,
        services: Services,
        presence: Presence,
        rooms: Rooms,
        tables: OpenTables,
        recovery: Recovery,
        publisher: Publisher,
    ) -> None:
        self._services = services
        self._node = services.node
        self._store = services.store
        self._presence = presence
        self._rooms = rooms
        self._tables = tables
        self._recovery = recovery
        self._publisher = publisher
        self._hand_over_requested = False
        self._room_settings = conflicts.room_settings(rooms)
        self.node_urls: list[str] = []
        """With those of the nodes that left last, whose pages may still be open."""

    @property
    def _stopping(self) -> bool:
        return self._node.phase is Phase.STOPPING

    async def start(self, url: str) -> None:
        await self._join(url)
        Deferred.fromCoroutine(self._keep_syncing(url))

    async def stop(self) -> None:
        """Once all that the tables did is stored, the other nodes may have them."""
        await self._store.run(leases.leave, leases.own_id(self._node))
        self._node.end_lease()

    def request_hand_over(self) -> None:
        """Between two syncs, give every table and client up, and join again with none."""
        self._hand_over_requested = True

    async def _hand_over(self) -> None:
        self._hand_over_requested = False
        node_id = leases.own_id(self._node)
        self._node.enter(Phase.HANDING_OVER)
        try:
            await self._store.run_until_stored(leases.leave, node_id)
            self._node.end_lease()
        finally:
            self._node.enter(Phase.SERVING)

    async def _join(self, url: str) -> None:
        store, rooms = self._store, self._room_settings
        lease = await store.run(leases.join, url, self._node.draining, rooms)
        if rivals := await store.run(conflicts.rivals, lease.node_id, url, rooms):
            await deferLater(self._services.clock, SIGN_OF_LIFE_S)
            if reason := await store.run(conflicts.yield_to_running, lease.node_id, rivals):
                raise Conflict(reason)
        self._node.conflict = ""
        self._node.begin_lease(lease)
        self._rooms.set_switches(await self._store.run_until_stored(switches.load))
        log.info("Joined the cluster", extra={"node": self._node.id, "url": url})

    async def _keep_syncing(self, url: str) -> None:
        more_to_adopt = False
        while not self._stopping:
            await deferLater(self._services.clock, SYNC_EVERY_S / 10 if more_to_adopt else SYNC_EVERY_S)
            try:
                with suppress(Refusal):  # the database is failing, or the lease has just been lost
                    if self._hand_over_requested and self._node.lease and not self._stopping:
                        await self._hand_over()
                    if self._node.lease is None and not self._stopping:
                        await self._join(url)
                    more_to_adopt = not self._stopping and await self._sync()
            except Conflict as conflict:  # with one that took its place while it was cut off
                if str(conflict) != self._node.conflict:
                    log.error("This node stays out of the cluster: %s", conflict)
                self._node.conflict = str(conflict)
            except Exception:
                log.exception("Syncing with the cluster failed")
                self._services.counters.faults += 1

    async def _sync(self) -> bool:
        """Returns whether more tables may be waiting for a node."""
        node = self._node
        result = await self._store.run_until_stored(
            _exchange, leases.own_id(node), self._publisher.take_entries(), node.draining
        )
        if self._stopping:
            return False
        departed = [url for url in self.node_urls if url not in result.node_urls]
        self.node_urls = result.node_urls + departed[:DEPARTED_URLS]
        for url in result.expired:
            log.warning("A node's lease has lapsed", extra={"url": url})
        tables, tournaments = result.adopted
        if tables or tournaments:
            log.info("Adopted tables", extra={"tables": len(tables)})
            self._recovery.adopt(tables)
        for notice in result.notices:
            if isinstance(notice, notices.AtTable):
                self._act_at_table(notice)
            else:
                notices.apply(notice, self._presence, self._tables)
        if result.can_hand_over and node.draining and self._tables.runners:
            self.request_hand_over()
        return tournaments or len(tables) >= failover.ADOPTIONS_PER_SYNC

    def _act_at_table(self, notice: notices.AtTable) -> None:
        """Its outcome is queued at once, and so commits with the table's entry."""
        refused = None
        try:
            notices.act_at_table(notice, self._tables)
        except Refusal as refusal:
            refused = refusal
        self._store.run_until_stored(relayed.settle, notice.admin_id, notice.key, refused)


def _exchange(
    connection: Connection, node_id: int, entries: list[pb.TableList.Entry], draining: bool
) -> SyncResult:
    write_entries(connection, entries)
    expired = failover.remove_expired(connection, node_id)
    can_hand_over = draining and leases.other_node(connection, node_id) is not None
    adopted = failover.Adopted([], False) if can_hand_over else failover.adopt_orphans(connection, node_id)
    received = broadcasts.receive(connection, node_id)
    return SyncResult(expired, adopted, received, can_hand_over, leases.urls(connection))
