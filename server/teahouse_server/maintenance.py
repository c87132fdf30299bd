"""Periodic upkeep: pruning old rows, forgetting idle rate limits, and measuring the reactor's lag."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall, deferLater

from teahouse_protocol.refusal import Refusal
from teahouse_server.api.request import Context
from teahouse_server.settings.schema import Retention
from teahouse_server.storage import pruning

PRUNE_EVERY_S = 3600
PRUNE_REST_S = 0.1
"""Between batches, so that play does not notice."""
SWEEP_EVERY_S = 60
LAG_EVERY_S = 0.1
DAY_S = 86_400


class Maintenance:
    def __init__(self, context: Context, clock: IReactorTime, retention: Retention) -> None:
        self._context = context
        self._retention = retention
        self._clock = clock
        self._last_tick = 0.0
        self._loops: list[LoopingCall] = []

    def start(self) -> None:
        self._last_tick = self._clock.seconds()
        self._loops = [
            self._every(LAG_EVERY_S, self._measure_lag, now=False),
            self._every(SWEEP_EVERY_S, self._context.rate_limits.sweep, now=False),
            self._every(PRUNE_EVERY_S, lambda: Deferred.fromCoroutine(self._prune()), now=True),
        ]

    def stop(self) -> None:
        for loop in self._loops:
            if loop.running:
                loop.stop()

    def _every(self, seconds: float, task: Callable[[], Any], *, now: bool) -> LoopingCall:
        loop = LoopingCall(task)
        loop.clock = self._clock
        loop.start(seconds, now)
        return loop

    def _measure_lag(self) -> None:
        before, self._last_tick = self._last_tick, self._clock.seconds()
        self._context.counters.reactor_lag.add(max(0, self._last_tick - before - LAG_EVERY_S))

    async def _prune(self) -> None:
        now = self._context.epoch()
        with suppress(Refusal):  # the database is failing; the next round will do it
            for prune, before in (
                (pruning.old_journals, now - self._retention.journal_days * DAY_S),
                (pruning.abandoned_guests, now - self._retention.guest_days * DAY_S),
                (pruning.expired_tokens, now),
            ):
                while await self._context.store.run(prune, before):
                    await deferLater(self._clock, PRUNE_REST_S)
