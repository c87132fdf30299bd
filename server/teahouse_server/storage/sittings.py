"""Which tables' journals may name an account, and from which entry on. A row goes with its table's."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, select, update

from teahouse_server.storage.engine.prepared import Prepared
from teahouse_server.storage.schema import sittings, tables

_NOTE = Prepared(
    "INSERT INTO sittings (account_id, table_id, from_seq) SELECT :account_id, id, header_seq FROM tables"
    " WHERE id = :table_id ON CONFLICT DO NOTHING"
)


def note(connection: Connection, account_id: int, table_id: int) -> None:
    _NOTE.run(connection, {"account_id": account_id, "table_id": table_id})


def workable(
    connection: Connection, account_id: int, open_ids: Collection[int], limit: int
) -> list[tuple[int, int]]:
    """Each table with its first entry: some that are closed, or else some of these open ones."""
    theirs = select(sittings.c.table_id, sittings.c.from_seq).where(sittings.c.account_id == account_id)
    theirs = theirs.order_by(sittings.c.table_id)
    closed = select(tables.c.closed_at).where(tables.c.id == sittings.c.table_id).scalar_subquery()
    rows = connection.execute(theirs.where(closed.is_not(None)).limit(limit)).all()
    if not rows and open_ids:
        rows = [row for row in connection.execute(theirs) if row.table_id in open_ids][:limit]
    return [(table_id, from_seq) for table_id, from_seq in rows]


def tables_of(connection: Connection, account_id: int) -> list[int]:
    return list(connection.scalars(select(sittings.c.table_id).filter_by(account_id=account_id)))


def advance(connection: Connection, account_id: int, table_id: int, from_seq: int) -> None:
    this = update(sittings).filter_by(account_id=account_id, table_id=table_id)
    connection.execute(this.values(from_seq=from_seq))


def remove(connection: Connection, account_id: int, table_id: int) -> None:
    connection.execute(delete(sittings).filter_by(account_id=account_id, table_id=table_id))
