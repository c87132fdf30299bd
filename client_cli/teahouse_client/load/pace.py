"""One table's timetable and stopwatch. It is told the time, and has no clock.

Moves fall due one think time apart, however long the server takes over them. So a stall is charged to
every move that it held up, not only to the one in flight: there is no coordinated omission.
"""

from collections import deque
from dataclasses import dataclass
from random import Random

from teahouse_client.load.tally import Tally


@dataclass(frozen=True, slots=True)
class _Flight:
    seq: int
    due: float
    sent: float


class Pace:
    def __init__(self, think_s: float, chance: Random, tally: Tally) -> None:
        self.flights: deque[_Flight] = deque()
        """Acknowledged moves that some seat has yet to receive."""
        self._think_s = think_s
        self._chance = chance
        self._tally = tally
        self._next_due: float | None = None
        self._links_cut = 0
        self._cut_at = self._mended_at = float("-inf")

    def next_due(self, now: float) -> float:
        """Books the table's next move. Flat out, that is due as soon as its player can make it."""
        due = self._next_due
        if due is None or not self._think_s:
            due = now + self._think_s * self._chance.random()  # so that tables do not move in step
        self._next_due = due + self._think_s
        return due

    def start_afresh(self) -> None:
        """After a wait of the players' own making."""
        self._next_due = None

    def link_cut(self, now: float) -> None:
        if not self._links_cut:
            self._cut_at = now
        self._links_cut += 1

    def link_mended(self, now: float) -> None:
        """Forgives the delay that the cut may have caused, but none from before it."""
        self._links_cut -= 1
        self._mended_at = now
        if not self._links_cut and self._next_due is not None and self._next_due < now:
            self._next_due = min(now, self._next_due + now - self._cut_at)

    def accepted(self, seq: int, due: float, sent: float) -> None:
        self.flights.append(_Flight(seq, due, sent))

    def delivered(self, seq: float, now: float) -> None:
        """Every seat has every update up to this one."""
        while self.flights and self.flights[0].seq <= seq:
            flight = self.flights.popleft()
            dropped = self._links_cut or self._mended_at >= flight.sent
            (self._tally.dropped_latency if dropped else self._tally.latency).record(now - flight.due)
