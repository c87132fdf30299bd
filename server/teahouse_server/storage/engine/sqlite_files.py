"""Noticing that a SQLite database's files were deleted, moved or replaced, and saving what they held.

SQLite goes on writing to the files that it has open, and reports success, though no restart would find them.
"""

import logging
import os
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Protocol

from sqlalchemy import Connection, Engine

from teahouse_server.storage.engine.sqlite import spare_name

log = logging.getLogger(__name__)


class FilesMissing(Exception):
    """What is committed now would be gone when the server stops."""


class Files(Protocol):
    def missing(self) -> list[str]: ...

    def rescue(self, connection: Connection) -> None:
        """Called at each attempt to write while some are missing."""

    def discard_rescue(self) -> None:
        """They are all back."""


class SqliteFiles:
    def __init__(self, engine: Engine, path: Path) -> None:
        self._path = path
        self._copy: Path | None = None
        self._failure_logged = False
        with engine.connect() as connection:  # the pool keeps it open, and so the side files in place
            connection.exec_driver_sql("SELECT count(*) FROM sqlite_master").all()
            names = (f"{path}{suffix}" for suffix in ("", "-wal", "-shm"))
            self._identities = {name: identity for name in names if (identity := _identity(name))}

    def missing(self) -> list[str]:
        return [name for name, identity in self._identities.items() if _identity(name) != identity]

    def rescue(self, connection: Connection) -> None:
        """Nothing is written while files are missing, so one copy holds everything."""
        if self._copy is not None and self._copy.exists():
            return
        source: Any = connection.connection.driver_connection
        try:
            self._copy = self._save(source)
        except (OSError, sqlite3.Error) as error:
            if not self._failure_logged:
                log.error(
                    "Cannot save a copy of the database (%s). Stopping the server may lose it:"
                    " move the files back, or make room for the copy, which is tried until it is made",
                    error,
                )
            self._failure_logged = True
            return
        # A moved database becomes whole without its log, and no stale log is applied to a file in its place.
        with suppress(sqlite3.Error):
            source.execute("PRAGMA wal_checkpoint(TRUNCATE)").close()
        log.error(
            "All that the database held is saved in %s. Move its files back, and play goes on; or stop the"
            " server, run `teahouse-server restore %s --database %s`, and start it again",
            self._copy,
            self._copy,
            self._path,
        )

    def discard_rescue(self) -> None:
        if self._copy is not None:
            with suppress(OSError):
                self._copy.unlink()
                log.warning("The database's files are back, so the copy %s is deleted", self._copy)
        self._copy, self._failure_logged = None, False

    def _save(self, source: sqlite3.Connection) -> Path:
        """A missing folder is not made again: the real one could not be moved back then."""
        nearest = next(folder for folder in self._path.parents if folder.is_dir())
        try:
            return _copy_into(nearest, self._path.name, source)
        except (OSError, sqlite3.Error):
            return _copy_into(Path(tempfile.gettempdir()), self._path.name, source)


def _copy_into(folder: Path, name: str, source: sqlite3.Connection) -> Path:
    target = spare_name(folder / name, "rescued")
    os.close(os.open(target, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    try:
        with closing(sqlite3.connect(target)) as writing:
            source.backup(writing)
            writing.execute("PRAGMA journal_mode=DELETE")  # one file, with nothing beside it
    except sqlite3.Error:
        target.unlink()
        raise
    return target


def _identity(name: str) -> tuple[int, int] | None:
    try:
        status = os.stat(name)  # noqa: PTH116 - at every commit, so no Path is built
    except OSError:
        return None
    return status.st_dev, status.st_ino


def files_of(engine: Engine) -> Files | None:
    path = engine.url.database
    return SqliteFiles(engine, Path(path)) if engine.dialect.name == "sqlite" and path else None
