"""One node's life in a cluster: joining, adopting orphaned tables, hearing notices, and being fenced off."""

import logging
from contextlib import suppress
from dataclasses import dataclass

from msgspec import DecodeError
from sqlalchemy import Connection
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby import notices
from teahouse_server.lobby.lobby import Lobby
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.venue import listing
from teahouse_server.storage import admins, directory, journal, nodes
from teahouse_server.storage.nodes import Lease
from teahouse_server.table.state import Visibility

log = logging.getLogger(__name__)

BEAT_S = 0.25
ADOPTIONS_PER_BEAT = 40
"""Few enough that play goes on meanwhile, and that the other nodes get their share."""


@dataclass(frozen=True, slots=True)
class _Tidings:
    buried: list[str]
    adopted: list[journal.StoredTable]
    notices: list[notices.Notice]
    has_heir: bool
    """This node is draining, and another is not."""


class Membership:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._floor = lobby.floor
        self._store = lobby.services.store
        self._clock = lobby.services.clock
        self._url = ""
        self._beating = True
        self._handing_over = False
        self._unpublished: set[Runner] = set()
        self._openings: set[tuple[str, Visibility]] = set()
        self._store.on_fenced = self._fenced
        # This node alone may be cut off, and its players be awaited at another.
        self._store.on_long_outage = self._store.drop_lease
        self._floor.on_change = self._note_change

    @property
    def node_id(self) -> int:
        if self._store.lease is None:
            raise nodes.between_nodes()
        return self._store.lease.node_id

    async def start(self, url: str) -> None:
        self._url = url
        await self._join()
        Deferred.fromCoroutine(self._keep_beating())

    async def stop(self) -> None:
        """The tables have been halted. Once all that they did is stored, the other nodes may have them."""
        self._beating = False
        await self._store.run(nodes.leave, self.node_id)
        self._store.lease = None

    def hand_over(self) -> None:
        """Give every table up, and carry on with none."""
        self._handing_over = True

    async def _resign(self) -> None:
        self._handing_over = False
        self._lobby.halt()
        try:
            await self._store.run_until_stored(nodes.leave, self.node_id)
            self._store.lease = None
            self._clear_the_floor()
        finally:
            self._lobby.halted = not self._beating

    def _clear_the_floor(self) -> None:
        self._floor.clear()
        self._unpublished.clear()
        self._openings.clear()
        for link in list(self._lobby.links):
            link.close(pb.CLOSE_CODE_RESTARTING, "Games are moving to another server.")

    def expect_opening(self, section: tuple[str, Visibility]) -> None:
        """A table that filled while the claim was being stored has withdrawn it, so it is made again."""
        self._set_opening(section, True)

    def _fenced(self) -> None:
        log.error("This node has no lease; it drops its tables and clients, and will join again")
        self._clear_the_floor()

    async def _join(self) -> None:
        node_id = await self._store.run(nodes.join, self._url, self._floor.house.draining)
        self._store.lease, self._floor.node_id = Lease(node_id), node_id
        self._floor.switches.update(await self._store.run_until_stored(admins.load_switches))
        log.info("Joined the cluster", extra={"node": node_id, "url": self._url})

    async def _keep_beating(self) -> None:
        busy = False
        while self._beating:
            await deferLater(self._clock, BEAT_S / 10 if busy else BEAT_S)
            try:
                with suppress(Refusal):  # the database is failing, or this node has just been fenced off
                    busy = await self._beat()
            except Exception:
                log.exception("The cluster's beat failed")
                self._lobby.services.counters.faults += 1

    async def _beat(self) -> bool:
        """Returns whether more tables may be waiting."""
        if self._beating and self._handing_over and self._store.lease:
            await self._resign()
        if self._beating and not self._store.lease:
            await self._join()
        if not self._beating:
            return False
        changed, self._unpublished = self._unpublished, set()
        tidings = await self._store.run_until_stored(
            _exchange,
            self.node_id,
            [listing(each) for each in changed if each.running],
            self._floor.house.draining,
        )
        if not self._beating:
            return False
        for url in tidings.buried:
            log.warning("A node's lease has lapsed", extra={"url": url})
        if tidings.adopted:
            log.info("Adopted tables", extra={"tables": len(tidings.adopted)})
            self._floor.adopt(tidings.adopted)
        for notice in tidings.notices:
            notices.act_on(self._lobby, notice)
        if tidings.has_heir and self._floor.house.draining and self._floor.runners:
            self.hand_over()
        return len(tidings.adopted) == ADOPTIONS_PER_BEAT

    def _note_change(self, runner: Runner) -> None:
        self._unpublished.add(runner)
        state = runner.table.state
        section = state.room.id, state.audience
        self._set_opening(section, self._floor.sections[section].has_vacancy and not state.code)

    def _set_opening(self, section: tuple[str, Visibility], has_opening: bool) -> None:
        room_id, audience = section
        if has_opening != (section in self._openings) and self._store.lease is not None:
            self._openings ^= {section}
            self._store.run_until_stored(
                nodes.set_opening, self.node_id, room_id, audience.value, has_opening
            )


def _exchange(
    connection: Connection, node_id: int, entries: list[pb.TableList.Entry], draining: bool
) -> _Tidings:
    directory.publish(connection, entries)
    buried = nodes.remove_expired(connection, node_id)
    has_heir = draining and nodes.other_node(connection, node_id) is not None
    adopted = [] if has_heir else nodes.adopt(connection, node_id, ADOPTIONS_PER_BEAT)
    heard = []
    for body in nodes.collect(connection, node_id):
        with suppress(DecodeError):  # from a newer version, during a rolling upgrade
            heard += _brought_up_to_date(connection, node_id, notices.decode(body))
    return _Tidings(buried, journal.load_open_tables(connection, adopted) if adopted else [], heard, has_heir)


def _brought_up_to_date(connection: Connection, node_id: int, notice: notices.Notice) -> list[notices.Notice]:
    match notice:
        case notices.Replaced(account_id) if nodes.node_of(connection, account_id) == node_id:
            return []  # the account has come back here since
        case notices.Switched(room_ids, values):  # of two set at once, the one that was stored last holds
            stored = admins.load_switches(connection)
            return [
                notices.Switched([each], {name: getattr(stored[each], name) for name in values})
                for each in room_ids
            ]
    return [notice]
