"""The reactor's time: monotonic, and with the server's own stalls left out."""

import logging
import time
from collections.abc import Callable

log = logging.getLogger(__name__)

STALL_S = 2.0


class MonotonicClock:
    """Twisted's own time is the wall clock, which may jump.

    The heartbeat wakes the reactor many times a second, so a long gap between two readings means
    that the process was frozen, asleep or blocked. No player's clock runs meanwhile.
    """

    def __init__(self, monotonic: Callable[[], float] = time.monotonic) -> None:
        self._monotonic = monotonic
        self._last = self._lost = monotonic()

    def seconds(self) -> float:
        now = self._monotonic()
        gap, self._last = now - self._last, now
        if gap > STALL_S:
            self._lost += gap
            log.warning("The server stood still for %.1f s, and so did every clock", gap)
        return now - self._lost
