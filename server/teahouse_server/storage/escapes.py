"""Each account's escapes from public tables today."""

from typing import NamedTuple

from sqlalchemy import Connection

from teahouse_server.storage.prepared import Prepared

_ADD = Prepared(
    "INSERT INTO daily_escapes (day, account_id, escapes, last_at) VALUES (:day, :account_id, 1, :now)"
    " ON CONFLICT (day, account_id)"
    " DO UPDATE SET escapes = daily_escapes.escapes + 1, last_at = excluded.last_at"
)
_READ = Prepared("SELECT escapes, last_at FROM daily_escapes WHERE day = :day AND account_id = :account_id")


class Escapes(NamedTuple):
    times: int = 0
    last_at: int = 0


def add(connection: Connection, day: int, account_id: int, now: int) -> None:
    _ADD.run(connection, {"day": day, "account_id": account_id, "now": now})


def read(connection: Connection, day: int, account_id: int) -> Escapes:
    found = _READ.run(connection, {"day": day, "account_id": account_id})
    return Escapes(*found[0]) if found else Escapes()
