"""When one table's moves are due, and how long each took. It is told the time, and has no clock.

Moves fall due one think time apart, however long the server takes over them. So a stall is charged to
every move that it held up, not only to the one in flight: there is no coordinated omission. The time in
which the table has no schedule is left to `HeldBack`.
"""

from collections import deque
from dataclasses import dataclass
from math import inf
from random import Random

from teahouse_load.figures.held_back import HeldBack
from teahouse_load.figures.recorder import Recorder
from teahouse_load.figures.stalls import SHORTEST_STALL_S


@dataclass(frozen=True, slots=True)
class _PendingMove:
    seq: int
    due: float
    sent: float


class Schedule:
    def __init__(self, think_s: float, rng: Random, recorder: Recorder, spread_s: float = 0) -> None:
        self.pending: deque[_PendingMove] = deque()
        """Acknowledged moves that some seat has yet to receive."""
        self.closing_since = inf
        """From then on the table plays flat out, to finish."""
        self._think_s = think_s
        self._rng = rng
        self._recorder = recorder
        self._spread_s = spread_s
        self._next_due: float | None = None
        self._unscheduled_since = -inf  # while there is no `_next_due`, as there never is when flat out
        self._held_back = HeldBack(recorder, think_s)
        self._connections_cut = 0
        self._cut_at = self._restored_at = float("-inf")

    def next_due(self, now: float) -> float:
        """Schedules the table's next move. Flat out, that is due as soon as its player can make it."""
        due = self._next_due
        if due is None:
            self._end_unscheduled_time(now)
            if not self._think_s:
                return now
            due = now + self._think_s * self._rng.random()  # so that tables do not move in step
        self._next_due = due + self._think_s
        if self._spread_s:
            self._next_due += self._rng.uniform(-self._spread_s, self._spread_s)
        return due

    def postpone(self, seconds: float) -> None:
        if self._next_due is not None:
            self._next_due += seconds

    def start_afresh(self) -> None:
        """After a wait of the players' own making."""
        if self._next_due is not None:
            self._unscheduled_since, self._next_due = self._next_due, None

    def forget_backlog(self, now: float) -> None:
        if self._next_due is not None and self._next_due < now:
            self.start_afresh()

    def connection_cut(self, now: float) -> None:
        if not self._connections_cut:
            self._cut_at = now
        self._connections_cut += 1

    def connection_restored(self, now: float) -> None:
        """Leaves out the delay that the cut may have caused, but none from before it."""
        self._connections_cut -= 1
        self._restored_at = now
        if not self._connections_cut and self._next_due is not None and self._next_due < now:
            skipped_from, self._next_due = self._next_due, min(now, self._next_due + now - self._cut_at)
            self._held_back.unscheduled(skipped_from, self._next_due)

    def waited(self, since: float, now: float) -> None:
        """For the server. A connection that was cut on purpose accounts for any wait short of a stall."""
        self._recorder.waited(since, now, self.closing_since)
        if since < self.closing_since and (now - since >= SHORTEST_STALL_S or not self._cut_since(since)):
            self._held_back.waited(since, now)

    def accepted(self, seq: int, due: float, sent: float) -> None:
        self.pending.append(_PendingMove(seq, due, sent))

    def delivered(self, seq: float, now: float) -> None:
        """Every seat has every update up to this one."""
        while self.pending and self.pending[0].seq <= seq:
            move = self.pending.popleft()
            self._recorder.move_took(move.due, move.sent, now, dropped=self._cut_since(move.sent))
            self.waited(move.sent, now)
            self._count_held_back()

    def close_stage(self, now: float) -> None:
        """Times what the stage is still owed as having taken until now. The next inherits no backlog."""
        self.delivered(inf, now)
        if self._next_due is None:
            self._end_unscheduled_time(now)
        elif self._next_due < self._recorder.until < inf:
            self._recorder.moves_held_back(self._next_due, now, self._think_s, now)
            self._unscheduled_since, self._next_due = now, None
        self._count_held_back()

    def _cut_since(self, moment: float) -> bool:
        return bool(self._connections_cut) or self._restored_at >= moment

    def _end_unscheduled_time(self, now: float) -> None:
        self._held_back.unscheduled(self._unscheduled_since, now)
        self._unscheduled_since = now

    def _count_held_back(self) -> None:
        self._held_back.count(self._unscheduled_since if self._next_due is None else self._next_due)
