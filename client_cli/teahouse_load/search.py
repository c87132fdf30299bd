"""The search for the most tables that hold the thresholds: double until a miss, then halve the gap."""

from collections.abc import Sequence
from math import ceil

from teahouse_load.plan import tables_text
from teahouse_load.reports.verdict import StageResult, driver_kept_pace

FIRST_SHARE = 1 / 8
PRECISION = 0.05


class Search:
    def __init__(self, most: int, results: Sequence[StageResult]) -> None:
        judged = [each for each in results if not each.cut_short]
        self._most = most
        self._missed = min((each for each in judged if not each.ok), key=lambda r: r.tables, default=None)
        best = max((each for each in judged if each.ok), key=lambda r: r.tables, default=None)
        self.highest_tables = best.tables if best else 0
        self.stage = next((number for number, each in enumerate(results, 1) if each is best), None)
        """The one that held `highest_tables`, from 1."""

    @property
    def next_tables(self) -> int | None:
        """None once the search is over."""
        held = self.highest_tables
        if self._missed is None:
            return None if held == self._most else min(self._most, 2 * held or ceil(self._most * FIRST_SHARE))
        if self._missed.tables - held <= max(1, held * PRECISION):
            return None
        return (held + self._missed.tables) // 2

    @property
    def limited_by(self) -> str | None:
        """None if the search was cut short."""
        if self.next_tables is not None:
            return None
        if self._missed is None:
            return "tables"
        return "server" if driver_kept_pace(self._missed.stats) else "driver"

    @property
    def summary(self) -> str:
        held = self.highest_tables
        found = f"The highest load that held is {tables_text(held)}." if held else "No load held."
        if self.limited_by is None:
            return f"{found} The search was cut short."
        if self._missed is None:
            return f"{found} That is all that --tables allows, so the server may hold more."
        cause = "; ".join(self._missed.misses) or "there were errors"
        missed = f"{found} At {self._missed.tables:,}, {cause}."
        if self.limited_by == "driver":
            return f"{missed} The driver could not keep pace there, so the server may hold more."
        return missed
