"""Storing the changes that a table's transition asks for."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from sqlalchemy import Connection

from teahouse_server.storage import journal, news, results, seats
from teahouse_server.storage.engine.batch import Work
from teahouse_server.table import effects


def write(
    connection: Connection,
    table_id: int,
    changes: Sequence[effects.Change],
    now: int,
    also: Iterable[Work] = (),
) -> None:
    """`also` is what features want committed with a game that has ended."""
    for change in changes:
        match change:
            case effects.SeatTaken():
                pass  # its row was claimed before the table heard of the player
            case effects.ResultHeld():
                pass  # the journal has it
            case effects.SeatReleased(account_id):
                seats.release(connection, account_id, table_id)
            case effects.LockOut(account_id, game):
                seats.lock_out(connection, account_id, table_id, game)
            case effects.EndLockOuts():
                seats.end_lock_outs(connection, table_id)
            case effects.ResultMissed(account_id, game_id):
                results.mark_untold(connection, account_id, game_id)
            case effects.EscapedWhileAway(account_id, game_id, cause):
                news.note_escape(connection, account_id, game_id, cause)
            case effects.Settlement():
                results.settle(connection, change, now)
            case effects.NewHeader(seq, header):
                journal.add_header(connection, table_id, seq, header, now)
            case effects.TableClosed():
                journal.close_table(connection, table_id, now)
            case _:
                assert_never(change)
    for work in also:
        work(connection)
