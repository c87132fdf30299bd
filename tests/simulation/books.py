"""The auditor's own reading of the database, in plain SQL, after each commit and at the end."""

import json
from base64 import b64decode
from collections import Counter, defaultdict
from typing import NamedTuple

from teahouse_protocol import pb
from tests.simulation.complaint import require

OPENING_COINS = 1000

# Temporary tables roll back with the rest, so these hold exactly what was committed since the last look.
_WATCH = """
CREATE TEMP TABLE fresh (kind, table_id, seq, account_id, decision_id, data);
CREATE TEMP TRIGGER fresh_recent_entry AFTER INSERT ON recent_entries BEGIN
    INSERT INTO fresh VALUES ('entry', new.table_id, new.seq, new.account_id, new.decision_id, new.entry);
END;
CREATE TEMP TRIGGER fresh_entry AFTER INSERT ON journal WHEN instr(new.entry, CAST('"name"' AS BLOB)) BEGIN
    INSERT INTO fresh VALUES ('entry', new.table_id, new.seq, new.account_id, new.decision_id, new.entry);
END;
CREATE TEMP TRIGGER fresh_result AFTER INSERT ON results BEGIN
    INSERT INTO fresh (kind, data) VALUES ('result', new.record);
END;
CREATE TEMP TRIGGER fresh_vacancy AFTER DELETE ON seats BEGIN
    INSERT INTO fresh (kind, account_id) VALUES ('vacancy', old.account_id);
END;
CREATE TEMP TRIGGER fresh_header AFTER INSERT ON headers BEGIN
    INSERT INTO fresh (kind, table_id, seq, data) VALUES ('header', new.table_id, new.seq, new.state);
END;
CREATE TEMP TRIGGER fresh_act AFTER INSERT ON admin_acts BEGIN
    INSERT INTO fresh (kind, data) VALUES ('act', json_array(new.key, new.act));
END;
"""


class Entry(NamedTuple):
    account_id: int | None
    decision_id: int | None
    data: bytes
    stored_at: float
    """In service time."""


