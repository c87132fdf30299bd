"""Copying a SQLite database whole, while it is in use."""

import os
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

from teahouse_server.storage.engine.errors import explained
from teahouse_server.storage.engine.location import existing_file

PARTIAL = ".partial"


def back_up(location: str, target: Path) -> None:
    path = existing_file(location)
    with explained(path, f"back up to {target}"):
        if target.exists():
            raise FileExistsError("it exists already; give a folder to have each backup named by its time")
        copy(path, target)


def copy(source: Path, target: Path) -> None:
    """The target appears complete and checked, or not at all. Raises OSError or sqlite3.Error."""
    partial = target.with_name(target.name + PARTIAL)
    partial.unlink(missing_ok=True)
    os.close(os.open(partial, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    existing = f"{source.absolute().as_uri()}?mode=rw"  # or SQLite would create it
    try:
        give_to_folders_owner(partial)
        with (
            closing(sqlite3.connect(existing, uri=True)) as reading,
            closing(sqlite3.connect(partial)) as writing,
        ):
            reading.backup(writing)  # in one step, so from one moment
            writing.execute("PRAGMA journal_mode=DELETE")  # one file, with nothing beside it
            (verdict,) = writing.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise sqlite3.DatabaseError(f"it is damaged: {verdict}")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def give_to_folders_owner(path: Path) -> None:
    """What root makes in a service's folder must not lock the service out."""
    if sys.platform != "win32" and os.geteuid() == 0:
        folder = path.parent.stat()
        with suppress(PermissionError):  # as on FAT or NFS
            os.chown(path, folder.st_uid, folder.st_gid, follow_symlinks=False)
