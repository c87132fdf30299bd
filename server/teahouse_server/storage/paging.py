"""Long lists, a page at a time. A cursor holds the last key sent, so deep pages are no dearer."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select

from teahouse_protocol import pb
from teahouse_protocol.refusal import because

_Query = Select[*tuple[Any, ...]]
_Rows = Sequence[Row[*tuple[Any, ...]]]

USUAL_SIZE = 20


@dataclass(frozen=True, slots=True)
class Paging:
    size: int
    cursor: str

    @classmethod
    def of(cls, page: pb.Page, largest: int) -> "Paging":
        if page.size > largest:
            raise because(pb.CAUSE_FIELD_OUT_OF_RANGE, field="page.size", limit=largest)
        return cls(page.size or min(USUAL_SIZE, largest), page.cursor)

    def after(self, count: int) -> list[int] | None:
        """The numbers in the cursor; None on the first page."""
        if not self.cursor:
            return None
        parts = self.cursor.split(":")
        if len(parts) != count or not all(re.fullmatch("-?[0-9]{1,18}", part) for part in parts):
            raise because(pb.CAUSE_BAD_CURSOR)
        return [int(part) for part in parts]

    def fetch(self, connection: Connection, *parts: _Query) -> tuple[_Rows, bool]:
        """The page's rows, from a list given in one or more parts, and whether more follow."""
        rows: list[Row[*tuple[Any, ...]]] = []
        for part in parts:
            rows += connection.execute(part.limit(self.size + 1 - len(rows)))
        return rows[: self.size], len(rows) > self.size

    def newest_first(
        self, connection: Connection, query: _Query, key: ColumnElement[int]
    ) -> tuple[_Rows, str]:
        """The rows, whose first column is the key, and the next page's cursor."""
        if after := self.after(1):
            query = query.where(key < after[0])
        rows, more = self.fetch(connection, query.order_by(key.desc()))
        return rows, str(rows[-1][0]) if more else ""

    def oldest_first(
        self, connection: Connection, query: _Query, key: ColumnElement[int]
    ) -> tuple[_Rows, str]:
        (after,) = self.after(1) or (0,)
        rows, more = self.fetch(connection, query.where(key > after).order_by(key))
        return rows, str(rows[-1][0]) if more else ""

    def of_sorted(self, ids: Sequence[int]) -> tuple[Sequence[int], str]:
        """The same for ids in memory, lowest first."""
        (after,) = self.after(1) or (0,)
        start = bisect_right(ids, after)
        page = ids[start : start + self.size]
        return page, str(page[-1]) if start + self.size < len(ids) else ""
