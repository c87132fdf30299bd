"""The thread in which commits run, so that a database that stalls holds only what waits for it."""

import sys
from collections.abc import Callable
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic, process_time
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorFromThreads
from twisted.python.failure import Failure

SQLITE_WAIT_S = 0.01
"""How long the reactor stands by for a local commit. Most take a tenth of it, and less with the interpreter
to themselves than when they must take turns with a busy reactor."""
MOST_WAITS = 5
"""It waits again if the process was computing meanwhile, and so not held by the disk."""
STALLED_S = 0.5
"""After work that took so long it does not stand by: the next has a backlog to store, on the same disk."""


class DatabaseThread:
    def __init__(self, reactor: IReactorFromThreads, wait_s: float) -> None:
        self._reactor = reactor
        self._wait_s = wait_s
        self._last_took_s = 0.0
        self._calls: SimpleQueue[Callable[[], None]] = SimpleQueue()
        sys.setswitchinterval(0.0002)  # or the thread waits 5 ms for a busy reactor after every statement
        # The process must not wait for it: it may be waiting for a database that will never answer.
        Thread(target=self._serve, name="database", daemon=True).start()

    def run(self, work: Callable[[], Any]) -> Deferred[Any]:
        """The answer has already fired if the work ended within the wait."""
        answer: Deferred[Any] = Deferred()
        outcome: SimpleQueue[Any] = SimpleQueue()
        waits = MOST_WAITS if self._wait_s and self._last_took_s < STALLED_S else 0
        self._calls.put(lambda: outcome.put(self._outcome_of(work)))
        for _ in range(waits):
            cpu_before = process_time()
            try:
                result = outcome.get(timeout=self._wait_s)
            except Empty:
                if process_time() - cpu_before < self._wait_s / 2:
                    break
            else:
                answer.callback(result)
                return answer
        self._calls.put(lambda: self._reactor.callFromThread(answer.callback, outcome.get()))
        return answer

    def _serve(self) -> None:
        while True:
            self._calls.get()()

    def _outcome_of(self, work: Callable[[], Any]) -> Any:
        began = monotonic()
        try:
            return work()
        except Exception:
            return Failure()
        finally:
            self._last_took_s = monotonic() - began
