"""Deleting an account. Its row stays, for the ledger's sake."""


from sqlalchemy import Connection, Table, delete, or_, select, true, update

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.storage import accounts as account_store
from teahouse_server.storage import party, schema
from teahouse_server.storage.accounts import Standing
from teahouse_server.storage.schema import (
    accounts,
    posts,
    report_lines,
    reports,
)

RESULTS, TABLES, ROWS = 20, 5, 200
"""The most that one step reads of results, of tables, and of small rows."""


def begin(connection: Connection, account_id: int, now: int) -> None:
    account_store.lock(connection, account_id)
    account = account_store.get(connection, account_id)
    if account.admin:
        _check_another_admin(connection, account_id)
    _close(connection, account_id)
    _delete_writings(connection, account_id)


def _check_another_admin(connection: Connection, account_id: int) -> None:
    admins = select(accounts.c.id).where(accounts.c.admin == true()).order_by(accounts.c.id)
    if connection.scalars(admins.with_for_update(key_share=True)).all() == [account_id]:
        raise Refusal(
            pb.ERROR_CODE_INVALID_ARGUMENT,
            "This is the server's only admin. Make another, or revoke the role on the command line first.",
        )


def retire(connection: Connection, account_id: int) -> None:
    """Nobody can log in to it again; its name is freed and it leaves the leaderboards."""
    account_store.revoke_tokens(connection, account_id)
    connection.execute(delete(schema.tallies).filter_by(account_id=account_id))
    name = f"#{account_id}"
    connection.execute(
        update(accounts)
        .filter_by(id=account_id)
        .values(name=name, name_key=name, standing=Standing.RETIRED, guest_seen_at=None, played=False)
    )


def _close(connection: Connection, account_id: int) -> None:
    retire(connection, account_id)
    cleared = {"password_hash": None, "admin": False, "escaped_from": None}
    lifted = {"banned_until": 0, "ban_reason": "", "muted_until": 0, "mute_reason": ""}
    connection.execute(update(accounts).filter_by(id=account_id).values(cleared | lifted))
    party.forget(connection, account_id)


def _delete_writings(connection: Connection, account_id: int) -> bool:
    """Their posts and chat, and the reports by them or about them. Returns whether more may be left."""
    involved = or_(reports.c.reporter_id == account_id, reports.c.player_id == account_id)
    report_ids = connection.scalars(select(reports.c.id).where(involved).limit(RESULTS)).all()
    if report_ids:
        connection.execute(delete(report_lines).where(report_lines.c.report_id.in_(report_ids)))
        connection.execute(delete(reports).where(reports.c.id.in_(report_ids)))

    def some(table: Table, key: str, limit: int) -> bool:
        chosen = select(table.c[key]).filter_by(account_id=account_id).limit(limit)
        theirs = delete(table).filter_by(account_id=account_id)
        return connection.execute(theirs.where(table.c[key].in_(chosen))).rowcount >= limit

    return any([len(report_ids) == RESULTS, some(report_lines, "report_id", ROWS), some(posts, "id", ROWS)])
