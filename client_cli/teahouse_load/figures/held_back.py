"""Counts the moves that were never made because the server kept their table waiting.

A table on a schedule makes such moves late, and they are timed like any other. This covers the time in
which it has no schedule: always when flat out, and otherwise after a delay of the players' own making.
"""

from collections import deque
from math import inf
from statistics import fmean
from typing import NamedTuple

from teahouse_load.figures.recorder import Recorder
from teahouse_load.figures.stalls import Stall, joined

SHORTEST_HOLD_S = 0.1

_FEWEST_HELD_FLAT_OUT = 5  # flat out the server sets the pace, so a wait near that pace holds nothing back
_GAPS_REMEMBERED = 64  # for each table
_FIRST_GAP_S = 0.01  # assumed until two moves have been made
_SHORTEST_GAP_S = 0.0001


class _Unscheduled(NamedTuple):
    start: float
    end: float
    usual_gap_s: float


class HeldBack:
    """Waits and unscheduled times may be told in any order, and the same wait by several players."""

    def __init__(self, recorder: Recorder, think_s: float = 0, tables: int = 1) -> None:
        self._recorder = recorder
        self._think_s = think_s
        self._gaps: deque[float] = deque(maxlen=_GAPS_REMEMBERED * tables)
        self._waits: list[Stall] = []
        self._unscheduled: list[_Unscheduled] = []

    def waited(self, since: float, now: float) -> None:
        if now - since >= SHORTEST_HOLD_S:
            self._waits = joined([*self._waits, Stall(since, now)])

    def unscheduled(self, start: float, end: float) -> None:
        """No move fell due in this time. Flat out, it is the gap from one move to the next."""
        if self._think_s:
            self._unscheduled.append(_Unscheduled(start, end, self._think_s))
            return
        if end - start >= SHORTEST_HOLD_S:
            usual_gap_s = max(fmean(self._gaps or [_FIRST_GAP_S]), _SHORTEST_GAP_S)
            self._unscheduled.append(_Unscheduled(start, end, usual_gap_s))
        if start > -inf:
            self._gaps.append(end - start)

    def count(self, told_until: float) -> None:
        """Records the moves, once the waits are over. All unscheduled time before `told_until` is known."""
        for start, end, gap_s in self._unscheduled:
            for wait in self._waits:
                held_from, held_until = max(start, wait.start_s), min(end, wait.end_s)
                if self._think_s or held_until - held_from >= _FEWEST_HELD_FLAT_OUT * gap_s:
                    self._recorder.moves_held_back(held_from + gap_s / 2, held_until, gap_s, wait.end_s)
        self._unscheduled.clear()
        if self._waits:
            self._waits = [wait for wait in self._waits if wait.end_s > told_until]
