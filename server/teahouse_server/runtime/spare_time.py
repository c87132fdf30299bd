"""The reactor's time for work that no request asked for, such as bots' moves.

Such work gets a millisecond or so at a time, with all waiting input read in between, and never more than a
share of the whole. Addresses take turns, so that one with many tables slows only its own.
"""

import logging
from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

from twisted.internet.interfaces import IReactorTime
from twisted.python.failure import Failure

from teahouse_server.runtime.counters import Counters
from teahouse_server.runtime.workers import NoAnswer, Workers

log = logging.getLogger(__name__)

T = TypeVar("T")

SHARE = 0.25
"""Committing and sending what the work did takes about as long again."""
SLICE_S = 0.001


class SpareTime:
    def __init__(self, clock: IReactorTime, counters: Counters, workers: Workers, most_thinking: int) -> None:
        self._clock = clock
        self._counters = counters
        self._workers = workers
        self._room = most_thinking
        self._waiting: dict[str, deque[Callable[[], None]]] = {}
        """By address, the one whose turn is next first."""
        self._paid_off_at = 0.0
        self._scheduled = False

    def run(self, addresses: Iterable[str], job: Callable[[], None]) -> None:
        """Now or later, in the turn of whichever of these addresses has least waiting."""
        if not self._waiting and self._may_run():
            self._timed(job)
            return
        address = min(addresses, key=lambda each: len(self._waiting.get(each, ())), default="")
        self._waiting.setdefault(address, deque()).append(job)
        self._schedule()

    def think(self, work: Callable[[], T], seconds: float, then: Callable[[T | None], None]) -> None:
        """In a worker. A job may call this once. `then` gets None if the work failed or took too long."""

        def finish(outcome: T | Failure) -> None:
            self._room += 1
            if isinstance(outcome, Failure) and not outcome.check(NoAnswer):
                log.error("A worker's task failed", exc_info=outcome.value)
                self._counters.faults += 1
            self._timed(lambda: then(None if isinstance(outcome, Failure) else outcome))
            self._schedule()

        self._room -= 1
        self._workers.run(work, seconds).addBoth(finish)

    def _may_run(self) -> bool:
        return self._room > 0 and self._paid_off_at - self._clock.seconds() < SLICE_S / SHARE

    def _timed(self, job: Callable[[], None]) -> None:
        began = self._clock.seconds()
        try:
            job()
        except Exception:  # or the rest would wait for ever
            log.exception("Work in the server's spare time failed")
            self._counters.faults += 1
        self._paid_off_at = max(self._paid_off_at, began) + (self._clock.seconds() - began) / SHARE

    def _schedule(self) -> None:
        if self._waiting and self._room > 0 and not self._scheduled:
            self._scheduled = True
            rest_s = self._paid_off_at - self._clock.seconds() - SLICE_S / SHARE / 2
            self._clock.callLater(max(0, rest_s), self._run_some)

    def _run_some(self) -> None:
        while self._waiting and self._may_run():
            address = next(iter(self._waiting))
            jobs = self._waiting.pop(address)
            job = jobs.popleft()
            if jobs:
                self._waiting[address] = jobs
            self._timed(job)
        self._scheduled = False
        self._schedule()
