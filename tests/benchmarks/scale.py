"""Times the storage behind login, seating, settlement and leaderboards, in a large database and a small.

Run it from the root of a checkout: python -m tests.benchmarks.scale
Exits 1 if anything costs over 1.5 times as much in the large one.
"""

import argparse
import json
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from sqlalchemy import func, select, update

from teahouse_protocol import pb
from teahouse_server.records import leaderboards
from teahouse_server.runtime.days import Calendar
from teahouse_server.storage import accounts, database, journal, ledger, results, schema, seats
from teahouse_server.storage.paging import USUAL_SIZE, Paging
from teahouse_server.table.effects import Settlement
from teahouse_server.table.room import Room
from teahouse_server.table.state import TableState, Visibility

LIMIT = 1.5
GAMES_PER_ACCOUNT = 3
"""Each has three entries, and opening an account two: eleven entries an account."""
SCORES = (2, -1, -1)
GAME, ROOM = "doudizhu", "doudizhu-3"
NOW = 1_800_000_000
MONTH = leaderboards.start_of(pb.GetLeaderboard.PERIOD_MONTH, Calendar(0), NOW)
BOARDS = {by: (by, None) for by in (ledger.POINTS, ledger.COINS, f"{GAME}.wins")}
BOARDS["points this month"] = ledger.POINTS, MONTH


def digest_of(account_id):
    return accounts.token_digest(f"token-{account_id}")


def add_rows(connection, table, columns, rows):
    """Straight to the driver: a million rows through the storage functions would take many minutes."""
    marks = ", ".join("?" for _ in columns.split(","))
    connection.exec_driver_sql(f"INSERT INTO {table.name} ({columns}) VALUES ({marks})", list(rows))


def fill(connection, size, chance, games_per_account=GAMES_PER_ACCOUNT, played=b""):
    """`played` is part of a result, such as a real deal's cards, to go into each."""
    ids = range(1, size + 1)
    games = dict(enumerate((chance.sample(ids, 3) for _ in range(size * games_per_account)), 1))
    shares = [
        (game, *share) for game, players in games.items() for share in zip(players, SCORES, strict=True)
    ]
    points, tallies = defaultdict(int), defaultdict(int)
    for _, account_id, score in shares:
        points[account_id] += score
        tallies[account_id, f"{GAME}.games"] += 1
        if score > 0:
            tallies[account_id, f"{GAME}.wins"] += 1
    coins, standing = accounts.OPENING_COINS, accounts.Standing.PLAYER.value
    openings = [(i, who, ledger.COINS, n) for i in ids for who, n in ((i, coins), (None, -coins))]
    contents = {
        schema.accounts: (
            "id, name, name_key, points, coins, created_at, guest_seen_at, standing, played",
            (
                (i, f"p{i}", f"p{i}", points[i], coins, NOW, NOW, standing, (i, f"{GAME}.games") in tallies)
                for i in ids
            ),
        ),
        schema.tokens: ("digest, account_id, expires_at", ((digest_of(i), i, NOW + 86_400) for i in ids)),
        schema.transfers: (
            "id, key, made_at",
            [(i, f"opening:{i}", NOW) for i in ids]
            + [(size + game, ledger.game_key(f"{game}-1"), NOW) for game in games],
        ),
        schema.ledger: (
            "transfer_id, account_id, currency, amount",
            openings + [(size + game, who, ledger.POINTS, score) for game, who, score in shares],
        ),
        schema.results: (
            "id, game_id, game, room_id, ended_at, record, audience",
            (
                (
                    game,
                    f"{game}-1",
                    GAME,
                    ROOM,
                    NOW,
                    played + result_of(f"{game}-1", who).SerializeToString(),
                    "public",
                )
                for game, who in games.items()
            ),
        ),
        schema.participations: ("account_id, result_id, untold", sorted((w, g, False) for g, w, _ in shares)),
        schema.tallies: ("account_id, name, total", sorted((*key, n) for key, n in tallies.items())),
        schema.tables: (
            "id, room_id, game, audience, header_seq, closed_at",
            ((i, ROOM, GAME, "public", 0, NOW) for i in ids),
        ),
    }
    for table, (columns, rows) in contents.items():
        add_rows(connection, table, columns, rows)
    connection.execute(
        update(schema.counters).where(schema.counters.c.name == "table_id").values(value=len(games))
    )


def add_month(connection):
    """Everyone's points were won in it."""
    period, day, _ = MONTH
    connection.exec_driver_sql(
        "INSERT INTO period_totals (account_id, day, period, currency, total)"
        f" SELECT id, {day}, {period}, 'points', points FROM accounts"
    )


