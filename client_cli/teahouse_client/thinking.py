"""A thread for work that may take for ever, so that its caller can go on, or stop waiting."""

import contextvars
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
_Calls = SimpleQueue[Callable[[], None] | None]


class Thinker:
    """Makes one call at a time, always in the same thread. A call cancelled before it begins is not made.

    It is not an executor, whose threads would keep the process from ending.
    """

    def __init__(self) -> None:
        self._calls: _Calls | None = None

    def submit(self, think: Callable[..., T], *arguments: Any) -> Future[T]:
        if self._calls is None:
            self._calls = SimpleQueue()
            threading.Thread(target=_serve, args=(self._calls,), daemon=True).start()
            weakref.finalize(self, self._calls.put, None)
        answer: Future[T] = Future()
        self._calls.put(partial(_settle, answer, partial(contextvars.copy_context().run, think, *arguments)))
        return answer

    def rest(self) -> None:
        """Lets the thread end after the calls so far. A later call gets a new one."""
        if self._calls is not None:
            self._calls.put(None)
            self._calls = None


def _serve(calls: _Calls) -> None:
    while call := calls.get():
        call()
        del call  # which may hold the thinker, whose end is this thread's


def _settle(answer: Future[T], think: Callable[[], T]) -> None:
    if not answer.set_running_or_notify_cancel():
        return
    try:
        try:
            answer.set_result(think())
        except StopIteration as error:  # asyncio cannot pass it on, and would wait for ever
            raise RuntimeError("the strategy raised StopIteration") from error
    except BaseException as error:
        answer.set_exception(error)
