"""Putting a backup in the database's place, and making it safe to play on."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import Engine

from teahouse_server.storage import backup
from teahouse_server.storage.database import schema_revision
from teahouse_server.storage.engine import postgresql
from teahouse_server.storage.engine.errors import UnusableDatabase, explained, without_password
from teahouse_server.storage.engine.location import existing_file, is_shared, sqlite_path
from teahouse_server.storage.engine.sqlite import COMMAND_WAIT_S, exclusive, spare_name, sqlite_engine
from teahouse_server.storage.restored_tables import Closed, close_all
from teahouse_server.table.game_api import Rules


def restore(location: str, source: Path, games: Mapping[str, Rules], now: int) -> Path | None:
    """Make a backup the database. Returns the name under which what it replaces is kept.

    The backup's tables are closed in a copy, so that no crash can leave them open in the database's place.
    """
    path = sqlite_path(location).resolve()
    existing_file(str(source))
    with exclusive(path), explained(source, f"restore {source} to {path}"):
        incoming = spare_name(path, "incoming")
        try:
            backup.copy(source, incoming)
            _close_tables(_writer(incoming), str(source), games, now, _last_table_id(path))
            return _put_in_place(incoming, path)
        finally:
            incoming.unlink(missing_ok=True)


def after_restore(location: str, games: Mapping[str, Rules], now: int) -> Closed:
    """For a database that was put back by other means."""
    if is_shared(location):
        engine = postgresql.engine(location, for_server=False)
        with explained(engine.url):
            return _close_tables(engine, without_password(location), games, now)
    path = existing_file(location).resolve()
    with exclusive(path), explained(path):
        return _close_tables(_writer(path), str(path), games, now)


def _writer(path: Path) -> Engine:
    return sqlite_engine(path, COMMAND_WAIT_S, "BEGIN IMMEDIATE")


def _close_tables(
    engine: Engine, name: str, games: Mapping[str, Rules], now: int, used_id: int = 0
) -> Closed:
    try:
        with engine.begin() as connection:
            if schema_revision(connection) is None:
                raise UnusableDatabase(f"{name} is empty")
            return close_all(connection, games, now, used_id)
    finally:
        engine.dispose()


def _last_table_id(path: Path) -> int:
    """0 if it cannot be read. Closing the database also folds its write-ahead log into its one file."""
    if path.exists():
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as connection:
            rows = connection.execute("SELECT value FROM counters WHERE name = 'table_id'").fetchall()
            return max((value for (value,) in rows if isinstance(value, int)), default=0)
    return 0


def _put_in_place(incoming: Path, path: Path) -> Path | None:
    """The old files are renamed, not copied: they may be too damaged to read."""
    kept, existed = spare_name(path, "replaced"), path.exists()
    for suffix in ("-wal", "-shm"):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").replace(f"{kept}{suffix}")
    if existed:
        try:
            kept.hardlink_to(path)  # a crash must not leave the path empty, for a server to start afresh on
        except OSError:  # as on FAT, which has no links
            path.replace(kept)
    incoming.replace(path)
    return kept if existed else None
