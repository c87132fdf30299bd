"""Periodic upkeep: pruning, erasing deleted accounts, forgetting idle rate limits, and measuring lag."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Connection
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall, deferLater

from teahouse_protocol.refusal import Refusal
from teahouse_server.api.request import Context
from teahouse_server.days import DAY_S
from teahouse_server.eraser import Eraser
from teahouse_server.settings.schema import Retention
from teahouse_server.storage import accounts, daily, pruning, recent_entries, reports, trusted_time

log = logging.getLogger(__name__)

PRUNE_EVERY_S = trusted_time.CHECK_EVERY_S
PRUNE_REST_S = 0.1
"""Between batches, so that play does not notice."""
SWEEP_EVERY_S = 60
ERASE_EVERY_S = 1
LAG_EVERY_S = 0.1


class Maintenance:
    def __init__(self, context: Context, clock: IReactorTime, retention: Retention) -> None:
        self._context = context
        self._retention = retention
        self._clock = clock
        self._eraser = Eraser(context, clock)
        self._last_tick = 0.0
        self._loops: list[LoopingCall] = []

    def start(self) -> None:
        self._last_tick = self._clock.seconds()
        self._loops = [
            self._every(LAG_EVERY_S, self._measure_lag, now=False),
            self._every(SWEEP_EVERY_S, self._sweep, now=False),
            self._every(PRUNE_EVERY_S, lambda: Deferred.fromCoroutine(self._prune()), now=True),
            self._every(ERASE_EVERY_S, lambda: Deferred.fromCoroutine(self._erase()), now=False),
        ]

    def stop(self) -> None:
        for loop in self._loops:
            if loop.running:
                loop.stop()

    def _every(self, seconds: float, task: Callable[[], object], *, now: bool) -> LoopingCall:
        loop = LoopingCall(task)
        loop.clock = self._clock
        loop.start(seconds, now)
        return loop

    def _measure_lag(self) -> None:
        before, self._last_tick = self._last_tick, self._clock.seconds()
        self._context.counters.reactor_lag.add(max(0, self._last_tick - before - LAG_EVERY_S))

    def _sweep(self) -> None:
        with self._surviving("Forgetting idle rate limits"):
            self._context.rate_limits.sweep()

    async def _erase(self) -> None:
        # A refusal means an outage, which the store has logged.
        with self._surviving("Erasing deleted accounts"), suppress(Refusal):
            await self._eraser.run()

    async def _prune(self) -> None:
        now, retention = self._context.epoch(), self._retention
        with self._surviving("Checking the clock"):
            if doubt := await self._context.store.run(_check_clock, now):
                log.warning(
                    "The clock is %.0f days %s than when the server last ran. If it is wrong, put it right. "
                    "If not, pruning resumes after %.0f more hours of running",
                    abs(doubt.leap_s) / DAY_S,
                    "later" if doubt.leap_s > 0 else "earlier",
                    doubt.remaining_s / 3600,
                )
                return
            # On a quiet server, one idle table would keep these beyond the journals' own time.
            last = await self._context.store.run(recent_entries.last_id)
            await self._drop("copies of journal entries", recent_entries.trim, last)
            await self._drop("old journals", pruning.old_journals, now - retention.journal_days * DAY_S)
            await self._drop("abandoned guests", pruning.abandoned_guests, now - retention.guest_days * DAY_S)
            await self._drop("closed reports", reports.prune_closed, now - retention.report_days * DAY_S)
            await self._drop("expired tokens", pruning.expired_tokens, now)
            await self._drop("expired login codes", pruning.expired_login_codes, now)
            await self._drop("rows of past days", daily.prune, self._context.calendar.day(now))

    async def _drop(self, what: str, prune: Callable[[Connection, int], int], before: int) -> None:
        total = 0
        with self._surviving(f"Pruning {what}"):
            while True:
                dropped = await self._context.store.run(prune, before)
                total += dropped
                if dropped < pruning.BATCH:
                    break
                await deferLater(self._clock, PRUNE_REST_S)
        if total:
            log.info("Pruned %s: %d", what, total)

    @contextmanager
    def _surviving(self, task: str) -> Iterator[None]:
        """An exception would end the task's loop for good."""
        try:
            yield
        except Refusal as refusal:  # the store has logged the cause
            log.warning("%s is left for the next round: %s", task, refusal)
        except Exception:
            log.exception("%s failed, and will be tried again", task)
            self._context.counters.faults += 1


def _check_clock(connection: Connection, now: int) -> trusted_time.Doubt | None:
    return trusted_time.check(connection, now, accounts.last_login(connection))
