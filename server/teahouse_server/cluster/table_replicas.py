"""Read-only copies of other nodes' tables, replayed from their journals.

A copy is kept and brought up to date, a few entries with each commit, so that neither a long journal nor
many lookers can hold up this node's own tables.
"""

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, and_, or_, select
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_server.cluster import routing
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.rooms import Rooms
from teahouse_server.storage.engine.group_commit import Store
from teahouse_server.storage.schema import headers, journal, tables
from teahouse_server.table.journal import decode_header
from teahouse_server.table.replay import Unreplayable, replay
from teahouse_server.table.state import Visibility
from teahouse_server.table.table import Table, TableEnvironment

ENTRIES_PER_COMMIT = 100
ANSWERS_PER_COMMIT = 10
MOST_KEPT = 500


@dataclass(slots=True)
class _Copy:
    header_seq: int
    table: Table | None
    """None if its journal does not replay, as when its node runs other rules."""

    @property
    def position(self) -> tuple[int, int | None]:
        """The numbers of its header and of its last entry. The latter is None if it wants no more."""
        return self.header_seq, None if self.table is None else self.table.state.seq

    def replay(self, entries: Sequence[tuple[int, bytes]]) -> None:
        if self.table is not None:
            written_under = self.table.state.rules_version
            try:
                replay(self.table, entries)
                self.table.state.rules_version = written_under  # the entries to come are that node's too
            except Unreplayable:
                self.table = None


@dataclass(frozen=True, slots=True)
class _Progress:
    open_ids: set[int]
    new_headers: dict[int, tuple[int, bytes]]
    entries: dict[int, list[tuple[int, bytes]]]
    complete: bool


class Replicas:
    def __init__(self, store: Store, rooms: Rooms, environment: TableEnvironment, tables: OpenTables) -> None:
        self._store = store
        self._rooms = rooms
        self._environment = environment
        self._tables = tables
        self._copies: OrderedDict[int, _Copy] = OrderedDict()
        """The least recently used first."""
        self._waiting: list[tuple[Sequence[int], Deferred[list[Table]]]] = []

    async def at(self, place: pb.Place, visibility: Visibility) -> Table | None:
        """None if the table is this node's own, or nobody's. It is shared: read it at once."""
        found = await self._find(place, visibility)
        return next(iter(await self.of(found)), None) if found else None

    async def scratch_copy(self, place: pb.Place) -> Table | None:
        """As `at`, but for an admin, who may try an input on it."""
        copies: OrderedDict[int, _Copy] = OrderedDict()
        if found := await self._find(place, None):
            await self._update(copies, found)
        return next((copy.table for copy in copies.values()), None)

    async def of(self, table_ids: Sequence[int]) -> list[Table]:
        answer: Deferred[list[Table]] = Deferred()
        self._waiting.append((table_ids, answer))
        if len(self._waiting) == 1:
            Deferred.fromCoroutine(self._answer_all())
        return await answer

    async def _find(self, place: pb.Place, visibility: Visibility | None) -> list[int]:
        if not routing.is_elsewhere(self._tables, place, visibility):
            return []
        return await self._store.run(routing.find, routing.matching(place, visibility))

    async def _answer_all(self) -> None:
        """One update serves several who wait. They stay in the list until answered, so this runs once."""
        while some := self._waiting[:ANSWERS_PER_COMMIT]:
            try:
                await self._update(self._copies, sorted({each for wanted, _ in some for each in wanted}))
            except Exception as error:
                for _, answer in some:
                    answer.errback(error)
            else:
                for wanted, answer in some:
                    copies = (self._copies.get(each) for each in wanted)
                    answer.callback([copy.table for copy in copies if copy and copy.table])
            del self._waiting[: len(some)]
            while len(self._copies) > MOST_KEPT:
                self._copies.popitem(last=False)

    async def _update(self, copies: OrderedDict[int, _Copy], table_ids: Sequence[int]) -> None:
        complete = False
        while not complete:
            known = {each: copies[each].position for each in table_ids if each in copies}
            progress = await self._store.run(_read_progress, table_ids, known)
            complete = progress.complete
            for table_id in table_ids:
                copy = copies.pop(table_id, None)
                if table_id in progress.new_headers:
                    copy = self._from_header(*progress.new_headers[table_id])
                if copy and table_id in progress.open_ids:
                    copy.replay(progress.entries.get(table_id, []))
                    copies[table_id] = copy

    def _from_header(self, seq: int, header: bytes) -> _Copy:
        state = decode_header(header)
        rules = self._rooms.games.get(state.room.game)
        return _Copy(seq, None if rules is None else Table(state, rules, self._environment))


def _read_progress(
    connection: Connection, table_ids: Sequence[int], known: Mapping[int, tuple[int, int | None]]
) -> _Progress:
    latest = and_(headers.c.table_id == tables.c.id, headers.c.seq == tables.c.header_seq)
    rows = select(tables.c.id, tables.c.header_seq, headers.c.state).join(headers, latest)
    open_ids, new_headers, wanted = set(), {}, []
    for table_id, header_seq, header in connection.execute(
        rows.where(routing.OPEN, tables.c.id.in_(table_ids))
    ):
        open_ids.add(table_id)
        kept_header_seq, seq = known.get(table_id, (None, None))
        if kept_header_seq != header_seq:
            new_headers[table_id], seq = (header_seq, header), header_seq
        if seq is not None:
            # Not if a game has ended since the statement above: its last entry cannot be replayed.
            same_header = (
                select(tables).filter_by(id=table_id, header_seq=header_seq, closed_at=None).exists()
            )
            wanted.append(and_(journal.c.table_id == table_id, journal.c.seq > seq, same_header))
    entries: dict[int, list[tuple[int, bytes]]] = {}
    if wanted:
        query = select(journal.c.table_id, journal.c.seq, journal.c.entry).where(or_(*wanted))
        for table_id, seq, entry in connection.execute(
            query.order_by(journal.c.table_id, journal.c.seq).limit(ENTRIES_PER_COMMIT)
        ):
            entries.setdefault(table_id, []).append((seq, entry))
    return _Progress(open_ids, new_headers, entries, sum(map(len, entries.values())) < ENTRIES_PER_COMMIT)
