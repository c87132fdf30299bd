"""Statements that run for every game, where SQLAlchemy's work for a call would be several times SQLite's."""

import sqlite3
from collections.abc import Mapping, Sequence
from typing import Any, cast

from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError

Values = Mapping[str, object]


class Prepared:
    """SQL that both databases understand, with `:name` parameters. Make it once, at import.

    On SQLite it goes straight to the driver, which keeps it compiled. On PostgreSQL it goes through
    SQLAlchemy, which notices a lost connection. Either way it begins a transaction if there is none, a
    failure is a `DBAPIError`, and values are as the driver has them: SQLite returns a boolean as 0 or 1.
    """

    def __init__(self, sql: str) -> None:
        self._sql = sql
        self._clause = text(sql)

    def run(self, connection: Connection, values: Values) -> Sequence[Sequence[Any]]:
        """Returns its rows, if it has any."""
        if (driver := _sqlite_driver(connection)) is None:
            result = connection.execute(self._clause, values)
            return result.all() if result.returns_rows else []
        try:
            return driver.execute(self._sql, values).fetchall()
        except sqlite3.Error as error:
            raise self._wrapped(error) from error

    def run_each(self, connection: Connection, rows: Sequence[Any]) -> None:
        """Once for each row, in order; to PostgreSQL, as one round trip. For SQLite, `?` takes tuples."""
        if not rows:
            return
        if (driver := _sqlite_driver(connection)) is None:
            connection.execute(self._clause, rows)
            return
        try:
            driver.executemany(self._sql, rows)
        except sqlite3.Error as error:
            raise self._wrapped(error) from error

    def _wrapped(self, error: sqlite3.Error) -> Exception:
        """Without the values: they hold tokens and live seeds, and errors are logged."""
        return DBAPIError.instance(self._sql, None, error, sqlite3.Error)


def _sqlite_driver(connection: Connection) -> sqlite3.Connection | None:
    if connection.dialect.name != "sqlite":
        return None
    if not connection.in_transaction():
        connection.begin()
    return cast("sqlite3.Connection", connection.connection.dbapi_connection)
