"""Storing the changes that a table's transition asks for."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, assert_never

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_server.storage import daily, escapes, gains, journal, results, seats
from teahouse_server.table import effects
from teahouse_server.table.state import Visibility


class Today(NamedTuple):
    """What it takes to count a game towards its day."""

    day: int
    node_id: int
    addresses: Mapping[int, str] | None
    """By account. None if gains have no limit, and so are not counted."""


def write(
    connection: Connection,
    table_id: int,
    changes: Sequence[effects.Change],
    now: int,
    today: Today | None = None,
) -> None:
    """Without `today` the daily tables are left alone: a backup that is being restored may have none."""
    for change in changes:
        match change:
            case effects.SeatTaken():
                pass  # its row was claimed before the table heard of the player
            case effects.SeatReleased(account_id):
                seats.release(connection, account_id, table_id)
            case effects.LockOut(account_id, game):
                seats.lock_out(connection, account_id, table_id, game)
            case effects.EndLockOuts():
                seats.end_lock_outs(connection, table_id)
            case effects.ResultMissed(account_id, game_id):
                results.mark_untold(connection, account_id, game_id)
            case effects.EscapedWhileAway(account_id, game_id):
                results.note_escape(connection, account_id, game_id)
            case effects.Settlement():
                results.settle(connection, change, now)
                if today is not None:
                    _count(connection, change, today, now)
            case effects.NewHeader(seq, header):
                journal.add_header(connection, table_id, seq, header, now)
            case effects.TableClosed():
                journal.close_table(connection, table_id, now)
            case _:
                assert_never(change)


def _count(connection: Connection, settlement: effects.Settlement, today: Today, now: int) -> None:
    result = settlement.result
    if result.ending == pb.ENDING_VOID or settlement.visibility is Visibility.TEST:
        return
    shares = results.shares_by_account(result)
    daily.add_game(connection, today.day, today.node_id, shares)
    if settlement.visibility is not Visibility.PUBLIC:
        return
    for account_id in sorted(each for each, share in shares.items() if share.escaped):
        escapes.add(connection, today.day, account_id, now)
    if today.addresses is not None:
        gains.add(connection, today.day, result, today.addresses)
