"""The third schema: admins' acts as data, named policies in place of `party`, and no addresses.

It also fills in what schema 0001 did not record, so that no other code need know of that.
"""

import json
import re
import time
import unicodedata
from base64 import b64decode
from calendar import timegm
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from alembic import op
from google.protobuf import text_format

from teahouse_protocol import pb

revision = "0003"
down_revision = "0002"

Json = dict[str, Any]
Names = defaultdict[int, set[str]]
"""All that each account is known to have been called."""


def upgrade() -> None:
    _add_columns()
    _add_tournaments()
    _add_period_totals()
    _empty_the_cluster()
    _name_the_policies()
    _correct_memos()
    _note_when_figures_began()
    names = _known_names()
    _trace_sittings(names)
    _type_the_acts(names)
    _erase_retired_guests()


def _sql(statement: str, **values: object) -> list[Any]:
    result = op.get_bind().execute(sa.text(statement), values)
    return list(result) if result.returns_rows else []


def _holds(column: str) -> str:
    sqlite = op.get_bind().dialect.name == "sqlite"
    return f"instr({column}, :part) > 0" if sqlite else f"position(:part IN {column}) > 0"


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def _set_stored(table: str, table_id: int, seq: int, data: bytes) -> None:
    column = {"headers": "state", "journal": "entry"}[table]
    _sql(
        f"UPDATE {table} SET {column} = :data WHERE table_id = :t AND seq = :s", data=data, t=table_id, s=seq
    )


