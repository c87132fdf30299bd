"""On SQLite, journal entries are first appended to one short table, in the order in which they happen.

`journal` is ordered by table, so a commit that wrote to it would change a page for every table that had
moved. A commit to `recent_entries` changes one. A table's entries are filed, that is copied to `journal`,
all together: at its next header, when it closes, before they are read, or when they have fallen far behind.

An index on disk would cost the pages that this saves. The server's writing connection keeps one in memory,
as a temporary table, so that it is rolled back with everything else, and brings it up to date when it is
needed. Other connections have none.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, CursorResult, inspect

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
_ENDS = Prepared(f"SELECT (SELECT coalesce(min(id), 0) FROM recent_entries), {_LAST_ID}")
_UNFILED_BEFORE = Prepared("""
    SELECT table_id, min(id) FROM recent_entries AS recent
    WHERE id < :end AND EXISTS (SELECT 1 FROM unfiled WHERE table_id = recent.table_id AND id = recent.id)
    GROUP BY table_id ORDER BY 2
""")
_DROP_BEFORE = Prepared("DELETE FROM recent_entries WHERE id < :end")


def build_index(connection: Connection) -> None:
    """From now on this connection appends here. No other may."""
    with connection.begin():
        for statement in _BUILD_INDEX:
            connection.exec_driver_sql(statement)
    connection.execution_options(has_unfiled_index=True)


def has_index(connection: Connection) -> bool:
    return "has_unfiled_index" in connection.get_execution_options()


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
    return int(_ENDS.run(connection, {})[0][1]) if has_index(connection) else 0


def trim(connection: Connection, overdue_through: int | None = None) -> int:
    """Drop some of the oldest rows, up to the first that may stay unfiled. Returns how many."""
    if not has_index(connection):
        return 0
    _update_index(connection)
    ((first, last),) = _ENDS.run(connection, {})
    overdue = last - MOST_ROWS if overdue_through is None else overdue_through
    end = first + 2 * TRIM_EVERY
    unfiled = _UNFILED_BEFORE.run(connection, {"end": end})
    _file_indexed(connection, [table_id for table_id, oldest in unfiled if oldest <= overdue])
    end = next((oldest for _, oldest in unfiled if oldest > overdue), end)
    _DROP_BEFORE.run(connection, {"end": end})
    _NOTE_INDEXED.run(connection, {})  # in an empty table, ids begin again
    return min(end, last + 1) - first if last else 0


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
