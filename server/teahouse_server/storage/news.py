"""What a player has yet to be told, besides results: an escape, a mute, and admins' corrections.

Each is kept with the account until a client that was sent it makes another request.
"""

from sqlalchemy import Connection, update

from teahouse_protocol import pb
from teahouse_server.storage.accounts import Account
from teahouse_server.storage.ledger import Change
from teahouse_server.storage.schema import accounts

NONE = {
    "escaped_from": None,
    "escape_cause": 0,
    "untold_mute": False,
    "untold_points": 0,
    "untold_coins": 0,
    "untold_reason": "",
}


def note_escape(connection: Connection, account_id: int, game_id: str, cause: int) -> None:
    connection.execute(
        update(accounts).filter_by(id=account_id).values(escaped_from=game_id, escape_cause=cause)
    )


def note_correction(connection: Connection, change: Change, reason: str) -> None:
    points, coins = accounts.c.untold_points + change.d_points, accounts.c.untold_coins + change.d_coins
    theirs = update(accounts).filter_by(id=change.account_id)
    connection.execute(theirs.values(untold_points=points, untold_coins=coins, untold_reason=reason))


def clear(connection: Connection, account_id: int) -> None:
    connection.execute(update(accounts).filter_by(id=account_id).values(NONE))


def for_welcome(account: Account, now: int) -> pb.Welcome:
    news = pb.Welcome()
    if account.escaped_from:
        news.escaped_from, news.escape_cause = (
            account.escaped_from,
            pb.EscapeCause.ValueType(account.escape_cause),
        )
    if account.untold_mute:
        seconds = max(0, account.muted_until - now)
        news.mute.CopyFrom(pb.Restriction(seconds=seconds, reason=account.mute_reason if seconds else ""))
    if account.untold_points or account.untold_coins:
        points, coins = account.untold_points, account.untold_coins
        news.correction.CopyFrom(pb.Correction(points=points, coins=coins, reason=account.untold_reason))
    return news
