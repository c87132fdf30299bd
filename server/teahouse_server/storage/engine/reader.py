"""Reading SQLite on the reactor, on a connection of its own, which no commit or sync holds up."""

from pathlib import Path
from typing import Any

from sqlalchemy import Engine

from teahouse_server.storage.engine.batch import Work
from teahouse_server.storage.engine.sqlite import SERVER_WAIT_S, sqlite_engine


class Reader:
    def __init__(self, path: Path) -> None:
        self._engine = sqlite_engine(path, SERVER_WAIT_S, "BEGIN")
        self._connection = self._engine.connect()
        with self._connection.begin():
            self._connection.exec_driver_sql("PRAGMA query_only=ON")
            self._connection.exec_driver_sql("PRAGMA cache_size=-1024")  # KiB: every commit empties it

    def read(self, work: Work) -> Any:
        """The work sees the last commit that is on the disk."""
        with self._connection.begin():
            return work(self._connection)

    def close(self) -> None:
        self._connection.close()
        self._engine.dispose()


def reader_of(engine: Engine) -> Reader | None:
    path = engine.url.database
    return Reader(Path(path)) if engine.dialect.name == "sqlite" and path else None
