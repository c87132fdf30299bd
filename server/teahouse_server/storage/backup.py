"""Copying a SQLite database whole, while it is in use."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from teahouse_server.storage.engine.errors import explained
from teahouse_server.storage.engine.location import existing_file
from teahouse_server.storage.engine.sqlite import spare_name


def back_up(location: str, target: Path) -> None:
    path = existing_file(location)
    with explained(path, f"back up to {target}"):
        copy(path, target)


def keep_copy(path: Path, label: str) -> Path:
    kept = spare_name(path, label)
    copy(path, kept)
    return kept


def copy(source: Path, target: Path) -> None:
    """The target appears complete and checked, or not at all. Raises OSError or sqlite3.Error."""
    if target.exists():
        raise FileExistsError(f"{target} exists already")
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    os.close(os.open(partial, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    try:
        with closing(sqlite3.connect(source)) as reading, closing(sqlite3.connect(partial)) as writing:
            reading.backup(writing)  # in one step, so from one moment
            writing.execute("PRAGMA journal_mode=DELETE")  # one file, with nothing beside it
            (verdict,) = writing.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(f"it is damaged: {verdict}")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
