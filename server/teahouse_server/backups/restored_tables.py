"""Closing the tables of a database that has been put back to an earlier time.

Since the backup, its games may have been played out, which shows their seeds and hands, and so may the games
that its idle tables had next. The ids of those games, and of the tables opened since, are in clients'
receipts. So every table closes, any game at it is void, and new tables get ids far beyond the old ones.
A tournament goes on at new tables, with a new seed.

A backup may have any schema in `REVISIONS`, and keeps it, so that the version that made it can still use it.
"""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from msgspec import DecodeError
from sqlalchemy import Connection, delete, inspect, select, update

from teahouse_protocol.draw import SEED_BYTES
from teahouse_server.storage import changes, journal, ledger, recent_entries
from teahouse_server.storage.database import exclude_running_nodes
from teahouse_server.storage.engine.batch import Row
from teahouse_server.storage.engine.errors import UnusableDatabase
from teahouse_server.storage.schema import accounts, counters, nodes, notices, seats, tables, tournaments
from teahouse_server.table import inputs
from teahouse_server.table.effects import SeatReleased
from teahouse_server.table.game_api import Rules
from teahouse_server.table.journal import decode_header
from teahouse_server.table.replay import Unreplayable, replay
from teahouse_server.table.table import Table, TableEnvironment
from teahouse_server.table.transitions import apply

SKIPPED_TABLE_IDS = 1_000_000
"""And one for each second of the backup's age, so that restoring it twice does not give the same ids."""
HIGHEST_RESTART_ID = 2_000_000_000
"""A table's id is a signed 32-bit number, and this leaves room to go on."""

_ENVIRONMENT = TableEnvironment(partial(secrets.token_bytes, SEED_BYTES), lambda: False)


class Closed(NamedTuple):
    tables: int
    void_games: int


def close_all(connection: Connection, games: Mapping[str, Rules], now: int, used_id: int = 0) -> Closed:
    """`used_id` is a table id that is known to have been given out, perhaps since the backup."""
    exclude_running_nodes(connection, "is using the database")
    connection.execute(delete(notices))
    connection.execute(delete(nodes))
    if inspect(connection).has_table(tournaments.name):
        connection.execute(update(tournaments).values(seed=None))
    recent_entries.file_without_index(connection)
    _skip_table_ids(connection, now, used_id)
    table_ids = connection.scalars(select(tables.c.id).where(tables.c.closed_at.is_(None))).all()
    void_games = 0
    for table_id in table_ids:
        (stored,) = journal.load_open_tables(connection, [table_id])
        void_games += _close(connection, stored, games, now)
    return Closed(len(table_ids), void_games)


def _skip_table_ids(connection: Connection, now: int, used_id: int) -> None:
    last_active = ledger.last_transfer_time(connection)
    age_s = max(0, now - (last_active or now))
    last_id = max(journal.new_table_id(connection) + age_s, used_id) + SKIPPED_TABLE_IDS
    if last_id > HIGHEST_RESTART_ID:
        raise UnusableDatabase(
            f"table ids would go on from {last_id}, and the limit is {HIGHEST_RESTART_ID};"
            " check this machine's clock"
        )
    connection.execute(update(counters).where(counters.c.name == "table_id").values(value=last_id))


def _close(connection: Connection, stored: journal.StoredTable, games: Mapping[str, Rules], now: int) -> bool:
    """Returns whether a game was void."""
    try:
        state = decode_header(stored.header)
        table = Table(state, games[state.room.game], _ENVIRONMENT)
    except (DecodeError, KeyError):
        journal.close_table(connection, stored.id, now)
        return False
    with suppress(Unreplayable):
        replay(table, stored.entries)
    if table.match is not None:
        blamed = update(accounts).where(
            accounts.c.id.in_([each.account_id for each in table.match.info.participants]),
            accounts.c.escaped_from == table.match.info.id,
        )
        connection.execute(blamed.values(escaped_from=None))
    effects = apply(table, inputs.Abandon(), state.now)
    journal.append(connection, [Row(stored.id, state.seq, None, None, effects.entry)])
    connection.execute(delete(seats).filter_by(table_id=stored.id))  # releasing each needs today's schema
    rest = [each for each in effects.changes if not isinstance(each, SeatReleased)]
    changes.write(connection, stored.id, rest, now)
    return effects.ends_game
