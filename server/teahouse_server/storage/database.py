"""Opening a database: its engine, its settings and its schema."""

import logging
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from teahouse_server.storage import backup, postgresql
from teahouse_server.storage.errors import UnusableDatabase

log = logging.getLogger(__name__)

REVISIONS = ("0001",)
"""Every schema that this version knows, oldest first."""

SERVER_WAIT_S = 0.2
"""How long the server waits for another writer. It waits on the reactor, so not long."""
COMMAND_WAIT_S = 10.0


def is_shared(location: str) -> bool:
    return location.startswith(("postgresql://", "postgres://", "postgresql+psycopg://"))


def without_password(location: str) -> str:
    return re.sub(r"(?<=[?&]password=)[^&]*", "***", re.sub(r"(://[^:/@]*:).*@", r"\1***@", location))


def sqlite_path(location: str) -> Path:
    """The file that a path or an sqlite:/// URL names."""
    if "://" not in location:
        return Path(location).expanduser()
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise UnusableDatabase("the database is neither a file path nor a URL") from None
    if url.get_backend_name() != "sqlite" or not url.database:
        if is_shared(location):
            raise UnusableDatabase("this command is for SQLite; on PostgreSQL use pg_dump and pg_restore")
        raise UnusableDatabase("the database must be a file path, sqlite:///PATH or postgresql://…")
    return Path(url.database)


@contextmanager
def for_server(location: str) -> Iterator[Engine]:
    """The database, created or migrated as needed, and if it is a file, with no other server on it."""
    if is_shared(location):
        engine = postgresql.engine(location)
        with _explained(engine.url):
            migrate(engine)
        yield engine
        engine.dispose()
        return
    path = sqlite_path(location).resolve()
    with _alone(path):
        with _explained(path):
            os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))  # SQLite's side files copy the mode
            engine = _engine(path, SERVER_WAIT_S, "BEGIN IMMEDIATE")
            with engine.begin() as connection:
                revision = _revision(connection)
            if revision not in (None, REVISIONS[-1]):
                log.warning(
                    "Backed the database up before migrating it",
                    extra={"path": str(_keep(path, f"schema-{revision}"))},
                )
            migrate(engine)
        yield engine
        engine.dispose()


def back_up(location: str, target: Path) -> None:
    path = _existing(location)
    with _explained(path, f"back up to {target}"):
        backup.copy(path, target)


def restore(location: str, source: Path) -> Path | None:
    """Make a backup the database. Returns the name under which what it replaces is kept."""
    path = sqlite_path(location).resolve()
    engine = _engine(_existing(str(source)), COMMAND_WAIT_S, "BEGIN")
    with _explained(source), engine.begin() as connection:
        if _revision(connection) is None:
            raise UnusableDatabase(f"{source} is empty")
    engine.dispose()
    with _alone(path), _explained(source, f"restore to {path}"):
        incoming, kept = _spare_name(path, "incoming"), _spare_name(path, "replaced")
        backup.copy(source, incoming)
        existed = path.exists()
        for suffix in ("", "-wal", "-shm"):  # moved, not copied: it may be too damaged to read
            with suppress(FileNotFoundError):
                Path(f"{path}{suffix}").replace(f"{kept}{suffix}")
        incoming.replace(path)
    return kept if existed else None


def _spare_name(path: Path, label: str) -> Path:
    names = (Path(f"{path}.{label}-{number}") for number in count(1))
    return next(name for name in names if not name.exists())


def _keep(path: Path, label: str) -> Path:
    kept = _spare_name(path, label)
    backup.copy(path, kept)
    return kept


def _existing(location: str) -> Path:
    path = sqlite_path(location)
    if not path.is_file():
        raise UnusableDatabase(f"there is no database at {path}")
    return path


@contextmanager
def _alone(path: Path) -> Iterator[None]:
    with _explained(path):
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


@contextmanager
def for_command(location: str, *, write: bool = False) -> Iterator[Connection]:
    """One transaction on an existing database, which a server may be using."""
    if is_shared(location):
        engine = postgresql.engine(
            location, "READ COMMITTED" if write else "REPEATABLE READ", for_server=False
        )
    else:
        engine = _engine(_existing(location), COMMAND_WAIT_S, "BEGIN IMMEDIATE" if write else "BEGIN")
    path = engine.url if is_shared(location) else sqlite_path(location)
    try:
        with _explained(path), engine.begin() as connection:
            if _revision(connection) != REVISIONS[-1]:
                raise UnusableDatabase(
                    f"{without_password(str(path))} is not up to date; start the server on it once"
                )
            yield connection
    finally:
        engine.dispose()


def copy_to_postgresql(location: str, target: str) -> dict[str, int]:
    """Returns the number of rows copied from each table."""
    if not is_shared(target):
        raise UnusableDatabase("the target must be a postgresql:// URL")
    with (
        _alone(_existing(location).resolve()),
        for_command(location) as source,
        for_server(target) as engine,
        _explained(engine.url),
        engine.begin() as connection,
    ):
        return postgresql.fill(connection, source)


def migrate(engine: Engine) -> None:
    with engine.begin() as connection:
        if engine.dialect.name == "postgresql":
            postgresql.exclude_other_migrations(connection)
        if _revision(connection) != REVISIONS[-1]:
            from alembic import command, config  # slow to import, and seldom needed

            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", "teahouse_server.storage:migrations")
            command.upgrade(settings, "head")
    if engine.dialect.name == "sqlite":  # only now that the file is known to be ours
        with engine.connect() as connection:
            connection.connection.cursor().execute("PRAGMA journal_mode=WAL").close()


def _revision(connection: Connection) -> str | None:
    names = inspect(connection).get_table_names()
    if not names:
        return None
    if not {"alembic_version", "journal"} <= set(names):
        raise UnusableDatabase("the database belongs to some other program; it has not been touched")
    revision: str = connection.execute(text("SELECT version_num FROM alembic_version")).scalar_one()
    if revision not in REVISIONS:
        raise UnusableDatabase(
            f"the database is from a newer Teahouse (schema {revision}); it has not been touched"
        )
    return revision


def _engine(path: Path, wait_s: float, begin: str) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": wait_s},
        hide_parameters=True,  # they hold tokens and live seeds, and errors are logged
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: Any) -> None:
        connection.isolation_level = None  # sqlite3's own BEGIN comes too late for reads and savepoints
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute("PRAGMA fullfsync=ON")  # macOS flushes the drive only when told to
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA cache_size=-16384")  # KiB: the last page of every live table's journal

    # Not a listener for "begin": once an engine has any, every statement pays for looking them up.
    setattr(engine.dialect, "do_begin", lambda connection: connection.dbapi_connection.execute(begin))  # noqa: B010
    return engine


@contextmanager
def _explained(path: Path | URL, task: str = "") -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error, OSError) as error:
        cause = getattr(error, "orig", None) or getattr(error, "strerror", None) or error
        task = task or f"use the database {without_password(str(path))}"
        raise UnusableDatabase(f"cannot {task}: {' '.join(str(cause).split())}") from None
