"""Who sits where. The table's key allows an account one seat, however many servers ask."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, insert, select
from sqlalchemy.exc import IntegrityError

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.storage import accounts, ledger, news, sittings
from teahouse_server.storage.engine.prepared import Prepared
from teahouse_server.storage.schema import bonds, seats, transfers
from teahouse_server.storage.schema import ledger as entries

_SEAT = Prepared("SELECT 1 FROM seats WHERE account_id = :account_id")
_CLAIM = Prepared("INSERT INTO seats (account_id, table_id) VALUES (:account_id, :table_id)")
_RELEASE = Prepared(
    "DELETE FROM seats WHERE account_id = :account_id AND table_id = :table_id RETURNING coins_owed"
)
_LOCK_OUT = Prepared("SELECT 1 FROM bonds WHERE account_id = :account_id AND game = :game")
_END_LOCK_OUTS = Prepared("DELETE FROM bonds WHERE table_id = :table_id")


def already_seated() -> Refusal:
    return Refusal(pb.ERROR_CODE_ALREADY_SEATED, "You have a seat already; leave it first.")


def is_seated(connection: Connection, account_id: int) -> bool:
    return bool(_SEAT.run(connection, {"account_id": account_id}))


def claim(connection: Connection, account_id: int, table_id: int, game: str) -> accounts.Account:
    if _LOCK_OUT.run(connection, {"account_id": account_id, "game": game}):
        raise Refusal(pb.ERROR_CODE_OUT_OF_GAME, "You are out of a rewarded game; wait until it ends.")
    try:
        _CLAIM.run(connection, {"account_id": account_id, "table_id": table_id})
    except IntegrityError:
        raise already_seated() from None
    account = accounts.get(connection, account_id)
    accounts.check_not_retired(account)
    sittings.note(connection, account_id, table_id)
    return account


def release(connection: Connection, account_id: int, table_id: int) -> None:
    for (owed,) in _RELEASE.run(connection, {"account_id": account_id, "table_id": table_id}):
        if owed:
            _repay(connection, account_id, owed)


def _repay(connection: Connection, account_id: int, owed: int) -> None:
    """It is booked at the time of the account's latest entry, as a release may have no clock."""
    accounts.lock(connection, account_id)
    change = ledger.Change(account_id, d_coins=-min(owed, accounts.get(connection, account_id).coins))
    theirs = (
        select(transfers.c.id, transfers.c.made_at).join(entries).where(entries.c.account_id == account_id)
    )
    latest, made_at = connection.execute(theirs.order_by(entries.c.id.desc()).limit(1)).one()
    ledger.transfer(connection, f"repayment:{account_id}:{latest}", [change], made_at)
    news.note_correction(connection, change, "")


def lock_out(connection: Connection, account_id: int, table_id: int, game: str) -> None:
    connection.execute(insert(bonds), {"account_id": account_id, "table_id": table_id, "game": game})


def end_lock_outs(connection: Connection, table_id: int) -> None:
    _END_LOCK_OUTS.run(connection, {"table_id": table_id})


def release_unused(connection: Connection, table_ids: Collection[int], seated: Mapping[int, int]) -> None:
    """Free the claims at these tables that a crash left without a seat. `seated` maps accounts to tables."""
    for account_id, table_id in connection.execute(
        select(seats.c.account_id, seats.c.table_id).where(seats.c.table_id.in_(table_ids))
    ).all():
        if seated.get(account_id) != table_id:
            release(connection, account_id, table_id)
