"""Dropping what is no longer needed, a little at a time. The ledger and the results are never touched.

Each function returns how many it dropped. After a whole batch there may be more.
"""

from sqlalchemy import Connection, delete, func, or_, select

from teahouse_server.storage import erasure
from teahouse_server.storage.accounts import OPENS_A_SEAT
from teahouse_server.storage.schema import (
    accounts,
    headers,
    journal,
    login_codes,
    seats,
    tables,
    tokens,
)

BATCH = 25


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


def expired_tokens(connection: Connection, now: int) -> int:
    expired = select(tokens.c.digest).where(tokens.c.expires_at <= now, ~OPENS_A_SEAT).limit(BATCH)
    return connection.execute(delete(tokens).where(tokens.c.digest.in_(expired))).rowcount


def expired_login_codes(connection: Connection, now: int) -> int:
    expired = select(login_codes.c.digest).where(login_codes.c.expires_at <= now).limit(BATCH)
    return connection.execute(delete(login_codes).where(login_codes.c.digest.in_(expired))).rowcount


def abandoned_guests(connection: Connection, before: int) -> int:
    """The row stays, for the ledger's sake; its name is freed and it leaves the leaderboards."""
    seated = select(seats).where(seats.c.account_id == accounts.c.id).exists()
    idle = select(accounts.c.id).where(accounts.c.guest_seen_at < before, ~accounts.c.admin, ~seated)
    guests = connection.scalars(idle.limit(BATCH)).all()
    for account_id in guests:
        erasure.retire(connection, account_id)
    return len(guests)
