"""Putting a backup in the database's place, and making it safe to play on."""

import re
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Engine

from teahouse_server.backups import folder, restored_accounts
from teahouse_server.backups.restored_tables import close_all
from teahouse_server.settings.schema import Backups
from teahouse_server.storage import backup
from teahouse_server.storage.database import schema_revision
from teahouse_server.storage.engine import postgresql
from teahouse_server.storage.engine.errors import UnusableDatabase, explained, without_password
from teahouse_server.storage.engine.location import existing_file, is_shared, sqlite_path
from teahouse_server.storage.engine.sqlite import COMMAND_WAIT_S, exclusive, spare_name, sqlite_engine
from teahouse_server.table.game_api import Rules


class Restored(NamedTuple):
    tables: int
    void_games: int
    deleted_again: int
    unreadable: list[str]
    """The later copies that could not be asked about accounts."""
    kept: Path | None = None
    """What it replaced."""


def later_copies(location: str, settings: Backups) -> list[str]:
    """The copies of a database that may know more than a backup does, newest first."""
    if is_shared(location):
        return []
    path = sqlite_path(location).resolve()
    replaced = [each for each in folder.beside(path) if re.fullmatch(r"\.replaced-\d+", each.suffix)]
    copies = [*replaced, *folder.listed(path, folder.location(path, settings)).values()]
    return [str(each) for each in sorted(copies, key=lambda each: -each.stat().st_mtime)]


def restore(
    location: str, source: Path, games: Mapping[str, Rules], now: int, later: Sequence[str] = ()
) -> Restored:
    """Make a backup the database. `later` are the databases whose changes to accounts are carried over.

    The backup is changed in a copy, so that no crash can leave it unchanged in the database's place.
    """
    path = sqlite_path(location).resolve()
    existing_file(str(source))
    with exclusive(path), explained(source, f"restore {source} to {path}"):
        incoming = spare_name(path, "incoming")
        try:
            backup.copy(source, incoming)
            restored = _make_safe(str(incoming), str(source), games, now, later, _last_table_id(path))
            return restored._replace(kept=_put_in_place(incoming, path))
        finally:
            incoming.unlink(missing_ok=True)


def after_restore(location: str, games: Mapping[str, Rules], now: int, later: Sequence[str] = ()) -> Restored:
    """For a database that was put back by other means."""
    name = without_password(location)
    alone = nullcontext() if is_shared(location) else exclusive(existing_file(location).resolve())
    with alone, explained(Path(name), f"use the database {name}"):
        return _make_safe(location, name, games, now, later)


def _engine(location: str, begin: str) -> Engine:
    if is_shared(location):
        return postgresql.engine(location, for_server=False)
    return sqlite_engine(existing_file(location), COMMAND_WAIT_S, begin)


def _make_safe(
    location: str, name: str, games: Mapping[str, Rules], now: int, later: Sequence[str], used_id: int = 0
) -> Restored:
    engine = _engine(location, "BEGIN IMMEDIATE")
    try:
        with engine.begin() as connection:
            if schema_revision(connection) is None:
                raise UnusableDatabase(f"{name} is empty")
            known = restored_accounts.read((_engine(each, "BEGIN") for each in later), connection)
            closed = close_all(connection, games, now, used_id)
            return Restored(*closed, restored_accounts.carry_over(connection, known), known.unreadable)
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
        kept.touch()  # its age is counted from now
    incoming.replace(path)
    return kept if existed else None
