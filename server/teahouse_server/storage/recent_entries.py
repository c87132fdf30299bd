"""On SQLite, journal entries are first appended to one short table, in the order in which they happen.

`journal` is ordered by table, so a commit that wrote to it would change a page for every table that had
moved. A commit to `recent_entries` changes one. A table's entries are filed, that is copied to `journal`,
all together: at its next header, when it closes, before they are read, or when they have fallen far behind.

An index on disk would cost the pages that this saves. The server's writing connection keeps one in memory,
as a temporary table, so that it is rolled back with everything else. Other connections have none.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, CursorResult, inspect

MOST_ROWS = 100_000
"""An entry is filed once so many have followed it. This bounds the table, and the work of a restart."""
TRIM_EVERY = 200
"""`trim` is due after so many entries. It drops up to twice as many, and so keeps up."""

_COLUMNS = "table_id, seq, account_id, decision_id, entry"
_APPEND = f"INSERT INTO recent_entries ({_COLUMNS}) VALUES (?, ?, ?, ?, ?)"
_FILE_TABLE = f"""
    INSERT OR IGNORE INTO journal ({_COLUMNS})
    SELECT {_COLUMNS} FROM recent_entries WHERE id IN (SELECT id FROM unfiled WHERE table_id = ?)
"""
_SAME_ENTRY = "table_id = recent.table_id AND seq = recent.seq"
_UNFILED = f"""
    FROM recent_entries AS recent
    WHERE seq > (SELECT header_seq FROM tables WHERE id = table_id AND closed_at IS NULL)
    AND NOT EXISTS (SELECT 1 FROM journal WHERE {_SAME_ENTRY})
"""
_BUILD_INDEX = (
    "DROP TABLE IF EXISTS temp.unfiled",
    "CREATE TEMP TABLE unfiled (table_id INT, seq INT, id INT, PRIMARY KEY (table_id, seq)) WITHOUT ROWID",
    f"INSERT INTO unfiled SELECT table_id, seq, id {_UNFILED}",
    """CREATE TEMP TRIGGER IF NOT EXISTS note_unfiled AFTER INSERT ON recent_entries
    BEGIN INSERT INTO unfiled VALUES (new.table_id, new.seq, new.id); END""",
)
_ENDS = "SELECT (SELECT min(id) FROM recent_entries), (SELECT max(id) FROM recent_entries)"
_UNFILED_BEFORE = f"""
    SELECT table_id, min(id) FROM recent_entries AS recent
    WHERE id < ? AND EXISTS (SELECT 1 FROM unfiled WHERE {_SAME_ENTRY})
    GROUP BY table_id ORDER BY 2
"""


def build_index(connection: Connection) -> None:
    """From now on this connection appends here. No other may."""
    with connection.begin():
        for statement in _BUILD_INDEX:
            connection.exec_driver_sql(statement)
    connection.execution_options(has_unfiled_index=True)


def has_index(connection: Connection) -> bool:
    return "has_unfiled_index" in connection.get_execution_options()


def append(connection: Connection, rows: Sequence[tuple[Any, ...]]) -> None:
    connection.exec_driver_sql(_APPEND, rows)


def file(connection: Connection, table_ids: Sequence[int] | None = None) -> None:
    """Bring `journal` up to date for these tables, or for all. Does nothing without the index."""
    if not has_index(connection):
        return
    if table_ids is None:
        table_ids = connection.exec_driver_sql("SELECT DISTINCT table_id FROM unfiled").scalars().all()
    if each_table := [(table_id,) for table_id in table_ids]:
        connection.exec_driver_sql(_FILE_TABLE, each_table)
        connection.exec_driver_sql("DELETE FROM unfiled WHERE table_id = ?", each_table)


def trim(connection: Connection) -> int:
    """Drop some of the oldest rows, up to the first that may stay unfiled. Returns how many."""
    if not has_index(connection):
        return 0
    first, last = connection.exec_driver_sql(_ENDS).one()
    if first is None:
        return 0
    end = first + 2 * TRIM_EVERY
    unfiled = connection.exec_driver_sql(_UNFILED_BEFORE, (end,)).all()
    file(connection, [table_id for table_id, oldest in unfiled if oldest <= last - MOST_ROWS])
    end = next((oldest for _, oldest in unfiled if oldest > last - MOST_ROWS), end)
    return connection.exec_driver_sql("DELETE FROM recent_entries WHERE id < ?", (end,)).rowcount


def unfiled_rows(connection: Connection) -> CursorResult[Any]:
    """What `journal` lacks. It needs no index."""
    return connection.exec_driver_sql(f"SELECT {_COLUMNS} {_UNFILED}")


def empty(connection: Connection) -> None:
    """File everything, in a database of any kind and schema that no server is using."""
    if inspect(connection).has_table("recent_entries"):
        connection.exec_driver_sql(f"INSERT INTO journal ({_COLUMNS}) SELECT {_COLUMNS} {_UNFILED}")
        connection.exec_driver_sql("DELETE FROM recent_entries")
