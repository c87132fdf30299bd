"""Lets a command end the processes that it started, before a signal ends it."""

import asyncio
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from teahouse_load.stop_signals import on_stop_signal


@contextmanager
def orderly_stop() -> Iterator[None]:
    """Ctrl-C, SIGTERM or SIGHUP unwinds the block, and then has its usual effect.

    Further signals are ignored meanwhile: `timeout` and a closing terminal each send two.
    """
    heard: list[int] = []

    def stop(number: int, _: object) -> None:
        heard.append(number)
        if len(heard) > 1:
            return
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            _interrupt()
        loop.call_soon_threadsafe(_interrupt)  # and not in the middle of whichever task is running

    try:
        with on_stop_signal(stop):
            yield
    finally:
        if heard:
            signal.raise_signal(heard[0])


def _interrupt() -> NoReturn:
    raise KeyboardInterrupt