def _add_columns() -> None:
    for column in (
        sa.Column("escape_cause", sa.Integer, nullable=False, server_default="0"),
        sa.Column("untold_mute", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("untold_points", sa.BigInteger, nullable=False, server_default="0"),
        sa.Column("untold_coins", sa.BigInteger, nullable=False, server_default="0"),
        sa.Column("untold_reason", sa.Text, nullable=False, server_default=""),
        sa.Column("paced_until", sa.BigInteger, nullable=False, server_default="0"),
    ):
        op.add_column("accounts", column)
    op.add_column("admin_acts", sa.Column("relay", sa.Text))
    op.add_column("seats", sa.Column("coins_owed", sa.BigInteger, nullable=False, server_default="0"))
    for table, name, default in (
        ("login_codes", "replaces_logins", sa.false()),
        ("login_codes", "sets_password", sa.false()),
        ("participations", "tallied", sa.true()),
        ("party_guests", "renamed", sa.false()),
    ):
        op.add_column(table, sa.Column(name, sa.Boolean, nullable=False, server_default=default))
    op.create_table(
        "party_former_guests",
        sa.Column("account_id", sa.Integer, autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("fk_party_former_guests_account_id")
        ),
        sa.PrimaryKeyConstraint("account_id", name=op.f("pk_party_former_guests")),
    )
    op.create_table(
        "solved_puzzles",
        sa.Column("account_id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("puzzle_id", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("fk_solved_puzzles_account_id")),
        sa.PrimaryKeyConstraint("account_id", "puzzle_id", name=op.f("pk_solved_puzzles")),
        sqlite_with_rowid=False,
    )


def _add_tournaments() -> None:
    def link(table: str, column: str, target: str, **more: Any) -> sa.ForeignKeyConstraint:
        return sa.ForeignKeyConstraint([column], [f"{target}.id"], name=op.f(f"fk_{table}_{column}"), **more)

    op.create_table(
        "tournaments",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("code", sa.Text, nullable=False),
        sa.Column("organiser_id", sa.Integer, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("setup", sa.LargeBinary, nullable=False),
        sa.Column("listed", sa.Boolean, nullable=False),
        sa.Column("for_tests", sa.Boolean, nullable=False),
        sa.Column("progress", sa.LargeBinary, nullable=False),
        sa.Column("seed", sa.LargeBinary),
        sa.Column("ended_at", sa.BigInteger),
        sa.Column("node_id", sa.Integer),
        link("tournaments", "node_id", "nodes", ondelete="SET NULL"),
        link("tournaments", "organiser_id", "accounts"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tournaments")),
        sa.UniqueConstraint("code", name=op.f("uq_tournaments_code")),
        sa.UniqueConstraint("organiser_id", "key", name=op.f("uq_tournaments_organiser_id_key")),
    )
    op.create_index(op.f("ix_tournaments_ended_at"), "tournaments", ["ended_at"])
    op.create_table(
        "tournament_entrants",
        sa.Column("tournament_id", sa.Integer, nullable=False),
        sa.Column("account_id", sa.Integer, nullable=False),
        sa.Column("status", sa.Integer, nullable=False),
        sa.Column("place", sa.Integer),
        sa.Column("percent", sa.Double),
        sa.Column("people_beaten", sa.Integer),
        link("tournament_entrants", "account_id", "accounts"),
        link("tournament_entrants", "tournament_id", "tournaments"),
        sa.PrimaryKeyConstraint("tournament_id", "account_id", name=op.f("pk_tournament_entrants")),
    )
    op.create_index(op.f("ix_tournament_entrants_account_id"), "tournament_entrants", ["account_id"])
    op.create_table(
        "tournament_deals",
        sa.Column("tournament_id", sa.Integer, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("tables", sa.LargeBinary, nullable=False),
        link("tournament_deals", "tournament_id", "tournaments"),
        sa.PrimaryKeyConstraint("tournament_id", "number", name=op.f("pk_tournament_deals")),
    )


def _add_period_totals() -> None:
    key = ["day", "period", "currency"]
    op.create_table(
        "period_totals",
        sa.Column("account_id", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("day", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("period", sa.Integer, autoincrement=False, nullable=False),
        sa.Column("currency", sa.Text, nullable=False),
        sa.Column("total", sa.BigInteger, nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("fk_period_totals_account_id")),
        sa.PrimaryKeyConstraint("account_id", *key, name=op.f("pk_period_totals")),
        sqlite_with_rowid=False,
    )
    last_days: dict[tuple[int, int], int] = {}
    for (day,) in _sql("SELECT DISTINCT day FROM daily_totals ORDER BY day"):
        date = time.gmtime(day * 86_400)
        last_days[1, day - date.tm_wday] = last_days[2, day - date.tm_mday + 1] = day
    for (period, first), last in last_days.items():
        for currency in ("points", "coins"):
            _sql(
                "INSERT INTO period_totals (account_id, day, period, currency, total)"
                f" SELECT account_id, {first}, {period}, '{currency}', sum(daily_totals.{currency})"
                " FROM daily_totals JOIN accounts ON id = account_id WHERE standing <> 'retired'"
                f" AND day BETWEEN {first} AND {last} AND daily_totals.{currency} <> 0 GROUP BY account_id"
            )
    name = op.f("ix_period_totals_day_period_currency_total_account_id")
    op.create_index(name, "period_totals", [*key, "total", "account_id"])


def _empty_the_cluster() -> None:
    """No node is running. The new column also keeps an older one that was frozen from joining again."""
    _sql("DELETE FROM nodes")
    op.drop_column("nodes", "rooms")
    op.add_column("nodes", sa.Column("room_settings", sa.Text(), nullable=False))
    op.drop_column("presence", "address")
    for notice_id, body in _sql("SELECT id, body FROM notices"):  # those left are for tables
        notice = json.loads(body)
        if notice["type"] == "AtTable" and not notice.get("target"):  # nothing says which game it was for
            _sql("DELETE FROM notices WHERE id = :id", id=notice_id)
        elif notice["type"] == "Banned" and notice.get("until") is None:
            ((until,),) = _sql("SELECT banned_until FROM accounts WHERE id = :id", id=notice["account_id"])
            notice |= {"until": until, "seconds": max(0, until - int(time.time()))}
            _sql("UPDATE notices SET body = :body WHERE id = :id", id=notice_id, body=_json(notice))


def _erase_retired_guests() -> None:
    """Their games had kept their names."""
    _sql(
        "INSERT INTO erasures (account_id, progress) SELECT id, :progress FROM accounts"
        " WHERE standing = 'retired' AND id NOT IN (SELECT account_id FROM erasures)",
        progress=_json({"names": [], "last_earlier_result": 0, "only_names": True}),
    )


def _name_the_policies() -> None:
    """A room is stored in each header, and in the entries that change the party's tables."""
    policies = ["begun_by_admin", "no_escapes", "absent_play_on", "trustee_for_absent", "auto_play_allowed"]
    old = b'"party":true'
    for table, column, among in (("headers", "state", "%"), ("journal", "entry", "party--%")):
        rows = f"SELECT table_id, seq, {column}, room_id FROM tables JOIN {table} ON table_id = id"
        wanted = f"{rows} WHERE room_id LIKE :among AND {_holds(column)}"
        for table_id, seq, data, room_id in _sql(wanted, among=among, part=old):
            own = policies + ["seats_assigned"] * room_id.startswith("party--")
            new = b'"policies":' + _json(dict.fromkeys(own, True))
            _set_stored(table, table_id, seq, data.replace(old, new))


def _correct_memos() -> None:
    """After a void deal, schema 0001 kept the first drawer of the deal before. A later one must replay."""
    for table_id, seq, data in _sql(
        "SELECT id, seq, state FROM tables JOIN headers ON table_id = id AND seq = header_seq"
        " WHERE closed_at IS NULL AND game = 'doudizhu'"
    ):
        header = _readable(data) or {}
        result = pb.GameResult.FromString(b64decode(header.get("last_result", "")))
        if result.ending != pb.ENDING_VOID:
            continue
        later = _sql("SELECT entry FROM journal WHERE table_id = :t AND seq > :s", t=table_id, s=seq)
        if not any(b'"type":"Begin"' in entry for (entry,) in later):
            _set_stored("headers", table_id, seq, _json(header | {"memo": result.view.doudizhu.first_drawer}))


def _readable(data: bytes) -> Any:
    """A damaged header or entry costs its table, when that is opened, and not the migration."""
    try:
        return json.loads(data)
    except ValueError:
        return None


def _note_when_figures_began() -> None:
    """Schema 0001 kept no daily figures, and its days must not show as days without games."""
    ((first_day,),) = _sql("SELECT min(day) FROM daily_games")
    # At 10:00 UTC it is that day in nearly every time zone.
    since = int(time.time()) if first_day is None else first_day * 86_400 + 10 * 3600
    if any(at < since - 86_400 for (at,) in _sql("SELECT ended_at FROM results ORDER BY id LIMIT 1")):
        _sql("INSERT INTO counters (name, value) VALUES ('figures_since', :since)", since=since)


# Whose names are where


def _known_names() -> Names:
    names: Names = defaultdict(set)
    for account_id, name in _sql(
        "SELECT id, name FROM accounts UNION SELECT account_id, name FROM former_names"
    ):
        names[account_id].add(name)
    for account_id, progress in _sql("SELECT account_id, progress FROM erasures"):
        names[account_id].update(json.loads(progress)["names"])
    return names


def _trace_sittings(names: Names) -> None:
    """Schema 0001 did not note who sat where, nor whose name an Amend gave."""
    for (table_id,) in _sql("SELECT id FROM tables WHERE NOT has_sittings"):
        sitters: set[int] = set()
        for (data,) in _sql("SELECT state FROM headers WHERE table_id = :t", t=table_id):
            header = _readable(data) or {}
            result = pb.GameResult.FromString(b64decode(header.get("last_result", "")))
            players = [seat["player"] for seat in header.get("seats", {}).values()]
            players += [
                {"account_id": each.account_id, "name": each.name} for each in result.game.participants
            ]
            _add_sitters(players, sitters, names)
        with_names = f"SELECT seq, entry FROM journal WHERE table_id = :t AND {_holds('entry')} ORDER BY seq"
        for seq, data in _sql(with_names, t=table_id, part=b'"name"'):
            at, entry = _readable(data) or (0, dict[str, Any]())
            if "player" in entry:
                _add_sitters([entry["player"]], sitters, names)
            elif entry.get("type") == "Amend" and "account_id" not in entry:
                owner = next((each for each in sitters if entry["name"] in names[each]), 0)
                _set_stored("journal", table_id, seq, _json([at, entry | {"account_id": owner}]))
        for account_id in sitters:
            _sql(
                "INSERT INTO sittings (account_id, table_id, from_seq) VALUES (:a, :t, 0)"
                " ON CONFLICT (account_id, table_id) DO UPDATE SET from_seq = 0",
                a=account_id,
                t=table_id,
            )
    op.drop_index(op.f("ix_tables_has_sittings_id"), "tables")
    op.drop_column("tables", "has_sittings")


def _add_sitters(players: list[Json], sitters: set[int], names: Names) -> None:
    for player in players:
        if account_id := player["account_id"]:
            sitters.add(account_id)
            names[account_id].add(player["name"])


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()


class _Owners:
    """Who had a name at a time, for the acts that were logged without an account's id."""

    def __init__(self, names: Names) -> None:
        self._created = dict(_sql("SELECT id, created_at FROM accounts"))
        self._by_key: defaultdict[str, set[int]] = defaultdict(set)
        self._results_read = False
        for account_id, own in names.items():
            for name in own:
                self._by_key[_key(name)].add(account_id)

    def of(self, name: str, at: int) -> int:
        holders = [each for each in self._by_key[_key(name)] if self._created[each] <= at + 60]
        if holders or self._results_read or re.fullmatch(r"Bot \d+", name):
            return max(holders, default=0)
        self._results_read = True  # they have the names of guests who have since registered or been retired
        for (record,) in op.get_bind().execute(
            sa.text("SELECT record FROM results").execution_options(yield_per=500)
        ):
            for each in pb.GameResult.FromString(record).game.participants:
                if each.account_id:
                    self._by_key[_key(each.name)].add(each.account_id)
        return self.of(name, at)


# The log of admins' acts


def _type_the_acts(names: Names) -> None:
    op.add_column("admin_acts", sa.Column("reason", sa.Text(), server_default="", nullable=False))
    owners = _Owners(names)
    for act_id, text, done_at, player_id in _sql("SELECT id, act, done_at, player_id FROM admin_acts"):
        act = _from_sentence(text) or _from_request(text)
        act = act or {"type": "Verbatim", "account_id": player_id, "text": text}
        reason = act.pop("reason", "")
        if act["type"] == "GuestRenamed":
            act["player"], new_name = _two_names(act["player"], names[player_id])
            act["to"] = {"account_id": player_id, "name": new_name}
        if name := act.get("player"):
            player_id = player_id or owners.of(name, done_at) or None
            act["player"] = {"account_id": player_id or 0, "name": name}
        row = {"id": act_id, "act": _json(act).decode(), "reason": reason, "player_id": player_id}
        _sql(
            "UPDATE admin_acts SET act = :act, reason = :reason, player_id = :player_id WHERE id = :id", **row
        )


def _two_names(words: str, known: set[str]) -> tuple[str, str]:
    """A name may hold " to " itself."""
    splits = [(words[: each.start()], words[each.start() + 4 :]) for each in re.finditer("(?= to )", words)]
    return max(splits, key=lambda split: len(known.intersection(split)))


def _seconds(term: str) -> int:
    units = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}
    parts = re.findall(r"(\d+) (day|hour|minute|second)", term)
    return sum(int(number) * units[unit] for number, unit in parts) if parts else 2**32 - 1


def _numbers(words: str) -> list[int]:
    return [1000 if each == "final" else int(each) for each in re.findall(r"\d+|final", words)]


_ON_ACCOUNT = {
    "kicked": "kicked",
    "grant admin:": "made_admin",
    "revoke admin:": "unmade_admin",
    "reset password:": "password_reset",
    "login link for:": "login_link",
    "downloaded the data of": "downloaded",
    "deleted the account": "deleted",
}
_AT_TABLE = {
    "began a game": "begin",
    "stopped the game": "stop",
    "voided the game": "void",
    "turned auto-play on": "auto_play_on",
    "turned auto-play off": "auto_play_off",
}
_KINDS = _ON_ACCOUNT | _AT_TABLE | {"skipped": "skip", "skipped a turn": "skip", "put out": "put_out"}
_RANKS = ["yixiu", "erju", "sijin", "sanhong", "duitang", "zhuangyuan", "final"]
_READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("table_id", "report_id", "post_id", "uses", "tables", "guests", "games"), int),
    **dict.fromkeys(("points", "unrecovered_coins"), lambda figure: int(figure or 0)),
    **dict.fromkeys(("more", "rewards"), bool),
    **dict.fromkeys(("on", "removed", "struck"), {"on", "paused", "began", "removed", "struck"}.__contains__),
    "kind": _KINDS.__getitem__,
    "ban": lambda verb: verb.startswith("ban"),
    "seconds": _seconds,
    "since": lambda text: timegm(time.strptime(text, "%Y-%m-%dT%H:%M:%SZ")),
    "numbers": _numbers,
    "table": lambda words: _numbers(words)[0],
    "ranks": lambda words: [_RANKS.index(each) + 1 for each in words.split(", ")],
    "handed_out": lambda negation: not negation,
}
"""How a group of the patterns below becomes a field. The rest are text."""
_PLAYER = "(?P<player>[^:]+?)"
_TERM = r"(?P<seconds>good|\d+ (?:day|hour|minute|second)s?(?: \d+ (?:hour|minute|second)s?)*)"
_TABLE = r" at table (?P<table_id>\d+) \((?P<room_id>[a-z0-9-]+)(?:, game (?P<game_id>\d+-\d+))?\)"
_ROOMS = " (?:in (?P<room_id>[a-z0-9-]+)|everywhere)"
_PARTY_TABLES = r"the party's final|every party table|party tables? (?:\d+|final)(?:, (?:\d+|final))*"
_GAME = r"(?P<game_id>\d+-\d+)"
_SENTENCES: list[tuple[str, str, Json]] = [
    ("OnAccount", f"(?P<kind>{'|'.join(_ON_ACCOUNT)}) {_PLAYER}", {}),
    ("Restricted", f"(?P<ban>banned|muted) {_PLAYER} for {_TERM}", {}),
    ("Restricted", f"lifted the (?P<ban>ban|mute) on {_PLAYER}", {"seconds": 0}),
    ("Corrected", rf"gave {_PLAYER} (?P<amount>\d+) (?P<coins>coin|point)s?", {"sign": 1}),
    ("Corrected", rf"took (?P<amount>\d+) (?P<coins>coin|point)s? from {_PLAYER}", {"sign": -1}),
    (
        "Reversed",
        r"reversed (?P<games>\d+) games? \((?P<points>[-+]\d+) points, (?P<coins>[-+]\d+) coins"
        rf"(?P<more>, more left)?\) of {_PLAYER} since (?P<since>[-\d]+T[:\d]+Z)"
        r"(?:, with (?P<unrecovered_coins>\d+) coins? not recovered)?",
        {},
    ),
    ("ClosedReport", rf"closed report (?P<report_id>\d+) about {_PLAYER}", {}),
    ("Invited", r"made an invitation for (?P<uses>\d+)", {}),
    ("Invited", "withdrew every invitation", {"uses": 0}),
    ("AtTable", f"(?P<kind>{'|'.join(_AT_TABLE)}){_TABLE}", {"player": None}),
    ("AtTable", f"(?P<kind>skipped|put out) {_PLAYER}{_TABLE}", {}),
    ("BeganEverywhere", "began games everywhere", {}),
    ("Switched", f"turned (?P<rewards>rewards) (?P<on>on|off){_ROOMS}", {}),
    ("Switched", f"(?P<on>paused|resumed) play{_ROOMS}", {"rewards": False}),
    ("PostRemoved", r"(?P<removed>removed|restored) post (?P<post_id>\d+)", {}),
    ("Announced", 'announced "(?P<text>.*)"', {}),
    ("Drained", "(?P<on>began|stopped) draining the server", {}),
    ("PartySetUp", r"set up the party with (?P<tables>\d+) tables?", {}),
    ("PartyAfresh", "started the party afresh", {}),
    ("AtPartyTables", f"(?P<kind>skipped a turn|{'|'.join(_AT_TABLE)}) at (?P<numbers>{_PARTY_TABLES})", {}),
    ("PartyPaused", f"(?P<on>paused|resumed) play at (?P<numbers>{_PARTY_TABLES})", {}),
    ("GuestMoved", f"moved {_PLAYER} to (?P<table>{_PARTY_TABLES})", {}),
    ("GuestRenamed", "renamed (?P<player>[^:]+ to [^:]+)", {}),
    ("GuestRemoved", f"removed {_PLAYER} from the party", {}),
    ("FinalSeated", r"seated (?P<guests>\d+) guests at the party's final", {}),
    ("GameStruck", f"(?P<struck>struck|put) game {_GAME} (?:from|back on) the prize list", {}),
    (
        "HandedOut",
        rf"marked the prizes of {_PLAYER} in game {_GAME} \((?P<ranks>(?:(?:{'|'.join(_RANKS)})(?:, )?)+)\)"
        " as (?P<handed_out>not )?handed out",
        {},
    ),
]


def _from_sentence(text: str) -> Json | None:
    """As schema 0002 worded every act, and 0001 those of the command line."""
    for kind, pattern, fixed in _SENTENCES:
        if found := re.fullmatch(f"{pattern}(?:: (?P<reason>.+))?", text):
            act = {key: _READERS.get(key, str)(words) for key, words in found.groupdict("").items()} | fixed
            if kind == "Corrected":
                act |= {"amount": int(found["amount"]) * fixed["sign"], "coins": found["coins"] == "coin"}
                del act["sign"]
            elif kind == "Reversed":
                act["coins"] = int(found["coins"])
            return {"type": kind, **act}
    return None


def _from_request(text: str) -> Json | None:
    """Schema 0001 logged the request as protobuf text, and after a # the table's room, game and player."""
    try:
        order = text_format.Parse(text, pb.Administer())
    except text_format.ParseError:
        return None
    kind = order.WhichOneof("act") or "key"
    value, player, place = getattr(order, kind), order.player, order.place
    if kind in ("skip", "put_out", "stop", "void_game") or (kind == "begin" and order.HasField("place")):
        found = re.search(r" # ([a-z0-9-]+)(?:, game (\d+-\d+))?(?:, ([^,]+))?$", text)
        room_id, game_id, name = found.groups("") if found else (place.room_id, "", "")
        rest = {"seat": order.put_out, "decision": order.skip.decision_id, "code": place.code}
        act: Json = {
            "type": "AtTable",
            "kind": kind.removesuffix("_game"),
            "room_id": room_id,
            "game_id": game_id,
        }
        act |= {"table_id": place.table_id or int(game_id.partition("-")[0] or 0), "player": name or None}
        act["reason"] = ", ".join(f"{label} {each}" for label, each in rest.items() if each)
        return act if room_id and (name or kind != "put_out") else None
    acts: dict[str, Json] = {
        "begin": {"type": "BeganEverywhere"},
        "rewards": {"type": "Switched", "rewards": True, "on": value, "room_id": place.room_id},
        "paused": {"type": "Switched", "rewards": False, "on": value, "room_id": place.room_id},
        "remove_post": {"type": "PostRemoved", "post_id": value, "removed": True},
        "restore_post": {"type": "PostRemoved", "post_id": value, "removed": False},
        "kick": {"type": "OnAccount", "kind": "kicked", "player": player},
        "mute_seconds": {"type": "Restricted", "player": player, "ban": False, "seconds": value},
        "ban_seconds": {"type": "Restricted", "player": player, "ban": True, "seconds": value},
        "grant_coins": {"type": "Corrected", "player": player, "coins": True, "amount": value},
        "announce": {"type": "Announced", "text": value},
        "draining": {"type": "Drained", "on": value},
    }
    return acts.get(kind)
