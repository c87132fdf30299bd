"""Which tables' journals may name an account, and from which entry on. A row goes with its table's."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, false, select, text, update

from teahouse_server.storage.prepared import Prepared
from teahouse_server.storage.schema import sittings, tables

_ADD = "INSERT INTO sittings (account_id, table_id, from_seq) SELECT :account_id, id, {} FROM tables"
_NOTE = Prepared(f"{_ADD.format('header_seq')} WHERE id = :table_id ON CONFLICT DO NOTHING")
_ASSUME = text(
    f"{_ADD.format(0)} WHERE has_sittings = FALSE AND id > :after AND id <= :last"
    " ON CONFLICT (account_id, table_id) DO UPDATE SET from_seq = 0"
)


def note(connection: Connection, account_id: int, table_id: int) -> None:
    _NOTE.run(connection, {"account_id": account_id, "table_id": table_id})


def assume(connection: Connection, account_id: int, after: int, limit: int) -> int | None:
    """Take it that the account sat at the next few tables of the first release, which kept no such rows.

    Returns the id of the last of them, if there are any.
    """
    unknown = select(tables.c.id).where(tables.c.has_sittings == false(), tables.c.id > after)
    last = max(connection.scalars(unknown.order_by(tables.c.id).limit(limit)), default=None)
    if last is not None:
        connection.execute(_ASSUME, {"account_id": account_id, "after": after, "last": last})
    return last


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
