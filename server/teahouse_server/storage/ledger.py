"""The double-entry ledger: the only way that points and coins move."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, insert, update

from teahouse_server.storage.schema import accounts, ledger, transfers

POINTS, COINS = "points", "coins"

_ADD_TRANSFER = insert(transfers).returning(transfers.c.id)
_ADD_ENTRY = insert(ledger)
_ADJUST = (
    update(accounts)
    .where(accounts.c.id == bindparam("account_id"))
    .values(points=accounts.c.points + bindparam("d_points"), coins=accounts.c.coins + bindparam("d_coins"))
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
    transfer_id = connection.execute(
        _ADD_TRANSFER, {"key": key, "made_at": now, "note": note or None}
    ).scalar_one()
    connection.execute(_ADD_ENTRY, list(_entries(transfer_id, moving)))
    connection.execute(_ADJUST, [change._asdict() for change in moving])


def transfer_together(
    connection: Connection, by_key: Mapping[str, Sequence[Change]], now: int, note: str
) -> list[Change]:
    """Several transfers, even empty ones. Each balance changes once, by its total; those are returned."""
    if not by_key:
        return []
    rows = [{"key": key, "made_at": now, "note": note or None} for key in by_key]
    ids = {key: each for each, key in connection.execute(_ADD_TRANSFER.returning(transfers.c.key), rows)}
    if entries := [entry for key, changes in by_key.items() for entry in _entries(ids[key], changes)]:
        connection.execute(_ADD_ENTRY, entries)
    if moving := totals(by_key.values()):
        connection.execute(_ADJUST, [change._asdict() for change in moving])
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
