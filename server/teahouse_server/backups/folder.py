"""A folder of backups, each named by its database and its time; and the copies that lie beside a database."""

import glob
import logging
import re
import shutil
import time
from calendar import timegm
from contextlib import suppress
from pathlib import Path

from teahouse_server.runtime.days import DAY_S
from teahouse_server.settings.schema import Backups
from teahouse_server.storage import backup
from teahouse_server.storage.engine.errors import explained
from teahouse_server.storage.engine.sqlite import spare_name

log = logging.getLogger(__name__)

SPARE_BYTES = 100 * 10**6
"""A backup leaves this much of its disk free, which may be the database's."""
_STAMP = "%Y-%m-%dT%H%M%SZ"
_BESIDE = re.compile(r"\.(schema-\d{4}(-\d+)?|replaced-\d+|incoming-\d+)(-wal|-shm|\.partial)?")
"""Made by a migration or a restore."""


def location(database: Path, settings: Backups) -> Path:
    return Path(settings.folder) if settings.folder else database.parent / "backups"


def listed(database: Path, folder: Path) -> dict[int, Path]:
    """The database's backups, by time. No other file in the folder is ever touched."""
    found = {}
    for suffix, path in _named_after(database, folder).items():
        with suppress(ValueError):
            found[timegm(time.strptime(suffix, f".{_STAMP}"))] = path
    return found


def beside(database: Path) -> list[Path]:
    return [
        path for suffix, path in _named_after(database, database.parent).items() if _BESIDE.fullmatch(suffix)
    ]


def _named_after(database: Path, folder: Path) -> dict[str, Path]:
    return {
        path.name.removeprefix(database.name): path for path in folder.glob(f"{glob.escape(database.name)}.*")
    }


def add(database: Path, folder: Path, days: int, now: int) -> Path:
    """Make a backup, and only then drop those that are not from the latest `days` days that have one.

    Days are counted and not measured, so neither a wrong clock nor a long stop empties the folder.
    """
    target = folder / f"{database.name}.{time.strftime(_STAMP, time.gmtime(now))}"
    with explained(database, f"back up to {folder}"):
        if not folder.is_dir():
            folder.mkdir(0o700)  # not its parents, which may be a disk that is not mounted
            backup.give_to_folders_owner(folder)
        for suffix, path in _named_after(database, folder).items():
            if suffix.endswith(f"Z{backup.PARTIAL}") and path.stat().st_mtime < now - 3600:  # it was killed
                path.unlink()
        if (free := shutil.disk_usage(folder).free) < (needed := database.stat().st_size + SPARE_BYTES):
            raise OSError(f"it needs {needed // 10**6} MB, and the disk has {free // 10**6} MB free")
        backup.copy(database, target)
        copies = listed(database, folder)
        kept_days = sorted({each // DAY_S for each in copies}, key=lambda day: abs(day - now // DAY_S))[:days]
        for made_at, path in copies.items():
            if made_at // DAY_S not in kept_days:
                path.unlink()
    return target


def drop_beside(database: Path, before: int) -> None:
    for path in beside(database):
        if path.stat().st_mtime < before:
            path.unlink()
            log.info("Deleted an old copy of the database", extra={"path": str(path)})


def set_aside_if_orphaned(database: Path, settings: Backups) -> None:
    """Before a server starts afresh, whose backups would push out those of the database that is missing."""
    folder = location(database, settings)
    with explained(database, f"set aside the backups in {folder}"):
        if (database.is_file() and database.stat().st_size) or not (copies := listed(database, folder)):
            return
        (kept := spare_name(folder / database.name, "earlier")).mkdir(0o700)
        for path in copies.values():
            path.replace(kept / path.name)
    log.warning(
        "The database is missing, and a new one is made. To have it back, stop the server and restore one of"
        " its backups, which are now in %s; otherwise delete that folder",
        kept,
    )
