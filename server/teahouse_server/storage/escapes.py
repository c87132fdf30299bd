"""Each account's escapes from public tables today."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select, text

from teahouse_server.storage.schema import daily_escapes

_ADD = text(
    "INSERT INTO daily_escapes (day, account_id, escapes, last_at) VALUES (:day, :account_id, 1, :now)"
    " ON CONFLICT (day, account_id)"
    " DO UPDATE SET escapes = daily_escapes.escapes + 1, last_at = excluded.last_at"
)
_READ = select(daily_escapes.c.escapes, daily_escapes.c.last_at).where(
    daily_escapes.c.day == bindparam("day"), daily_escapes.c.account_id == bindparam("account_id")
)


class Escapes(NamedTuple):
    times: int = 0
    last_at: int = 0


def add(connection: Connection, day: int, account_id: int, now: int) -> None:
    connection.execute(_ADD, {"day": day, "account_id": account_id, "now": now})


def read(connection: Connection, day: int, account_id: int) -> Escapes:
    return Escapes(*connection.execute(_READ, {"day": day, "account_id": account_id}).first() or ())