class Books:
    def __init__(self, database, blame, orders, tally):
        self.entries = {}
        """By table and number."""
        self.headers = set()
        """Each a table and a number: one is written as a table opens, and with every result."""
        self.results = {}
        self.seated = set()
        self.auto_played = set()
        """Each a table and a number, after which the server is playing for everyone."""
        self.movers = defaultdict(lambda: defaultdict(list))
        """By game and seat: who answered each of its decisions."""
        self._database = database
        self._blame = blame
        self._orders = orders
        self._tally = tally
        self._answered = set()
        self._begun = Counter()
        self._playing = {}
        """By table: its game in progress."""
        self._read = 0
        database.executescript(_WATCH)

    def catch_up(self):
        """Gives the results that are new."""
        rows = self._database.execute("SELECT * FROM fresh WHERE rowid > ?", (self._read,)).fetchall()
        self._read += len(rows)
        # Within a commit, entries that hold a name are written after those that do not.
        rows.sort(key=lambda row: (0, *row[1:3]) if row[0] == "entry" else (1,))
        now, results = self._blame.now, []
        for kind, table_id, seq, *_, data in rows:
            if kind == "header":
                self.headers.add((table_id, seq))
                if seq == 0:
                    self._orders.opened(table_id, json.loads(data))
        for kind, table_id, seq, account_id, decision_id, data in rows:
            if kind == "entry":
                self._enter(table_id, seq, Entry(account_id, decision_id, data, now))
                if (table_id, seq) in self.headers:
                    self._playing.pop(table_id, None)
                    self.auto_played.discard((table_id, seq))
            elif kind == "act":
                self._orders.recorded(*json.loads(data))
            elif kind == "vacancy":
                self.seated.discard(account_id)
            elif kind == "result":
                result = pb.GameResult.FromString(data)
                require(result.game.id not in self.results, "a game was settled twice")
                self.results[result.game.id] = result
                results.append(result)
        if rows:
            self._orders.check_commit()
        return results

    def _enter(self, table_id, seq, entry):
        require((table_id, seq) not in self.entries, "a journal entry was written twice")
        require(seq == 1 or (table_id, seq - 1) in self.entries, "the journal has a gap")
        self.entries[table_id, seq] = entry
        if (table_id, seq - 1) in self.auto_played:
            self.auto_played.add((table_id, seq))
        _, cause = json.loads(entry.data)
        if cause["type"] == "Move":
            mover = "player" if entry.account_id else cause["by"]
            self.movers[self._playing[table_id]][cause["seat"]].append(mover)
        if entry.account_id is not None:
            answer = table_id, entry.decision_id, entry.account_id
            require(answer not in self._answered, "a move took effect twice")
            self._answered.add(answer)
            self._tally["by player"] += 1
            return
        if cause["type"] == "Begin":
            self._begun[table_id] += 1
            self._playing[table_id] = f"{table_id}-{self._begun[table_id]}"
        game_id = self._playing.get(table_id)
        self._orders.entered(table_id, seq, cause, game_id)
        match cause:
            case {"type": "Sit", "player": {"account_id": account}}:
                self.seated.add(account)
                self._blame.sat_down(account)
            case {"type": "Move", "by": mover, "seat": seat}:
                self._tally[f"by {mover}"] += 1
                if mover == "timeout":
                    self._blame.turn_ran_out(game_id, seat, self.time_to_answer(table_id, seq))
                    self._blame.may_have_escaped(game_id, seat)
            case {"type": "Leave" | "GraceEnds", "seat": seat}:
                self._blame.may_have_escaped(game_id, seat)
            case {"type": "AutoPlay", "on": on}:
                (self.auto_played.add if on else self.auto_played.discard)((table_id, seq))
            case {"type": "Pause", "hold": "admin"}:
                self._blame.paused(table_id)
            case {"type": "Resume", "hold": "admin"}:
                self._blame.resumed(table_id)

    def time_to_answer(self, table_id, seq):
        """The service time, less pauses, between a decision's opening and this entry, which answers it."""
        entry = self.entries[table_id, seq]
        opening = self.entries[table_id, json.loads(entry.data)[1]["decision"]]
        return self._blame.time_in_play(table_id, opening.stored_at, entry.stored_at)

    def live_seed(self, table_id, seq):
        latest = "SELECT state FROM headers WHERE table_id = ? AND seq <= ? ORDER BY seq DESC LIMIT 1"
        (state,) = self._database.execute(latest, (table_id, seq)).fetchone()
        return b64decode(json.loads(state)["seed"])

    def close(self):
        """Once play is over."""
        rows = self._database.execute
        journal = {row[:2]: row[2] for row in rows("SELECT table_id, seq, entry FROM journal")}
        require(journal == {key: each.data for key, each in self.entries.items()}, "the journal was altered")
        begun = [f"{table}-{game + 1}" for table, games in self._begun.items() for game in range(games)]
        settled = [game_id for (game_id,) in rows("SELECT game_id FROM results")]
        require(sorted(begun) == sorted(settled), "the games settled are not the games begun")
        sums = rows("SELECT sum(amount) FROM ledger GROUP BY transfer_id, currency")
        require(not any(total for (total,) in sums), "the ledger does not sum to zero")
        self._check_balances()
        require(not rows("SELECT * FROM seats").fetchall(), "a seat is left in the database")
        require(not rows("SELECT * FROM tables WHERE closed_at IS NULL").fetchall(), "a table is left open")

    def _check_balances(self):
        points, coins = Counter(), Counter()
        for result in self.results.values():
            accounts = {each.seat: each.account_id for each in result.game.participants}
            for share in result.shares:
                points[accounts[share.seat]] += share.points
                coins[accounts[share.seat]] += share.coins
        for account, *held in self._database.execute("SELECT id, points, coins FROM accounts"):
            due = [points[account], OPENING_COINS + coins[account]]
            require(held == due, "a balance is not the sum of its account's results")
