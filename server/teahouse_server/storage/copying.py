"""Copying a SQLite database into an empty PostgreSQL one."""

from typing import Any

from sqlalchemy import Connection, Result, Table, delete, func, insert, select

from teahouse_server.storage import recent_entries
from teahouse_server.storage.database import for_command, for_server
from teahouse_server.storage.engine.errors import UnusableDatabase, explained
from teahouse_server.storage.engine.location import existing_file, is_shared
from teahouse_server.storage.engine.postgresql import exclude_other_migrations
from teahouse_server.storage.engine.sqlite import exclusive
from teahouse_server.storage.schema import accounts, counters, journal, metadata

_ROWS_AT_ONCE = 5000


def fill(target: Connection, source: Connection) -> dict[str, int]:
    exclude_other_migrations(target)
    if target.execute(select(accounts.c.id).limit(1)).first():
        raise UnusableDatabase("the target has accounts already; copy into an empty database")
    target.execute(delete(counters))
    copied = {}
    for table in metadata.sorted_tables:
        if table.name == "recent_entries":  # they go into the journal, below
            continue
        copied[table.name] = _copy(source.execute(select(table)), target, table)
        if (serial := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, serial.name)
            target.execute(select(func.setval(sequence, func.coalesce(func.max(serial), 0) + 1, False)))
    copied[journal.name] += _copy(recent_entries.unfiled_rows(source), target, journal)
    return copied


def _copy(source: Result[Any], target: Connection, table: Table) -> int:
    count = 0
    for rows in source.mappings().partitions(_ROWS_AT_ONCE):
        target.execute(insert(table), [dict(row) for row in rows])
        count += len(rows)
    return count


def copy_to_postgresql(location: str, target: str) -> dict[str, int]:
    """Returns the number of rows copied from each table."""
    if not is_shared(target):
        raise UnusableDatabase("the target must be a postgresql:// URL")
    with (
        exclusive(existing_file(location).resolve()),
        for_command(location) as source,
        for_server(target) as engine,
        explained(engine.url),
        engine.begin() as connection,
    ):
        return fill(connection, source)
