"""The double-entry ledger: the only way that points and coins move."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from teahouse_server.storage.engine.prepared import Prepared
from teahouse_server.storage.schema import transfers

POINTS, COINS = "points", "coins"

_ADD_TRANSFER = Prepared(
    "INSERT INTO transfers (key, made_at, note) VALUES (:key, :made_at, :note) RETURNING id"
)
_ADD_TRANSFERS = insert(transfers).returning(transfers.c.key, transfers.c.id)
_ADD_ENTRY = Prepared(
    "INSERT INTO ledger (transfer_id, account_id, currency, amount)"
    " VALUES (:transfer_id, :account_id, :currency, :amount)"
)
_ADJUST_POINTS = Prepared("UPDATE accounts SET points = points + :d_points WHERE id = :account_id")
_ADJUST_BOTH = Prepared(
    "UPDATE accounts SET points = points + :d_points, coins = coins + :d_coins WHERE id = :account_id"
)


class Change(NamedTuple):
    account_id: int
    d_points: int = 0
    d_coins: int = 0


def game_key(game_id: str) -> str:
    return f"game:{game_id}"


def reversal_key(game_id: str) -> str:
    return f"reversal:{game_id}"


def transfer(connection: Connection, key: str, changes: Iterable[Change], now: int, note: str = "") -> None:
    """Move amounts, once for each key. The system account gives or takes whatever they do not cover."""
    moving = sorted(change for change in changes if change.d_points or change.d_coins)
    if not moving:
        return
    ((transfer_id,),) = _ADD_TRANSFER.run(connection, {"key": key, "made_at": now, "note": note or None})
    _ADD_ENTRY.run_each(connection, list(_entries(transfer_id, moving)))
    _adjust(connection, moving)


def transfer_together(
    connection: Connection, by_key: Mapping[str, Sequence[Change]], now: int, note: str
) -> list[Change]:
    """Several transfers, even empty ones. Each balance changes once, by its total; those are returned."""
    if not by_key:
        return []
    rows = [{"key": key, "made_at": now, "note": note or None} for key in by_key]
    ids: dict[str, int] = dict(connection.execute(_ADD_TRANSFERS, rows).all())
    entries = [entry for key, changes in by_key.items() for entry in _entries(ids[key], changes)]
    _ADD_ENTRY.run_each(connection, entries)
    moving = totals(by_key.values())
    _adjust(connection, moving)
    return moving


def totals(groups: Iterable[Sequence[Change]]) -> list[Change]:
    """By account, less those that come to nothing."""
    points: Counter[int] = Counter()
    coins: Counter[int] = Counter()
    for changes in groups:
        for change in changes:
            points[change.account_id] += change.d_points
            coins[change.account_id] += change.d_coins
    return [Change(each, points[each], coins[each]) for each in sorted(points) if points[each] or coins[each]]


def _adjust(connection: Connection, moving: Sequence[Change]) -> None:
    """One statement for all, so that PostgreSQL locks the accounts in the order given."""
    # SQLite rewrites the index of every column that a statement sets, even to the value that it had.
    adjust = _ADJUST_BOTH if any(change.d_coins for change in moving) else _ADJUST_POINTS
    adjust.run_each(connection, [change._asdict() for change in moving])


def _entries(transfer_id: int, changes: Sequence[Change]) -> Iterator[dict[str, object]]:
    for currency, amounts in (
        (POINTS, {change.account_id: change.d_points for change in changes}),
        (COINS, {change.account_id: change.d_coins for change in changes}),
    ):
        for account_id, amount in (*amounts.items(), (None, -sum(amounts.values()))):
            if amount:
                yield {
                    "transfer_id": transfer_id,
                    "account_id": account_id,
                    "currency": currency,
                    "amount": amount,
                }


def last_transfer_time(connection: Connection) -> int | None:
    return connection.scalar(select(transfers.c.made_at).order_by(transfers.c.id.desc()).limit(1))
