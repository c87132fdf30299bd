"""Ending a wait for PostgreSQL. A proxy or a frozen server can keep a connection open and never answer."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Timer
from typing import Any

from sqlalchemy import Engine, event
from sqlalchemy.exc import DBAPIError

from teahouse_server.storage.engine.errors import UnusableDatabase, without_password

START_WAIT_S = 15


class Interrupter:
    """Knows the connection that an engine opened or lent last."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._latest: Any = None
        event.listen(engine, "connect", self._note, insert=True)  # before SQLAlchemy's own first queries
        event.listen(engine, "checkout", self._note)

    def interrupt(self) -> None:
        """From any thread. Whoever waits on that connection gets an error at once."""
        if self._latest is None:
            return
        with (
            suppress(OSError, self._engine.dialect.loaded_dbapi.Error),  # it is closed already
            socket.socket(fileno=socket.dup(self._latest.fileno())) as duplicate,
        ):
            duplicate.shutdown(socket.SHUT_RDWR)

    def _note(self, connection: Any, *_: Any) -> None:
        self._latest = connection


@contextmanager
def answered_in_time(engine: Engine) -> Iterator[None]:
    """For a few quick statements at the start, on a connection that is taken within the block."""
    interrupter, expired = Interrupter(engine), Event()

    def expire() -> None:
        expired.set()
        interrupter.interrupt()

    timer = Timer(START_WAIT_S, expire)
    timer.start()
    try:
        yield
    except DBAPIError:
        if not expired.is_set():
            raise
        raise UnusableDatabase(
            f"the database {without_password(str(engine.url))} gave no answer in {START_WAIT_S} s;"
            " check PostgreSQL, and any proxy in front of it"
        ) from None
    finally:
        timer.cancel()
