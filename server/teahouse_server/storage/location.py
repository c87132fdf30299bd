"""Reading the `database` setting: a SQLite file, or a PostgreSQL URL."""

from pathlib import Path

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from teahouse_server.storage.errors import UnusableDatabase


def is_shared(location: str) -> bool:
    return location.startswith(("postgresql://", "postgres://", "postgresql+psycopg://"))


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


def existing_file(location: str) -> Path:
    path = sqlite_path(location)
    if not path.is_file():
        raise UnusableDatabase(f"there is no database at {path}")
    return path
