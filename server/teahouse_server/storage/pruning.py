"""Dropping what is no longer needed, a little at a time. The ledger and the results are never touched.

A function that prunes returns how many it dropped. After a whole batch there may be more.
"""

import logging
from collections.abc import Callable, Iterable

from sqlalchemy import Connection, Table, delete, func, or_, select, tuple_
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from teahouse_server.runtime.days import DAY_S
from teahouse_server.runtime.upkeep import Upkeep
from teahouse_server.storage import recent_entries, trusted_time
from teahouse_server.storage.accounts import last_login
from teahouse_server.storage.engine.group_commit import Store
from teahouse_server.storage.schema import headers, journal, tables

log = logging.getLogger(__name__)
BATCH = 25
DAILY_ROWS = 500
REST_S = 0.1
"""Between batches, so that play does not notice."""

Prunable = tuple[str, Callable[[Connection, int], int], int]
"""What it is called, what drops it, and the time or day before which it goes."""


async def prune(store: Store, clock: IReactorTime, upkeep: Upkeep, now: int, due: Iterable[Prunable]) -> None:
    if doubt := await store.run(_check_clock, now):
        log.warning(
            "The clock is %.0f days %s than when the server last ran. If it is wrong, put it right. "
            "If not, pruning resumes after %.0f more hours of running",
            abs(doubt.leap_s) / DAY_S,
            "later" if doubt.leap_s > 0 else "earlier",
            doubt.remaining_s / 3600,
        )
        return
    # On a quiet server, one idle table would keep these beyond the journals' own time.
    copies = "copies of journal entries", recent_entries.trim, await store.run(recent_entries.last_id)
    for what, drop, before in (copies, *due):
        total = 0
        with upkeep.surviving(f"Pruning {what}"):
            while (dropped := await store.run(drop, before)) >= BATCH:
                total += dropped
                await deferLater(clock, REST_S)
            total += dropped
        if total:
            log.info("Pruned %s: %d", what, total)


def _check_clock(connection: Connection, now: int) -> trusted_time.Doubt | None:
    return trusted_time.check(connection, now, last_login(connection))


def past_days(connection: Connection, daily_tables: Iterable[Table], first_kept: int) -> int:
    dropped = 0
    for table in daily_tables:
        key = table.primary_key.columns
        old = select(*key).where(table.c.day < first_kept).limit(DAILY_ROWS - dropped)
        dropped += connection.execute(delete(table).where(tuple_(*key).in_(old))).rowcount
    return dropped


def old_journals(connection: Connection, before: int) -> int:
    """A header and the entries up to the next go together, once that next one, or the closing, is old."""
    later = headers.alias()
    following = select(func.min(later.c.seq)).where(
        later.c.table_id == headers.c.table_id, later.c.seq > headers.c.seq
    )
    superseded = following.where(later.c.written_at < before).scalar_subquery()
    spans = connection.execute(
        select(headers.c.table_id, headers.c.seq, superseded)
        .join(tables, tables.c.id == headers.c.table_id)
        .where(headers.c.written_at < before, or_(superseded.is_not(None), tables.c.closed_at < before))
        .order_by(headers.c.written_at, headers.c.seq)
        .limit(BATCH)
    ).all()
    for table_id, seq, end in spans:
        entries = delete(journal).where(journal.c.table_id == table_id)
        connection.execute(entries if end is None else entries.where(journal.c.seq <= end))
        connection.execute(delete(headers).where(headers.c.table_id == table_id, headers.c.seq == seq))
        if end is None:
            connection.execute(delete(tables).where(tables.c.id == table_id))
    return len(spans)
