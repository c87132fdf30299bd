"""How far a long run has come, on standard error."""

import sys
from contextlib import suppress
from datetime import timedelta
from time import monotonic

from teahouse_load.status_line import redraw

REDRAW_S = 1
LOG_S = 10


def how_far(done: int, total: int, noun: str, seconds: float) -> str:
    spent, left = (timedelta(seconds=round(each)) for each in (seconds, seconds * (total / done - 1)))
    return f"{done:,} of {total:,} {noun} in {spent}, {left} left"


class Progress:
    """A terminal has one line, which is redrawn and in the end erased. A log gets a line now and then."""

    def __init__(self, total: int, noun: str) -> None:
        self._total = total
        self._noun = noun
        self._at_terminal = sys.stderr.isatty()
        self._began = self._shown = monotonic()

    def show(self, done: int) -> None:
        now = monotonic()
        if not done or now - self._shown < (REDRAW_S if self._at_terminal else LOG_S):
            return
        self._shown = now
        line = how_far(done, self._total, self._noun, now - self._began)
        if self._at_terminal:
            redraw(line)
        else:
            print(line, file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._at_terminal and self._shown != self._began:
            with suppress(OSError):  # after a hang-up there is no terminal
                redraw("")
