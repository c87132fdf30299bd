"""Tables, their headers and their journals. This module is the engine's `Journal`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import itemgetter

from sqlalchemy import (
    Column,
    Connection,
    Integer,
    and_,
    bindparam,
    delete,
    func,
    insert,
    or_,
    select,
    true,
    union_all,
    update,
)

from teahouse_server.storage import recent_entries
from teahouse_server.storage.engine.batch import Row, Work
from teahouse_server.storage.engine.prepared import Prepared
from teahouse_server.storage.schema import bonds, counters, headers, journal, seats, tables
from teahouse_server.table.state import TableState

REWRITTEN_ENTRIES, REWRITTEN_HEADERS = 400, 5
"""The most that one call of `rewrite` reads."""
_NAME = b'"name"'
"""In every entry and header that holds one."""

# These go straight to the driver. On PostgreSQL every move does, and a batch is one round trip.
_APPEND = "INSERT INTO journal (table_id, seq, account_id, decision_id, entry)"
_APPEND_EACH = f"{_APPEND} VALUES (?, ?, ?, ?, ?)"
_APPEND_ALL = f"{_APPEND} SELECT * FROM unnest(%b::int[], %b::int[], %s::int[], %s::int[], %b::bytea[])"

_ADD_HEADER = Prepared(
    "INSERT INTO headers (table_id, seq, state, written_at) VALUES (:table_id, :seq, :state, :now)"
)
_POINT_AT_HEADER = Prepared("UPDATE tables SET header_seq = :seq WHERE id = :table_id")

_TABLE, _DECISION = bindparam("table_id", type_=Integer), bindparam("decision_id", type_=Integer)
_NEXT_HEADER = select(func.min(headers.c.seq)).where(headers.c.table_id == _TABLE, headers.c.seq > _DECISION)
_FIND_ANSWER = (
    select(journal)
    .where(journal.c.table_id == _TABLE, journal.c.seq > _DECISION)
    .where(journal.c.seq <= func.coalesce(_NEXT_HEADER.scalar_subquery(), 2**31 - 1))
    .where(
        or_(
            journal.c.decision_id > _DECISION,
            and_(journal.c.decision_id == _DECISION, journal.c.account_id == bindparam("account_id")),
        )
    )
    .order_by(journal.c.seq)
    .limit(1)
)


@dataclass(frozen=True, slots=True)
class StoredTable:
    id: int
    header: bytes
    entries: list[tuple[int, bytes]]
    """All that follow the header, each with its number."""


def new_table_id(connection: Connection) -> int:
    bump = update(counters).where(counters.c.name == "table_id").values(value=counters.c.value + 1)
    table_id: int = connection.execute(bump.returning(counters.c.value)).scalar_one()
    return table_id


def open_table(
    connection: Connection, state: TableState, header: bytes, node_id: int | None, now: int
) -> None:
    row = {
        "id": state.id,
        "room_id": state.room.id,
        "game": state.room.game,
        "audience": state.visibility.value,
    }
    connection.execute(
        insert(tables), row | {"code": state.code or None, "node_id": node_id, "header_seq": 0}
    )
    connection.execute(insert(headers), {"table_id": state.id, "seq": 0, "state": header, "written_at": now})


def add_header(connection: Connection, table_id: int, seq: int, header: bytes, now: int) -> None:
    recent_entries.file(connection, [table_id])
    values = {"table_id": table_id, "seq": seq, "state": header, "now": now}
    _ADD_HEADER.run(connection, values)
    _POINT_AT_HEADER.run(connection, values)


def close_table(connection: Connection, table_id: int, now: int) -> None:
    recent_entries.file(connection, [table_id])
    close_unfiled(connection, table_id, now)


def close_unfiled(connection: Connection, table_id: int, now: int) -> None:
    """It touches no entry."""
    for claims in (seats, bonds):
        connection.execute(delete(claims).where(claims.c.table_id == table_id))
    connection.execute(
        update(tables)
        .where(tables.c.id == table_id)
        .values(closed_at=now, node_id=None, code=None, listing=None)
    )


def append(connection: Connection, rows: Sequence[Row]) -> None:
    if recent_entries.has_index(connection):
        # A name is kept in one place only, where `rewrite` finds it.
        recent_entries.append(connection, [row for row in rows if _NAME not in row.entry])
        rows = [row for row in rows if _NAME in row.entry]
    if not rows:
        return
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(_APPEND_EACH, list(rows))
    else:
        connection.exec_driver_sql(_APPEND_ALL, tuple(map(list, zip(*rows, strict=True))))


def prepare(connection: Connection) -> None:
    if connection.dialect.name == "sqlite" and not recent_entries.has_index(connection):
        recent_entries.build_index(connection)


def tidying(appended: int) -> Work | None:
    return None if appended % recent_entries.TRIM_EVERY else recent_entries.trim


def try_a_write(connection: Connection) -> None:
    new_table_id(connection)


def try_a_new_table(connection: Connection) -> None:
    table_id = new_table_id(connection)
    connection.execute(
        insert(tables), {"id": table_id, "room_id": "", "game": "", "audience": "", "header_seq": 0}
    )
    connection.execute(insert(headers), {"table_id": table_id, "seq": 0, "state": b"", "written_at": 0})
    append(connection, [Row(table_id, 1, None, None, b"")])
    recent_entries.file(connection, [table_id])


def load_open_tables(connection: Connection, only: Sequence[int] | None = None) -> list[StoredTable]:
    recent_entries.file(connection, only)
    wanted = and_(tables.c.closed_at.is_(None), true() if only is None else tables.c.id.in_(only))
    following = and_(journal.c.table_id == tables.c.id, journal.c.seq > tables.c.header_seq)
    latest = and_(headers.c.table_id == tables.c.id, headers.c.seq == tables.c.header_seq)
    # One statement, so that no other node's commit comes between a header and its entries.
    parts = union_all(
        select(tables.c.id, tables.c.header_seq, headers.c.state)
        .select_from(tables.outerjoin(headers, latest))
        .where(wanted),
        select(tables.c.id, journal.c.seq, journal.c.entry)
        .select_from(tables.join(journal, following))
        .where(wanted),
    )
    stored: list[StoredTable] = []
    for table_id, seq, data in sorted(connection.execute(parts), key=itemgetter(0, 1)):
        if stored and stored[-1].id == table_id:
            stored[-1].entries.append((seq, data))
        else:
            stored.append(StoredTable(table_id, data or b"", []))
    return stored


def find_answer(connection: Connection, table_id: int, decision_id: int, account_id: int) -> Row | None:
    """The move with which an account answered a decision, if it did.

    The search ends at the first answer to a later decision, or else where the game did.
    """
    if max(table_id, decision_id) >= 2**31:
        return None
    recent_entries.file(connection, [table_id])
    ids = {"table_id": table_id, "decision_id": decision_id, "account_id": account_id}
    found = connection.execute(_FIND_ANSWER, ids).first()
    return Row(*found) if found and found.decision_id == decision_id else None


def rewrite(
    connection: Connection,
    table_id: int,
    from_seq: int,
    change_entry: Callable[[bytes], bytes],
    change_header: Callable[[bytes], bytes],
) -> int | None:
    """Change a stretch of a table's entries and headers, where they hold a name.

    Returns the number to go on from, or None at the journal's end.
    """
    # Against another node's rewriting of the same rows.
    connection.execute(select(tables.c.id).filter_by(id=table_id).with_for_update(key_share=True))

    def stretch(column: Column[bytes], limit: int) -> list[tuple[int, bytes]]:
        seq = column.table.c.seq
        query = select(seq, column).filter_by(table_id=table_id).where(seq >= from_seq)
        return [(seq, data) for seq, data in connection.execute(query.order_by(seq).limit(limit + 1))]

    limits = ((journal.c.entry, REWRITTEN_ENTRIES), (headers.c.state, REWRITTEN_HEADERS))
    stretches = [(column, limit, stretch(column, limit)) for column, limit in limits]
    end = min((rows[limit][0] for _, limit, rows in stretches if len(rows) > limit), default=None)
    for (column, _, rows), change in zip(stretches, (change_entry, change_header), strict=True):
        for seq, data in rows:
            if (end is None or seq < end) and _NAME in data and (new := change(data)) != data:
                this = update(column.table).filter_by(table_id=table_id, seq=seq)
                connection.execute(this.values({column: new}))
    return end
