"""When to commit: at once while waiting would gather nothing, at intervals once many tables are moving."""

from collections.abc import Iterable

SQLITE_WINDOW_S = 0.003
POSTGRESQL_WINDOW_S = 0.012
"""Longer, because a commit costs a database that all nodes share."""
PERIOD_S = 0.1


class CommitPace:
    """It counts tables, not entries: one table's next move does not come until its last is announced."""

    def __init__(self, window_s: float) -> None:
        self.next_commit = 0.0
        """The earliest time for it."""
        self._window_s = window_s
        self._many = PERIOD_S / window_s / 2
        """So many tables in a period, and every second wait would gather another."""
        self._tables: set[int] = set()
        self._period_ends = 0.0
        self._busy_until = 0.0

    def committing(self, now: float, table_ids: Iterable[int]) -> None:
        if now >= self._period_ends:
            self._period_ends = now + PERIOD_S
            self._tables.clear()
        self._tables.update(table_ids)
        if len(self._tables) >= self._many:
            self._busy_until = self._period_ends + PERIOD_S
        self.next_commit = now + self._window_s if now < self._busy_until else now
