"""Work on thousands of tables or users at once, spread over turns of the reactor so that it keeps reading."""

import logging
from collections.abc import Callable, Sequence
from typing import TypeVar

from twisted.internet.interfaces import IReactorTime

log = logging.getLogger(__name__)

T = TypeVar("T")

SIZE = 64
"""A few milliseconds of work, and more tables than share a commit in ordinary play."""


def for_each(
    clock: IReactorTime,
    items: Sequence[T],
    visit: Callable[[T], None],
    then: Callable[[], None] | None = None,
    start: int = 0,
) -> None:
    """The first slice is visited before this returns. `then` is called after the last."""
    end = start + SIZE
    for item in items[start:end]:
        try:
            visit(item)
        except Exception:  # or the rest would wait for ever
            log.exception("Failed to tell one table or user of a change")
    if end < len(items):
        clock.callLater(0, for_each, clock, items, visit, then, end)
    elif then is not None:
        then()
