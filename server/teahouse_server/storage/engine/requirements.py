"""What Teahouse needs of a database, checked when it is opened. Each failure names its remedy."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError

from teahouse_server.storage.engine.errors import UnusableDatabase

log = logging.getLogger(__name__)

OLDEST_SQLITE = (3, 35)
"""The first with RETURNING."""

_CREATEDB = "createdb --owner USER --encoding UTF8 --locale C --template template0 NAME"
_CONNECT_DIRECTLY = (
    "a connection pooler, such as PgBouncer, does not pass on the session settings that Teahouse needs; "
    "connect directly to PostgreSQL's own port (each node uses one connection)"
)
_INSUFFICIENT_PRIVILEGE = "42501"


def check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        found, needed = (".".join(map(str, each)) for each in (sqlite3.sqlite_version_info, OLDEST_SQLITE))
        raise UnusableDatabase(
            f"this Python has SQLite {found}, and Teahouse needs {needed} or later; "
            "use a Python with a newer SQLite, such as conda-forge's, or use PostgreSQL"
        )


def check_postgresql(connection: Connection, *, is_new: bool) -> None:
    """On a server's connection."""
    source = text("SELECT source FROM pg_settings WHERE name = 'synchronous_commit'")
    if connection.scalar(source) != "client":  # a pooler can be told to ignore what it would refuse
        raise UnusableDatabase(_CONNECT_DIRECTLY)
    if (encoding := connection.scalar(text("SHOW server_encoding"))) != "UTF8":
        if is_new:
            raise UnusableDatabase(
                f"the database's encoding is {encoding}, and players' text needs UTF8; "
                f"create it again with: {_CREATEDB}"
            )
        log.warning(
            "The database's encoding is not UTF8, so some names and posts may be refused; "
            "move it with pg_dump into one made with: %s",
            _CREATEDB,
            extra={"encoding": encoding},
        )


@contextmanager
def postgresql_remedies() -> Iterator[None]:
    """Adds the remedy to those of PostgreSQL's errors that a mistake in setting up causes."""
    try:
        yield
    except DBAPIError as error:
        cause = str(error.orig)
        if "unsupported startup parameter" in cause:
            raise UnusableDatabase(_CONNECT_DIRECTLY) from None
        if "server does not support SSL" in cause:
            raise UnusableDatabase(
                "PostgreSQL is on another machine and offers no TLS; set ssl = on there, "
                "or on a network that you trust add ?sslmode=disable to the URL"
            ) from None
        if getattr(error.orig, "sqlstate", None) == _INSUFFICIENT_PRIVILEGE:
            raise UnusableDatabase(
                f"{cause.splitlines()[0]}; connect as the user who owns the database and its tables, "
                f"or create it with: {_CREATEDB}"
            ) from None
        raise
