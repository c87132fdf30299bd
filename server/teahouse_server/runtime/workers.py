"""Long thinking, in a few processes of low priority that are started on need."""

import logging
import multiprocessing
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import Any, Protocol, TypeVar

from twisted.internet.defer import Deferred, maybeDeferred

from teahouse_server.runtime import worker_process

log = logging.getLogger(__name__)

T = TypeVar("T")

START_S = 20
"""For a new process to load. Work does not wait for it beyond its own time."""
REST_S = 10
"""After a worker has died or hung, before others are started."""


class NoAnswer(Exception):
    """The worker was slow, died, or could not be started."""


class Workers(Protocol):
    def run(self, work: Callable[[], T], seconds: float) -> Deferred[T]:
        """`work` and its result are pickled. It fails with `NoAnswer`, or with whatever the work raised."""


class InLine:
    """For a simulated server."""

    def run(self, work: Callable[[], T], seconds: float) -> Deferred[T]:
        return maybeDeferred(work)


class WorkerPool:
    """It has no queue of its own: callers bound what they have running."""

    def __init__(self, reactor: Any, size: int, meanwhile: str = "bots play at the easy level") -> None:
        self._meanwhile = meanwhile
        self._reactor = reactor
        self._size = size
        self._pool: ProcessPoolExecutor | None = None
        self._started_at = self._rests_until = 0.0

    def run(self, work: Callable[[], T], seconds: float) -> Deferred[T]:
        answer: Deferred[T] = Deferred()
        try:
            pool = self._running_pool()
            future = pool.submit(work)
        except (NoAnswer, BrokenExecutor, NotImplementedError, OSError) as error:
            if not isinstance(error, NoAnswer):
                self._give_up(self._pool, f"could not be used ({error})")
            answer.errback(NoAnswer())
            return answer
        timer = self._reactor.callLater(seconds, self._too_slow, pool, future, answer)
        future.add_done_callback(
            lambda _: self._reactor.callFromThread(self._done, pool, future, answer, timer)
        )
        return answer

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            processes = list(pool._processes.values())  # Python 3.14 has kill_workers for this
            pool.shutdown(wait=False)
            for process in processes:
                process.kill()

    def _running_pool(self) -> ProcessPoolExecutor:
        if self._pool is None:
            if self._reactor.seconds() < self._rests_until:
                raise NoAnswer
            context = multiprocessing.get_context("spawn")  # a fork would share the sockets and the database
            self._pool = ProcessPoolExecutor(self._size, context, initializer=worker_process.prepare)
            self._started_at = self._reactor.seconds()
        return self._pool

    def _done(self, pool: ProcessPoolExecutor, future: Future[T], answer: Deferred[T], timer: Any) -> None:
        if not timer.active():
            return
        timer.cancel()
        if isinstance(error := future.exception(), BrokenExecutor):
            self._give_up(pool, "died")
            answer.errback(NoAnswer())
        elif error is not None:
            answer.errback(error)
        else:
            answer.callback(future.result())

    def _too_slow(self, pool: ProcessPoolExecutor, future: Future[T], answer: Deferred[T]) -> None:
        if not future.done() and self._reactor.seconds() - self._started_at > START_S:
            self._give_up(pool, "was too slow")
        answer.errback(NoAnswer())

    def _give_up(self, pool: ProcessPoolExecutor | None, what: str) -> None:
        if pool is self._pool:
            log.warning("A worker process %s; %s for %d s", what, self._meanwhile, REST_S)
            self._rests_until = self._reactor.seconds() + REST_S
            self.close()
