"""Visits every connection once a round, a few at a time, with one timer for them all."""

import logging
from typing import Protocol

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

log = logging.getLogger(__name__)

ROUND_S = 5
SLOTS = 50


class Checked(Protocol):
    def check(self) -> None: ...


class Heartbeat:
    def __init__(self, clock: IReactorTime) -> None:
        self._slots: list[set[Checked]] = [set() for _ in range(SLOTS)]
        self._added = 0
        self._visited = 0
        self._loop = LoopingCall(self._visit)
        self._loop.clock = clock
        self._loop.start(ROUND_S / SLOTS, now=False)

    def add(self, connection: Checked) -> set[Checked]:
        """Returns the set that the connection must leave when it closes."""
        self._added += 1
        slot = self._slots[self._added % SLOTS]
        slot.add(connection)
        return slot

    def stop(self) -> None:
        self._loop.stop()

    def _visit(self) -> None:
        self._visited += 1
        for connection in list(self._slots[self._visited % SLOTS]):
            try:
                connection.check()
            except Exception:  # it would end the loop, and every other connection's pings with it
                log.exception("A connection's heartbeat failed")
