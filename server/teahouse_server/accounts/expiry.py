"""Pruning what has gone unused: tokens, login codes and guests."""

from sqlalchemy import Connection, delete, select

from teahouse_server.accounts import erasure
from teahouse_server.storage.accounts import OPENS_A_SEAT
from teahouse_server.storage.pruning import BATCH
from teahouse_server.storage.schema import accounts, login_codes, seats, tokens


def expired_tokens(connection: Connection, now: int) -> int:
    expired = select(tokens.c.digest).where(tokens.c.expires_at <= now, ~OPENS_A_SEAT).limit(BATCH)
    return connection.execute(delete(tokens).where(tokens.c.digest.in_(expired))).rowcount


def expired_login_codes(connection: Connection, now: int) -> int:
    expired = select(login_codes.c.digest).where(login_codes.c.expires_at <= now).limit(BATCH)
    return connection.execute(delete(login_codes).where(login_codes.c.digest.in_(expired))).rowcount


def abandoned_guests(connection: Connection, before: int) -> int:
    """The row stays, for the ledger's sake; its name is erased and it leaves the leaderboards."""
    seated = select(seats).where(seats.c.account_id == accounts.c.id).exists()
    idle = select(accounts.c.id).where(accounts.c.guest_seen_at < before, ~accounts.c.admin, ~seated)
    guests = connection.scalars(idle.limit(BATCH)).all()
    for account_id in guests:
        erasure.retire(connection, account_id)
    return len(guests)
