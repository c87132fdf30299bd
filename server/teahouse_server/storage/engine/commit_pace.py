"""When to commit: at once while waiting would gather nothing, at intervals once many tables are moving."""

from collections.abc import Iterable

SQLITE_WINDOW_S = 0.003
"""The least time from one commit to the next, once they are spaced at all."""
LONGEST_WINDOW_S = 0.012
"""And the only one on PostgreSQL, where a commit costs a database that all nodes share."""
PERIOD_S = 0.1
WINDOW_PER_TABLE_S = 0.00003
"""For each table that moves in a period. A fuller server spends less of its time on commits."""


class CommitPace:
    """It counts tables, not entries: one table's next move does not come until its last is announced."""

    def __init__(self, shortest_window_s: float) -> None:
        self.next_commit = 0.0
        """The earliest time for it."""
        self._shortest_s = shortest_window_s
        self._tables: set[int] = set()
        self._tables_before = 0
        self._period_ends = 0.0

    def committing(self, now: float, table_ids: Iterable[int]) -> None:
        if now >= self._period_ends:
            self._tables_before = len(self._tables) if now < self._period_ends + PERIOD_S else 0
            self._period_ends = now + PERIOD_S
            self._tables.clear()
        self._tables.update(table_ids)
        self.next_commit = now + self._window(max(len(self._tables), self._tables_before))

    def _window(self, tables: int) -> float:
        if tables * self._shortest_s / PERIOD_S < 0.5:  # most waits would gather no other table's entry
            return 0
        return min(max(self._shortest_s, tables * WINDOW_PER_TABLE_S), LONGEST_WINDOW_S)
