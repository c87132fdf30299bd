"""On SQLite, journal entries are first appended to one short table, in the order in which they happen.

`journal` is ordered by table, so a commit that wrote to it would change a page for every table that had
moved. A commit to `recent_entries` changes one. A table's entries are filed, that is copied to `journal`,
all together: at its next header, when it closes, before they are read, or when they have fallen far behind.

An index on disk would cost the pages that this saves. The server's writing connection keeps one in memory,
as a temporary table, so that it is rolled back with everything else, and brings it up to date when it is
needed. Other connections have none.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, CursorResult, inspect
from sqlalchemy.exc import DBAPIError

from teahouse_server.storage.engine.failures import Cause, cause_of
from teahouse_server.storage.engine.prepared import Prepared

MOST_ROWS = 100_000
"""An entry is filed once so many have followed it. This bounds the table, and the work of a restart."""
TRIM_EVERY = 200
"""`trim` is due after so many entries. It drops up to twice as many, and so keeps up."""

_COLUMNS = "table_id, seq, account_id, decision_id, entry"
_APPEND = Prepared(f"INSERT INTO recent_entries ({_COLUMNS}) VALUES (?, ?, ?, ?, ?)")
_FILE = Prepared(f"""
    INSERT OR IGNORE INTO journal ({_COLUMNS}) SELECT {_COLUMNS} FROM recent_entries
    WHERE id IN (SELECT id FROM unfiled WHERE table_id = :table_id)
""")
_NOTE_FILED = Prepared("DELETE FROM unfiled WHERE table_id = :table_id")
_UNFILED = """
    FROM recent_entries AS recent
    WHERE seq > (SELECT header_seq FROM tables WHERE id = table_id AND closed_at IS NULL)
    AND NOT EXISTS (SELECT 1 FROM journal WHERE table_id = recent.table_id AND seq = recent.seq)
"""
_LAST_ID = "(SELECT coalesce(max(id), 0) FROM recent_entries)"
_BUILD_INDEX = (
    "DROP TABLE IF EXISTS temp.unfiled",
    "DROP TABLE IF EXISTS temp.last_indexed",
    "CREATE TEMP TABLE unfiled (table_id INT, id INT, PRIMARY KEY (table_id, id)) WITHOUT ROWID",
    f"INSERT INTO unfiled SELECT table_id, id {_UNFILED}",
    f"CREATE TEMP TABLE last_indexed AS SELECT {_LAST_ID} AS id",
)
_INDEX_NEW_ROWS = Prepared(
    "INSERT INTO unfiled SELECT table_id, id FROM recent_entries WHERE id > (SELECT id FROM last_indexed)"
)
_NOTE_INDEXED = Prepared(f"UPDATE last_indexed SET id = {_LAST_ID}")
_FIRST = Prepared("SELECT min(id) FROM recent_entries WHERE id >= :floor")
_LAST = Prepared(f"SELECT {_LAST_ID}")
_UNFILED_BEFORE = Prepared("""
    SELECT table_id, min(id) FROM recent_entries AS recent
    WHERE id >= :first AND id < :end
    AND EXISTS (SELECT 1 FROM unfiled WHERE table_id = recent.table_id AND id = recent.id)
    GROUP BY table_id ORDER BY 2
""")
_DROP_BEFORE = Prepared("DELETE FROM recent_entries WHERE id >= :first AND id < :end")


@dataclass(slots=True)
class _Trimming:
    """Kept with the connection, and not rolled back."""

    first: int
    """Where the last trim began."""
    floor: int = 0
    """The rows before it are left alone, since a damaged page keeps them from being filed or dropped."""


def build_index(connection: Connection) -> None:
    """From now on this connection appends here. No other may."""
    with connection.begin():
        for statement in _BUILD_INDEX:
            connection.exec_driver_sql(statement)
        ((first,),) = _FIRST.run(connection, {"floor": 0})
    connection.execution_options(trimming=_Trimming(first or 0))


def has_index(connection: Connection) -> bool:
    return "trimming" in connection.get_execution_options()


def append(connection: Connection, rows: Sequence[tuple[Any, ...]]) -> None:
    _APPEND.run_each(connection, rows)


def file(connection: Connection, table_ids: Sequence[int] | None = None) -> None:
    """Bring `journal` up to date for these tables, or for all. Does nothing without the index."""
    if not has_index(connection):
        return
    _update_index(connection)
    if table_ids is None:
        table_ids = connection.exec_driver_sql("SELECT DISTINCT table_id FROM unfiled").scalars().all()
    _file_indexed(connection, table_ids)


def _file_indexed(connection: Connection, table_ids: Sequence[int]) -> None:
    each_table = [{"table_id": table_id} for table_id in table_ids]
    _FILE.run_each(connection, each_table)
    _NOTE_FILED.run_each(connection, each_table)


def last_id(connection: Connection) -> int:
    return int(_LAST.run(connection, {})[0][0]) if has_index(connection) else 0


def trim(connection: Connection, overdue_through: int | None = None) -> int:
    """Drop some of the oldest rows, up to the first that may stay unfiled. Returns how many."""
    if not has_index(connection):
        return 0
    trimming: _Trimming = connection.get_execution_options()["trimming"]
    try:
        return _trim(connection, trimming, overdue_through)
    except DBAPIError as error:
        if cause_of(error) is Cause.STATEMENT:
            trimming.floor = max(trimming.floor, trimming.first) + 2 * TRIM_EVERY
        raise


def _trim(connection: Connection, trimming: _Trimming, overdue_through: int | None) -> int:
    _update_index(connection)
    ((first,),), last = _FIRST.run(connection, {"floor": trimming.floor}), last_id(connection)
    if first is None:
        return 0
    trimming.first, end = first, first + 2 * TRIM_EVERY
    overdue = last - MOST_ROWS if overdue_through is None else overdue_through
    unfiled = _UNFILED_BEFORE.run(connection, {"first": first, "end": end})
    _file_indexed(connection, [table_id for table_id, oldest in unfiled if oldest <= overdue])
    end = next((oldest for _, oldest in unfiled if oldest > overdue), end)
    _DROP_BEFORE.run(connection, {"first": first, "end": end})
    _NOTE_INDEXED.run(connection, {})  # in an empty table, ids begin again
    return int(min(end, last + 1) - first)


def _update_index(connection: Connection) -> None:
    _INDEX_NEW_ROWS.run(connection, {})
    _NOTE_INDEXED.run(connection, {})


def unfiled_rows(connection: Connection) -> CursorResult[Any]:
    """What `journal` lacks. It needs no index."""
    return connection.exec_driver_sql(f"SELECT {_COLUMNS} {_UNFILED}")


def file_without_index(connection: Connection) -> None:
    """File everything, in a database of any kind and schema that no server is using."""
    if inspect(connection).has_table("recent_entries"):
        connection.exec_driver_sql(f"INSERT INTO journal ({_COLUMNS}) SELECT {_COLUMNS} {_UNFILED}")
