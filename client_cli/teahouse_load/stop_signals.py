"""The signals that end a run early."""

import asyncio
import signal
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def on_stop_signal(handler: Callable[..., object]) -> Iterator[None]:
    """A signal that is being ignored, as under nohup, stays so."""
    handled = [each for each in STOP_SIGNALS if signal.getsignal(each) is not signal.SIG_IGN]
    before = {each: signal.signal(each, handler) for each in handled}
    try:
        yield
    finally:
        for each, earlier in before.items():
            signal.signal(each, earlier)


async def until_stop_signal(work: Awaitable[None]) -> None:
    """The first signal cancels only `work`, whose connections can then still be used to clear up."""
    task = asyncio.ensure_future(work)

    def stop(*_: object) -> None:
        if task.cancelling():
            raise KeyboardInterrupt
        task.cancel()
        task.get_loop().call_soon_threadsafe(lambda: None)  # wakes the loop

    with on_stop_signal(stop):
        await task
