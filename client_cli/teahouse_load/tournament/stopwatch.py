"""Times a tournament's moves, and its other waits for the server."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from teahouse_load.figures.held_back import HeldBack
from teahouse_load.figures.recorder import Recorder
from teahouse_load.figures.stalls import SHORTEST_STALL_S, Stall
from teahouse_load.figures.stats import Stats


class Stopwatch:
    """Its tables wait for each other and keep no schedule, so it takes them as one that plays flat out."""

    def __init__(self, stats: Stats, tables: int) -> None:
        self._last_move_at = perf_counter()
        self._recorder = Recorder(self._last_move_at)
        self._recorder.total, self._recorder.since = stats, self._last_move_at
        self._held_back = HeldBack(self._recorder, tables=tables)

    @contextmanager
    def waiting(self, shortest_s: float = 0) -> Iterator[None]:
        """A wait that is cut off has taken until then. One under `shortest_s` is passed over."""
        since = perf_counter()
        try:
            yield
        finally:
            if (now := perf_counter()) - since >= shortest_s:
                self._recorder.waited(since, now)
                self._held_back.waited(since, now)

    @contextmanager
    def moving(self, *, dropped: bool) -> Iterator[None]:
        sent = perf_counter()
        try:
            with self.waiting(SHORTEST_STALL_S if dropped else 0):
                yield
        finally:
            self._recorder.move_took(sent, sent, perf_counter(), dropped=dropped)
            self._end_gap()

    def stop(self) -> list[Stall]:
        self._end_gap()
        return self._recorder.take_news()[1]

    def _end_gap(self) -> None:
        self._held_back.unscheduled(self._last_move_at, now := perf_counter())
        self._held_back.count(now)
        self._last_move_at = now