def result_of(game_id, players):
    result = pb.GameResult(game=pb.GameInfo(id=game_id), room_id=ROOM, ending=pb.ENDING_PLAYED)
    for seat, (account_id, score) in enumerate(zip(players, SCORES, strict=True), 1):
        result.game.participants.add(seat=seat, account_id=account_id, name=f"p{account_id}")
        result.shares.add(seat=seat, score=score, points=score, won=score > 0)
    return result


class Database:
    """One database, and the work that requests give it."""

    def __init__(self, engine, size):
        self.engine = engine
        self.size = size
        self.times_s = defaultdict(list)
        self._chance = random.Random(size)
        self._serials = count(1)
        with engine.begin() as connection:
            fill(connection, size, self._chance)
            add_month(connection)
            self.entries = connection.scalar(select(func.count()).select_from(schema.ledger))
            self._deep = {name: self._deep_cursor(connection, *board) for name, board in BOARDS.items()}

    def _deep_cursor(self, connection, by, since):
        """Three quarters of the way down the list."""
        listed = len(leaderboards.read(connection, by, 0, Paging(self.size, ""), NOW, since).placings)
        cursor = leaderboards.read(connection, by, 0, Paging(listed * 3 // 4, ""), NOW, since).following
        assert cursor
        return cursor

    def run_once(self):
        """Three players log in, sit, settle a game and look at the leaderboards."""
        serial, players = next(self._serials), self._chance.sample(range(1, self.size + 1), 3)
        self._time("login, new guest", self._new_guest, f"new-{serial}")
        self._time("login, by token", self._log_in, digest_of(players[0]))
        table_id = self._time("seating a table", self._seat, players)
        result = result_of(f"{table_id}-2", players)
        settlement = Settlement(GAME, Visibility.PUBLIC, result, {each: {} for each in players}, frozenset())
        self._time("settlement", results.settle, settlement, NOW)
        self._time("closing a table", journal.close_table, table_id, NOW)
        for name, (by, since) in BOARDS.items():
            for page, cursor in (("first", ""), ("deep", self._deep[name])):
                label, paging = f"leaderboard by {name}, {page} page", Paging(USUAL_SIZE, cursor)
                # Nobody's own row: counting those ahead of it has a bound of its own, not a fixed cost.
                placings = self._time(label, leaderboards.read, by, 0, paging, NOW, since).placings
                assert len(placings) == USUAL_SIZE, label

    def _time(self, label, work, *args):
        """The commit is included."""
        began = time.perf_counter()
        with self.engine.begin() as connection:
            outcome = work(connection, *args)
        self.times_s[label].append(time.perf_counter() - began)
        return outcome

    def _new_guest(self, connection, name):
        account_id = accounts.create_guest(connection, name, "", accounts.Standing.PLAYER, NOW)
        accounts.issue_token(connection, account_id, digest_of(account_id), NOW)
        self._log_in(connection, digest_of(account_id))

    def _log_in(self, connection, digest):
        account = accounts.use_token(connection, digest, NOW)
        results.untold(connection, account.id)
        seats.is_seated(connection, account.id)

    def _seat(self, connection, players):
        table_id = journal.new_table_id(connection)
        journal.open_table(connection, TableState(table_id, Room(ROOM, GAME, 3), 1, b""), b"{}", None, NOW)
        for account_id in players:
            seats.claim(connection, account_id, table_id, GAME)
        return table_id


def show(small, large):
    sizes = [f"{each.size:,} accounts, {each.entries:,} entries" for each in (small, large)]
    print(f"| Median µs, commit included | {' | '.join(sizes)} | Ratio | At most {LIMIT} |")
    print("|---|---|---|---|---|")
    figures = {}
    for label in small.times_s:
        few, many = (1e6 * statistics.median(each.times_s[label]) for each in (small, large))
        met = many <= LIMIT * few
        figures[label] = {"small_us": few, "large_us": many, "ratio": many / few, "met": met}
        print(f"| {label} | {few:.0f} | {many:.0f} | {many / few:.2f} | {'met' if met else 'MISSED'} |")
    print(f"\n{json.dumps(figures)}")
    return all(each["met"] for each in figures.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accounts", type=int, default=100_000, help="the small database has a hundredth")
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--folder", type=Path, default=Path(), help="where the databases go for the run")
    args = parser.parse_args()
    if args.accounts < 20_000 or args.runs < 1 or not args.folder.is_dir():
        parser.error("give at least 20000 accounts, to fill a deep page; one run or more; and a real folder")
    with tempfile.TemporaryDirectory(prefix="scale-", dir=args.folder) as folder, ExitStack() as stack:
        databases = [
            Database(stack.enter_context(database.for_server(f"{folder}/{size}.db")), size)
            for size in (args.accounts // 100, args.accounts)
        ]
        for _ in range(args.runs):
            for each in databases:  # in turn, so that the machine's changing load falls on both
                each.run_once()
    return 0 if show(*databases) else 1


if __name__ == "__main__":
    sys.exit(main())
