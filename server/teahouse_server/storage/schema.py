"""The database's tables. Times are whole seconds since the Unix epoch."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
    true,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
    }
)

Serial = BigInteger().with_variant(Integer, "sqlite")  # only INTEGER keys count up by themselves there

# Every index that a game changes costs SQLite a page or more, so these leave out what nothing looks up.
_RANKED_OR_BOT = text("played = 1 OR standing = 'bot'")
_PUBLIC = text("audience = 'public'")

accounts = Table(
    "accounts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False, unique=True),
    Column("password_hash", Text),
    Column("points", BigInteger, nullable=False),
    Column("coins", BigInteger, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("guest_seen_at", BigInteger, index=True),  # NULL for all but guests
    Column("muted_until", BigInteger, nullable=False, server_default="0"),
    Column("banned_until", BigInteger, nullable=False, server_default="0"),
    Column("admin", Boolean, nullable=False, server_default=false()),
    Column("escaped_from", Text),  # a game's id, until the player has been told
    Column("standing", Text, nullable=False),
    Column("guest_key_digest", LargeBinary, unique=True),
    Column("ban_reason", Text, nullable=False, server_default=""),
    Column("mute_reason", Text, nullable=False, server_default=""),
    Column("played", Boolean, nullable=False, server_default=false()),  # has a tally
    Column("escape_cause", Integer, nullable=False, server_default="0"),
    Column("untold_mute", Boolean, nullable=False, server_default=false()),
    Column("untold_points", BigInteger, nullable=False, server_default="0"),
    Column("untold_coins", BigInteger, nullable=False, server_default="0"),
    Column("untold_reason", Text, nullable=False, server_default=""),
    Column("paced_until", BigInteger, nullable=False, server_default="0"),  # see fair_play/tallies.py
    CheckConstraint("coins >= 0", name="coins"),
    Index(None, "standing", "played", "points", "id", sqlite_where=_RANKED_OR_BOT),
    Index(None, "standing", "played", "coins", "id", sqlite_where=_RANKED_OR_BOT),
    Index(None, "banned_until"),
    Index(None, "muted_until"),
    Index(None, "created_at"),
    sqlite_autoincrement=True,
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), nullable=False, index=True),
    Column("expires_at", BigInteger, nullable=False, index=True),
)

login_codes = Table(
    "login_codes",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True, autoincrement=False),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("expires_at", BigInteger, nullable=False, index=True),
    Column("key_digest", LargeBinary),  # NULL until it is used; empty if that login had no key
    Column("replaces_logins", Boolean, nullable=False, server_default=false()),
    Column("sets_password", Boolean, nullable=False, server_default=false()),
)

invitations = Table(
    "invitations",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("uses_left", Integer, nullable=False),
    Column("expires_at", BigInteger, nullable=False, index=True),
)

counters = Table(
    "counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", BigInteger, nullable=False),
)

# Used only when several servers share the database, like presence, openings and notices below.
nodes = Table(
    "nodes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("url", Text, nullable=False),
    Column("lease_ends", Double, nullable=False),
    Column("steady_since", Double, nullable=False),  # its lease has been renewed in good time ever since
    Column("commits", BigInteger, nullable=False),
    Column("draining", Boolean, nullable=False),
    Column("room_settings", Text, nullable=False),  # JSON
)

tables = Table(
    "tables",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("room_id", Text, nullable=False),
    Column("header_seq", Integer, nullable=False),
    Column("closed_at", BigInteger, index=True),
    Column("game", Text, nullable=False),
    Column("audience", Text, nullable=False),
    Column("code", Text, index=True),
    # The rest is for the other nodes of a cluster.
    Column("node_id", ForeignKey("nodes.id", ondelete="SET NULL"), index=True),
    Column("players", Integer, nullable=False, server_default="0"),
    Column("playing", Boolean, nullable=False, server_default=false()),
    Column("listing", LargeBinary),  # a TableList.Entry
)

seats = Table(
    "seats",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True, autoincrement=False),
    Column("table_id", ForeignKey("tables.id"), nullable=False, index=True),
    Column("coins_owed", BigInteger, nullable=False, server_default="0"),  # from reversed games
)

# Lock-outs: whoever has left a rewarded game, until it ends.
bonds = Table(
    "bonds",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("table_id", ForeignKey("tables.id"), primary_key=True, index=True),
    Column("game", Text, nullable=False),
)

switches = Table(
    "switches",
    metadata,
    Column("room_id", Text, primary_key=True),
    Column("rewards", Boolean, nullable=False),
    Column("paused", Boolean, nullable=False),
)

headers = Table(
    "headers",
    metadata,
    Column("table_id", Integer, primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("written_at", BigInteger, nullable=False, index=True),
    Column("state", LargeBinary, nullable=False),
)

journal = Table(
    "journal",
    metadata,
    Column("table_id", Integer, primary_key=True),
    Column("seq", Integer, primary_key=True),
    # Set for a player's own move, so that a copy of it can be recognised.
    Column("account_id", Integer),
    Column("decision_id", Integer),
    Column("entry", LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

# Entries on their way to the journal. Always empty on PostgreSQL, whose own log is in order already.
recent_entries = Table(
    "recent_entries",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),  # SQLite's row id
    Column("table_id", Integer, nullable=False),
    Column("seq", Integer, nullable=False),
    Column("account_id", Integer),
    Column("decision_id", Integer),
    Column("entry", LargeBinary, nullable=False),
)

transfers = Table(
    "transfers",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("key", Text, nullable=False, unique=True),
    Column("made_at", BigInteger, nullable=False),
    Column("note", Text),  # an admin's reason
)

ledger = Table(
    "ledger",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("transfer_id", ForeignKey("transfers.id"), nullable=False),
    Column("account_id", ForeignKey("accounts.id")),  # NULL is the system account
    Column("currency", Text, nullable=False),
    Column("amount", BigInteger, nullable=False),
    Index(None, "account_id", "id"),
)

results = Table(
    "results",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("game_id", Text, nullable=False, unique=True),
    Column("game", Text, nullable=False),
    Column("room_id", Text, nullable=False),
    Column("ended_at", BigInteger, nullable=False),
    Column("record", LargeBinary, nullable=False),  # a GameResult
    Column("audience", Text, nullable=False),
    Index(None, "audience", "game", "id", sqlite_where=_PUBLIC),
    Index(None, "audience", "room_id", "id", sqlite_where=_PUBLIC),
)

participations = Table(
    "participations",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("result_id", ForeignKey("results.id"), primary_key=True),
    Column("untold", Boolean, nullable=False),
    Column("tallied", Boolean, nullable=False, server_default=true()),
    Index(
        "ix_participations_untold",
        "account_id",
        "result_id",
        sqlite_where=text("untold = 1"),
        postgresql_where=text("untold"),
    ),
    sqlite_with_rowid=False,
)

tallies = Table(
    "tallies",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("total", BigInteger, nullable=False),
    Index(None, "name", "total", "account_id"),
    sqlite_with_rowid=False,
)

solved_puzzles = Table(
    "solved_puzzles",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("puzzle_id", Text, primary_key=True),
    sqlite_with_rowid=False,
)

# Days are numbered as in runtime/days.py.
daily_games = Table(
    "daily_games",
    metadata,
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("shard", Integer, primary_key=True, autoincrement=False),  # so that nodes seldom wait for one row
    Column("games", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

daily_totals = Table(
    "daily_totals",
    metadata,
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("games", Integer, nullable=False),
    Column("escapes", Integer, nullable=False),
    Column("points", BigInteger, nullable=False),
    Column("coins", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

period_totals = Table(
    "period_totals",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("day", Integer, primary_key=True, autoincrement=False),  # its first
    Column("period", Integer, primary_key=True, autoincrement=False),  # a GetLeaderboard.Period
    Column("currency", Text, primary_key=True),
    Column("total", BigInteger, nullable=False),
    Index(None, "day", "period", "currency", "total", "account_id"),
    sqlite_with_rowid=False,
)

daily_gains = Table(
    "daily_gains",
    metadata,
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("source", Text, primary_key=True),
    Column("points", BigInteger, nullable=False),
    Column("coins", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

# What a day's addresses are digested with.
daily_keys = Table(
    "daily_keys",
    metadata,
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("key", LargeBinary, nullable=False),
)

daily_escapes = Table(
    "daily_escapes",
    metadata,
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("escapes", Integer, nullable=False),  # from public tables only
    Column("last_at", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

reports = Table(
    "reports",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("reporter_id", ForeignKey("accounts.id"), nullable=False),
    Column("key", Text, nullable=False),
    Column("player_id", ForeignKey("accounts.id"), nullable=False, index=True),
    Column("text", Text, nullable=False),
    Column("room_id", Text, nullable=False),
    Column("made_at", BigInteger, nullable=False),
    Column("closed_at", BigInteger, index=True),
    Column("closed_by", ForeignKey("accounts.id")),
    Column("note", Text, nullable=False, server_default=""),
    UniqueConstraint("reporter_id", "key"),
    sqlite_autoincrement=True,
)

report_lines = Table(
    "report_lines",
    metadata,
    Column("report_id", ForeignKey("reports.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), nullable=False, index=True),
    Column("text", Text, nullable=False),
    Column("said_at", BigInteger, nullable=False),
)

# Deleted accounts whose names are still being taken out of what is stored.
erasures = Table(
    "erasures",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True, autoincrement=False),
    Column("progress", LargeBinary, nullable=False),
)

# These two let an erasure find the names.
former_names = Table(
    "former_names",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("name", Text, primary_key=True),
)

sittings = Table(
    "sittings",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("table_id", ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("from_seq", Integer, nullable=False),
    sqlite_with_rowid=False,
)

posts = Table(
    "posts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), nullable=False),
    Column("key", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("posted_at", BigInteger, nullable=False),
    Column("removed", Boolean, nullable=False),
    UniqueConstraint("account_id", "key"),
)

admin_acts = Table(
    "admin_acts",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("admin_id", ForeignKey("accounts.id")),  # NULL is the server's command line
    Column("key", Text),
    Column("act", Text, nullable=False),  # an Act, as JSON
    Column("done_at", BigInteger, nullable=False),
    Column("player_id", Integer, index=True),  # whom `act` names, if anyone
    Column("reply", LargeBinary),  # a Reply, for a repeat of the request; NULL if it was Done
    Column("reason", Text, nullable=False, server_default=""),
    Column("relay", Text),  # NULL once it is done; see moderation/relayed.py
    UniqueConstraint("admin_id", "key"),
)

# At most one row.
party = Table(
    "party",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("setup", LargeBinary, nullable=False),  # a Party.Setup
    Column("last_table", Integer, nullable=False),  # numbers are not used twice
    Column("after_result", BigInteger, nullable=False),  # its games are the later results at its tables
    Column("organiser_id", ForeignKey("accounts.id")),  # the account that `teahouse-server party` made
    Column("node_id", ForeignKey("nodes.id", ondelete="SET NULL")),
)

party_guests = Table(
    "party_guests",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True, autoincrement=False),
    Column("table_number", Integer, nullable=False),
    Column("removed", Boolean, nullable=False),
    Column("renamed", Boolean, nullable=False, server_default=false()),  # by the organiser
)

# The guests from before the party was started afresh.
party_former_guests = Table(
    "party_former_guests",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True, autoincrement=False),
)

party_struck_games = Table("party_struck_games", metadata, Column("game_id", Text, primary_key=True))

party_handouts = Table(
    "party_handouts",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("game_id", Text, primary_key=True),
    Column("rank", Integer, primary_key=True),
)

tournaments = Table(
    "tournaments",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("code", Text, nullable=False, unique=True),
    Column("organiser_id", ForeignKey("accounts.id"), nullable=False),
    Column("key", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("setup", LargeBinary, nullable=False),  # a Tournament.Setup, less `name` and `listed`
    Column("listed", Boolean, nullable=False),
    Column("for_tests", Boolean, nullable=False),
    Column("progress", LargeBinary, nullable=False),  # a Progress, as JSON
    Column("seed", LargeBinary),  # of the next deal; NULL if it is yet to be drawn
    Column("ended_at", BigInteger, index=True),
    Column("node_id", ForeignKey("nodes.id", ondelete="SET NULL")),
    UniqueConstraint("organiser_id", "key"),
)

tournament_entrants = Table(
    "tournament_entrants",
    metadata,
    Column("tournament_id", ForeignKey("tournaments.id"), primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), primary_key=True, index=True),
    Column("status", Integer, nullable=False),  # a Tournament.Status
    # These are set when it ends, for those who have a place.
    Column("place", Integer),
    Column("percent", Double),
    Column("people_beaten", Integer),
)

tournament_deals = Table(
    "tournament_deals",
    metadata,
    Column("tournament_id", ForeignKey("tournaments.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("tables", LargeBinary, nullable=False),  # a list of TableResult, as JSON
)

presence = Table(
    "presence",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True, autoincrement=False),
    Column("node_id", ForeignKey("nodes.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("visit", BigInteger, nullable=False),  # tells an old connection's departure from the present one's
)

# The nodes where a room's players are waiting for more.
openings = Table(
    "openings",
    metadata,
    Column("room_id", Text, primary_key=True),
    Column("audience", Text, primary_key=True),
    Column("node_id", ForeignKey("nodes.id", ondelete="CASCADE"), primary_key=True),
)

notices = Table(
    "notices",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("node_id", ForeignKey("nodes.id", ondelete="CASCADE")),
    Column("table_id", ForeignKey("tables.id", ondelete="CASCADE")),
    Column("body", LargeBinary, nullable=False),
)
