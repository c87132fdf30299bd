"""Standard output and error, written by threads, since Ctrl-S, a full pipe or a click can block them."""

import atexit
import io
import logging
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Thread
from typing import TextIO

log = logging.getLogger(__name__)

MOST_WAITING = 10_000
LAST_WAIT_S = 2
"""How long a process that is ending waits for its last lines to be written."""


def in_background(stream: TextIO | None, write: Callable[[TextIO], None]) -> None:
    """`write` gets a copy of the stream: Python aborts if a thread is blocked in the original at exit."""

    def run(copy: TextIO) -> None:
        with suppress(OSError), copy:  # a pipe's reader may leave
            write(copy)

    if stream is not None:  # or the process was started with it closed
        copy = open(stream.fileno(), "w", encoding=stream.encoding, errors=stream.errors, closefd=False)  # noqa: SIM115
        Thread(target=run, args=[copy], name="output", daemon=True).start()


class Unblocked(io.TextIOBase):
    """Stands in for a stream. Past `MOST_WAITING` writes it drops the newest, and later logs how many."""

    def __init__(self, stream: TextIO | None) -> None:
        self._waiting: SimpleQueue[str | Event] = SimpleQueue()
        self._dropped = 0
        in_background(stream, self._pass_on)
        if stream is not None:
            atexit.register(self._finish)

    def write(self, text: str) -> int:
        if self._waiting.qsize() < MOST_WAITING:
            self._waiting.put(text)
        else:
            self._dropped += 1
        return len(text)

    def _pass_on(self, stream: TextIO) -> None:
        while True:
            if isinstance(item := self._waiting.get(), Event):
                item.set()
                continue
            with suppress(OSError):  # as on a full disk, which may have room for the next
                print(item, end="", file=stream, flush=True)
            if self._dropped and self._waiting.empty():
                dropped, self._dropped = self._dropped, 0
                log.warning("The log could not be written for a while, and lacks %d records", dropped)

    def _finish(self) -> None:
        self._waiting.put(written := Event())
        written.wait(LAST_WAIT_S)
