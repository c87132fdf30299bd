"""Putting a backup in the database's place."""

from contextlib import suppress
from pathlib import Path

from teahouse_server.storage import backup
from teahouse_server.storage.backup import spare_name
from teahouse_server.storage.database import COMMAND_WAIT_S, schema_revision
from teahouse_server.storage.errors import UnusableDatabase, explained
from teahouse_server.storage.location import existing_file, sqlite_path
from teahouse_server.storage.sqlite import exclusive, sqlite_engine


def restore(location: str, source: Path) -> Path | None:
    """Make a backup the database. Returns the name under which what it replaces is kept."""
    path = sqlite_path(location).resolve()
    engine = sqlite_engine(existing_file(str(source)), COMMAND_WAIT_S, "BEGIN")
    with explained(source), engine.begin() as connection:
        if schema_revision(connection) is None:
            raise UnusableDatabase(f"{source} is empty")
    engine.dispose()
    with exclusive(path), explained(source, f"restore to {path}"):
        incoming, kept = spare_name(path, "incoming"), spare_name(path, "replaced")
        backup.copy(source, incoming)
        existed = path.exists()
        for suffix in ("", "-wal", "-shm"):  # moved, not copied: it may be too damaged to read
            with suppress(FileNotFoundError):
                Path(f"{path}{suffix}").replace(f"{kept}{suffix}")
        incoming.replace(path)
    return kept if existed else None
