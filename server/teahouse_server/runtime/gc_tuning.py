"""Keeps Python's cycle collector from pausing play.

A full collection visits every live object: hundreds of milliseconds with ten thousand players. So what
survives a couple of seconds is frozen, and is then freed by reference counts alone, which is enough for
connections and tables. The rare cycle among frozen objects waits for a quiet moment.
"""

import gc
from collections.abc import Callable

EVERY_S = 2
QUIET_CONNECTIONS = 500
FULL_WHEN_QUIET_S = 600
FULL_AT_LEAST_S = 86_400
_NEVER = 2**30


class CycleCollector:
    def __init__(self, connections: Callable[[], int]) -> None:
        self._connections = connections
        self._since_full_s = 0
        gc.set_threshold(10_000, 5, _NEVER)
        gc.freeze()

    def run(self) -> None:
        self._since_full_s += EVERY_S
        quiet = self._connections() <= QUIET_CONNECTIONS
        if self._since_full_s >= (FULL_WHEN_QUIET_S if quiet else FULL_AT_LEAST_S):
            self._since_full_s = 0
            gc.unfreeze()
        gc.collect()
        gc.freeze()
