"""Tasks that the server repeats in the background, and that a failure does not end."""

import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

from teahouse_protocol.refusal import Refusal
from teahouse_server.runtime.counters import Counters

log = logging.getLogger(__name__)
LAG_EVERY_S = 0.1


class Upkeep:
    """It also measures how late the reactor's timers fire."""

    def __init__(self, clock: IReactorTime, counters: Counters) -> None:
        self._clock = clock
        self._counters = counters
        self._last_tick = 0.0
        self._loops: list[tuple[LoopingCall, float, bool]] = []
        self.every(LAG_EVERY_S, "Measuring lag", self._measure_lag)

    def every(
        self, seconds: float, name: str, task: Callable[[], Awaitable[None] | None], *, at_start: bool = False
    ) -> None:
        async def run() -> None:
            with self.surviving(name):
                if (running := task()) is not None:
                    await running

        loop = LoopingCall(lambda: Deferred.fromCoroutine(run()))
        loop.clock = self._clock
        self._loops.append((loop, seconds, at_start))

    def start(self) -> None:
        self._last_tick = self._clock.seconds()
        for loop, seconds, at_start in self._loops:
            loop.start(seconds, at_start)

    def stop(self) -> None:
        for loop, *_ in self._loops:
            if loop.running:
                loop.stop()

    @contextmanager
    def surviving(self, task: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:  # the store has logged the cause
            log.warning("%s is left for the next round: %s", task, refusal)
        except Exception:
            log.exception("%s failed, and will be tried again", task)
            self._counters.faults += 1

    def _measure_lag(self) -> None:
        before, self._last_tick = self._last_tick, self._clock.seconds()
        self._counters.reactor_lag.add(max(0, self._last_tick - before - LAG_EVERY_S))
