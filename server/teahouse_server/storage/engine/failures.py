"""Telling a database that is failing from a statement that fails by itself."""

import sqlite3
from enum import Enum, auto

from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

DEADLOCK = "40P01"

_SQLITE_UNCLEAR = {sqlite3.SQLITE_IOERR_READ, sqlite3.SQLITE_IOERR_SHORT_READ}
_SQLITE_STATEMENT = {
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_TOOBIG,
    sqlite3.SQLITE_CONSTRAINT,
    sqlite3.SQLITE_MISMATCH,
    sqlite3.SQLITE_RANGE,
}
# No privilege; a limit in the settings; a lock's timeout; a statement's timeout; an I/O error.
_POSTGRESQL_UNCLEAR = ("42501", "53400", "55P03", "57014", "58030")
# The connection; read-only and other states of the transaction; a conflict; resources; a shutdown.
_POSTGRESQL_DATABASE = ("08", "25", "40", "53", "57")


class Cause(Enum):
    DATABASE = auto()
    """Other statements would fail too, and this one may succeed later."""
    STATEMENT = auto()
    """It will always fail: a damaged page, a missing table, a constraint, a bug."""
    UNCLEAR = auto()
    """Either. Only trying again can tell."""


def cause_of(error: Exception) -> Cause:
    if not isinstance(error, DBAPIError):
        return Cause.STATEMENT
    if error.connection_invalidated:
        return Cause.DATABASE
    if code := getattr(error.orig, "sqlite_errorcode", None):
        if code in _SQLITE_UNCLEAR:
            return Cause.UNCLEAR
        return Cause.STATEMENT if code & 0xFF in _SQLITE_STATEMENT else Cause.DATABASE
    if state := sqlstate(error):
        if state in _POSTGRESQL_UNCLEAR:
            return Cause.UNCLEAR
        return Cause.DATABASE if state.startswith(_POSTGRESQL_DATABASE) else Cause.STATEMENT
    return Cause.DATABASE if isinstance(error, OperationalError | InterfaceError) else Cause.STATEMENT


def sqlstate(error: Exception) -> str | None:
    return getattr(getattr(error, "orig", None), "sqlstate", None)


def summary(error: Exception) -> str:
    return str(error.orig).partition("\n")[0] if isinstance(error, DBAPIError) else repr(error)
