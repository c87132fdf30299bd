"""Visits every connection once a round, a few at a time, with one timer for them all."""

import logging
from typing import Protocol

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

log = logging.getLogger(__name__)

ROUND_S = 5
SLOTS = 50


class Patient(Protocol):
    def check(self) -> None: ...


class Heartbeat:
    def __init__(self, clock: IReactorTime) -> None:
        self._slots: list[set[Patient]] = [set() for _ in range(SLOTS)]
        self._added = 0
        self._visited = 0
        self._loop = LoopingCall(self._visit)
        self._loop.clock = clock
        self._loop.start(ROUND_S / SLOTS, now=False)

    def add(self, patient: Patient) -> set[Patient]:
        """Gives the set that the patient must leave when it closes."""
        self._added += 1
        slot = self._slots[self._added % SLOTS]
        slot.add(patient)
        return slot

    def stop(self) -> None:
        self._loop.stop()

    def _visit(self) -> None:
        self._visited += 1
        for patient in list(self._slots[self._visited % SLOTS]):
            try:
                patient.check()
            except Exception:  # it would end the loop, and every other connection's pings with it
                log.exception("A connection's heartbeat failed")
