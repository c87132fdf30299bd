"""What is particular to SQLite: its engine, and keeping other servers off its file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, Engine, create_engine, event

from teahouse_server.storage.engine.errors import UnusableDatabase, explained

PAGE_BYTES = 1024
"""Of a new database. A commit writes whole pages, and most change by a hundred bytes."""
LOG_BYTES = 4 * 2**20
"""Of pages, between checkpoints. A page that changes often is then copied once for many changes."""


def sqlite_engine(path: Path, wait_s: float, begin: str) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": wait_s},
        hide_parameters=True,  # they hold tokens and live seeds, and errors are logged
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: Any) -> None:
        connection.isolation_level = None  # sqlite3's own BEGIN comes too late for reads and savepoints
        connection.execute(f"PRAGMA page_size={PAGE_BYTES}")
        (page_bytes,) = connection.execute("PRAGMA page_size").fetchone()
        connection.execute(f"PRAGMA wal_autocheckpoint={LOG_BYTES // page_bytes}")
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute("PRAGMA fullfsync=ON")  # macOS flushes the drive only when told to
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA secure_delete=ON")  # or a deleted name stays in the file's free space
        connection.execute("PRAGMA cache_size=-4096")  # KiB; the system caches the rest
        connection.execute("PRAGMA temp_store=MEMORY")

    # Not a listener for "begin": once an engine has any, every statement pays for looking them up.
    setattr(engine.dialect, "do_begin", lambda connection: connection.dbapi_connection.execute(begin))  # noqa: B010
    return engine


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(f"{path}.lock", mode=0o600)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise UnusableDatabase(f"another Teahouse server is running on {path}") from None
    try:
        yield
    finally:
        lock.release()


def empty_log(engine: Engine) -> bool:
    """Empty the write-ahead log, which holds old copies of pages. Call it between transactions.

    Returns False, without waiting, if a reader is in the way.
    """
    with engine.connect() as connection, closing(connection.connection.cursor()) as cursor:
        (wait_ms,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute("PRAGMA busy_timeout=0")
        try:
            return not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        finally:
            cursor.execute(f"PRAGMA busy_timeout={wait_ms}")


SERVER_WAIT_S = 0.2
"""How long the server waits for another writer. Every move waits with it, so not long."""
COMMAND_WAIT_S = 10.0


def spare_name(path: Path, label: str) -> Path:
    names = (Path(f"{path}.{label}-{number}") for number in count(1))
    return next(name for name in names if not name.exists())
