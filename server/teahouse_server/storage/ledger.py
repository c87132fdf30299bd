"""The double-entry ledger: the only way that points and coins move."""

from collections.abc import Iterable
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


def transfer(connection: Connection, key: str, changes: Iterable[Change], now: int, note: str = "") -> None:
    """Move amounts, once for each key. The system account gives or takes whatever they do not cover."""
    moving = sorted(change for change in changes if change.d_points or change.d_coins)
    if not moving:
        return
    transfer_id = connection.execute(
        _ADD_TRANSFER, {"key": key, "made_at": now, "note": note or None}
    ).scalar_one()
    entries = []
    for currency, amounts in (
        (POINTS, {change.account_id: change.d_points for change in moving}),
        (COINS, {change.account_id: change.d_coins for change in moving}),
    ):
        entries += [
            {"transfer_id": transfer_id, "account_id": account_id, "currency": currency, "amount": amount}
            for account_id, amount in (*amounts.items(), (None, -sum(amounts.values())))
            if amount
        ]
    connection.execute(_ADD_ENTRY, entries)
    connection.execute(_ADJUST, [change._asdict() for change in moving])
