"""A database with a month's journal of closed tables. Its entries are filler: nothing replays them."""

import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from tests.benchmarks.bench.players.teahouse import ROOM
from tests.benchmarks.bench.servers import DATABASE, note, running

ENTRIES = 3_000_000
ENTRIES_A_DEAL, DEALS_A_TABLE = 60, 5
ENTRY_BYTES, HEADER_BYTES = 75, 2500
"""About the average sizes in this benchmark's own deals."""
SPAN_S = 29 * 86_400
"""Just inside the default retention, so that none of it is pruned."""

_FILL = (
    """WITH RECURSIVE ids(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < :tables)
    INSERT INTO tables (id, room_id, header_seq, closed_at, game, audience)
    SELECT id, :room, :last, :began + id * :span / :tables, 'doudizhu', 'public' FROM ids""",
    """WITH RECURSIVE seqs(seq) AS (SELECT 0 UNION ALL SELECT seq + :deal FROM seqs WHERE seq < :last)
    INSERT INTO headers (table_id, seq, written_at, state)
    SELECT id, seq, closed_at, zeroblob(:header) FROM tables CROSS JOIN seqs""",
    """WITH RECURSIVE seqs(seq) AS (SELECT 1 UNION ALL SELECT seq + 1 FROM seqs WHERE seq < :last)
    INSERT INTO journal (table_id, seq, account_id, decision_id, entry)
    SELECT id, seq, 3 * id + seq % 3, seq - 1, zeroblob(:entry)
    FROM (SELECT id FROM tables ORDER BY id LIMIT -1) CROSS JOIN seqs""",
    "UPDATE counters SET value = :tables WHERE name = 'table_id'",
)


def fill(path, entries):
    last = ENTRIES_A_DEAL * DEALS_A_TABLE
    values = {"tables": max(1, entries // last), "last": last, "deal": ENTRIES_A_DEAL, "room": ROOM}
    values |= {
        "began": int(time.time()) - SPAN_S,
        "span": SPAN_S,
        "header": HEADER_BYTES,
        "entry": ENTRY_BYTES,
    }
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode=OFF")
        for statement in _FILL:
            database.execute(statement, values)
        if any(column[1] == "has_sittings" for column in database.execute("PRAGMA table_info(tables)")):
            database.execute("UPDATE tables SET has_sittings = 1")  # only the release has this column
        database.commit()
        database.execute("PRAGMA journal_mode=WAL")


def copy_into(folder, server, options):
    """The original is built on first use in a series, on the schema that the server itself creates."""
    original = options.series_folder / server / DATABASE
    if not original.exists():
        note(f"  storing a month's journal, of {options.month:,} entries")
        original.parent.mkdir()
        with running(server, original.parent, options):
            pass
        fill(original, options.month)
    with Path(shutil.copy(original, folder)).open("rb") as copy:
        os.fsync(copy.fileno())  # or the server's first checkpoint would wait for all of it
