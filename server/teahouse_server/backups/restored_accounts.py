"""Keeping a restored database from undoing what protects an account.

Where a later copy of the database can be read, its deletions, changed passwords, revoked logins and revoked
roles are carried over. Either database may have any schema in `REVISIONS`.
"""

from collections import ChainMap, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, Engine, delete, inspect, select, update
from sqlalchemy.exc import DBAPIError

from teahouse_server.accounts import erasure
from teahouse_server.storage import ledger, trusted_time
from teahouse_server.storage.accounts import Standing, retired_name
from teahouse_server.storage.schema import accounts, login_codes, tokens

Identity = tuple[int, int]
"""An account's id and the time of its making, since a database that was started afresh has the same ids."""

_ACCOUNTS = select(*accounts.c["id", "created_at", "standing", "password_hash", "admin"])


class Later(NamedTuple):
    deleted: bool
    password_hash: str | None
    admin: bool
    tokens: set[bytes]


class Known(NamedTuple):
    accounts: Mapping[Identity, Later]
    unreadable: list[str]


def read(copies: Iterable[Engine], backup: Connection) -> Known:
    """Of the copies that are no older than the backup, the latest that has an account speaks for it."""
    unreadable, dated, backed_up_at = [], [], _last_active(backup)
    for engine in copies:
        try:
            with engine.connect() as connection:
                if (active_at := _last_active(connection)) >= backed_up_at:
                    dated.append((active_at, _accounts(connection)))
        except DBAPIError:
            unreadable.append(str(engine.url.database))
        finally:
            engine.dispose()
    latest_first = sorted(dated, key=lambda each: -each[0])
    return Known(ChainMap(*(found for _, found in latest_first)), unreadable)


def _last_active(connection: Connection) -> int:
    """A file's own date changes when it is copied."""
    return max(ledger.last_transfer_time(connection) or 0, trusted_time.last_reading(connection))


def _accounts(connection: Connection) -> dict[Identity, Later]:
    theirs: defaultdict[int, set[bytes]] = defaultdict(set)
    for account_id, digest in connection.execute(select(tokens.c.account_id, tokens.c.digest)):
        theirs[account_id].add(digest)
    return {
        (row.id, row.created_at): Later(
            row.standing == Standing.RETIRED, row.password_hash, row.admin, theirs[row.id]
        )
        for row in connection.execute(_ACCOUNTS)
    }


def carry_over(connection: Connection, known: Known) -> int:
    """Returns how many accounts are deleted again. The server then erases their names."""
    has_erasures = inspect(connection).has_table("erasures")  # if not, the migration will queue them
    if has_erasures:
        connection.execute(delete(login_codes))  # they may have been used since
    deleted = 0
    for row in connection.execute(_ACCOUNTS.where(accounts.c.standing != Standing.RETIRED)).all():
        if (later := known.accounts.get((row.id, row.created_at))) is None:
            continue
        connection.execute(
            delete(tokens).filter_by(account_id=row.id).where(tokens.c.digest.not_in(later.tokens))
        )
        values: dict[str, object] = {"admin": row.admin and later.admin}
        if later.deleted:
            deleted += 1
            if has_erasures:
                erasure.queue(connection, row.id)
            name = retired_name(row.id)
            values |= {"name": name, "name_key": name, "standing": Standing.RETIRED, "password_hash": None}
        elif later.password_hash is not None:
            values |= {"password_hash": later.password_hash}
        if "password_hash" in values:
            values |= {"guest_seen_at": None, "guest_key_digest": None}
        connection.execute(update(accounts).filter_by(id=row.id).values(values))
    return deleted
