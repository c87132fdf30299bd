"""The second schema. It keeps every column, so that a node of the first can run on beside newer ones."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("nodes", sa.Column("rooms", sa.Text(), nullable=True))
    op.create_table(
        "login_codes",
        sa.Column("account_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.Column("key_digest", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("fk_login_codes_account_id")),
        sa.PrimaryKeyConstraint("account_id", name=op.f("pk_login_codes")),
        sa.UniqueConstraint("digest", name=op.f("uq_login_codes_digest")),
    )
    op.create_index(op.f("ix_login_codes_expires_at"), "login_codes", ["expires_at"])
    _add_recent_entries()
    _add_party()
    _add_account_facts()
    _narrow_indexes()
    _add_traces_of_names()
    _add_daily_totals()
    _add_moderation()


def _add_recent_entries() -> None:
    op.create_table(
        "recent_entries",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("table_id", sa.Integer(), nullable=False),
        sa.Column("seq", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=True),
        sa.Column("decision_id", sa.Integer(), nullable=True),
        sa.Column("entry", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_recent_entries")),
    )


def _add_party() -> None:
    op.create_table(
        "party",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("setup", sa.LargeBinary(), nullable=False),
        sa.Column("last_table", sa.Integer(), nullable=False),
        sa.Column("after_result", sa.BigInteger(), nullable=False),
        sa.Column("organiser_id", sa.Integer(), nullable=True),
        sa.Column("node_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["organiser_id"], ["accounts.id"], name=op.f("fk_party_organiser_id")),
        sa.ForeignKeyConstraint(
            ["node_id"], ["nodes.id"], name=op.f("fk_party_node_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_party")),
    )
    op.create_table(
        "party_guests",
        sa.Column("account_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("table_number", sa.Integer(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("fk_party_guests_account_id")),
        sa.PrimaryKeyConstraint("account_id", name=op.f("pk_party_guests")),
    )
    op.create_table(
        "party_struck_games",
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("game_id", name=op.f("pk_party_struck_games")),
    )
    op.create_table(
        "party_handouts",
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["accounts.id"], name=op.f("fk_party_handouts_account_id")),
        sa.PrimaryKeyConstraint("account_id", "game_id", "rank", name=op.f("pk_party_handouts")),
    )


def _account(table: str, column: str = "account_id") -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], ["accounts.id"], name=op.f(f"fk_{table}_{column}"))


def _index(table: str, *columns: str, sqlite_where: str = "") -> None:
    condition = sa.text(sqlite_where) if sqlite_where else None
    op.create_index(op.f(f"ix_{table}_{'_'.join(columns)}"), table, list(columns), sqlite_where=condition)


def _add_account_facts() -> None:
    op.add_column("accounts", sa.Column("ban_reason", sa.Text(), server_default="", nullable=False))
    op.add_column("accounts", sa.Column("mute_reason", sa.Text(), server_default="", nullable=False))
    op.add_column("accounts", sa.Column("played", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.execute("UPDATE accounts SET played = TRUE WHERE id IN (SELECT account_id FROM tallies)")
    for currency in ("points", "coins"):
        op.drop_index(op.f(f"ix_accounts_standing_{currency}_id"), "accounts")
        _index(
            "accounts", "standing", "played", currency, "id", sqlite_where="played = 1 OR standing = 'bot'"
        )
    for column in ("banned_until", "muted_until", "created_at"):
        _index("accounts", column)
    op.create_table(
        "invitations",
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("uses_left", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_invitations")),
    )
    _index("invitations", "expires_at")
    op.create_table(
        "erasures",
        sa.Column("account_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("progress", sa.LargeBinary(), nullable=False),
        _account("erasures"),
        sa.PrimaryKeyConstraint("account_id", name=op.f("pk_erasures")),
    )


def _narrow_indexes() -> None:
    """Only public games are looked up by these. On SQLite each other game would cost two pages of the log."""
    if op.get_bind().dialect.name != "sqlite":
        return
    for column in ("game", "room_id"):
        op.drop_index(op.f(f"ix_results_audience_{column}_id"), "results")
        _index("results", "audience", column, "id", sqlite_where="audience = 'public'")


def _add_traces_of_names() -> None:
    op.add_column(
        "tables", sa.Column("has_sittings", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    _index("tables", "has_sittings", "id")
    op.create_table(
        "former_names",
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        _account("former_names"),
        sa.PrimaryKeyConstraint("account_id", "name", name=op.f("pk_former_names")),
    )
    op.create_table(
        "sittings",
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("table_id", sa.Integer(), nullable=False),
        sa.Column("from_seq", sa.Integer(), nullable=False),
        _account("sittings"),
        sa.ForeignKeyConstraint(
            ["table_id"], ["tables.id"], name=op.f("fk_sittings_table_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("account_id", "table_id", name=op.f("pk_sittings")),
        sqlite_with_rowid=False,
    )
    _index("sittings", "table_id")


def _add_daily_totals() -> None:
    op.create_table(
        "daily_games",
        sa.Column("day", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("shard", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("games", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("day", "shard", name=op.f("pk_daily_games")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "daily_totals",
        sa.Column("day", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("games", sa.Integer(), nullable=False),
        sa.Column("escapes", sa.Integer(), nullable=False),
        sa.Column("points", sa.BigInteger(), nullable=False),
        sa.Column("coins", sa.BigInteger(), nullable=False),
        _account("daily_totals"),
        sa.PrimaryKeyConstraint("day", "account_id", name=op.f("pk_daily_totals")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "daily_gains",
        sa.Column("day", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("points", sa.BigInteger(), nullable=False),
        sa.Column("coins", sa.BigInteger(), nullable=False),
        _account("daily_gains"),
        sa.PrimaryKeyConstraint("day", "account_id", "source", name=op.f("pk_daily_gains")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "daily_keys",
        sa.Column("day", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("key", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("day", name=op.f("pk_daily_keys")),
    )
    op.create_table(
        "daily_escapes",
        sa.Column("day", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("escapes", sa.Integer(), nullable=False),
        sa.Column("last_at", sa.BigInteger(), nullable=False),
        _account("daily_escapes"),
        sa.PrimaryKeyConstraint("day", "account_id", name=op.f("pk_daily_escapes")),
        sqlite_with_rowid=False,
    )


def _add_moderation() -> None:
    op.add_column("transfers", sa.Column("note", sa.Text(), nullable=True))
    op.add_column("admin_acts", sa.Column("player_id", sa.Integer(), nullable=True))
    op.add_column("admin_acts", sa.Column("reply", sa.LargeBinary(), nullable=True))
    _index("admin_acts", "player_id")
    op.create_table(
        "reports",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("reporter_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("room_id", sa.Text(), nullable=False),
        sa.Column("made_at", sa.BigInteger(), nullable=False),
        sa.Column("closed_at", sa.BigInteger(), nullable=True),
        sa.Column("closed_by", sa.Integer(), nullable=True),
        sa.Column("note", sa.Text(), server_default="", nullable=False),
        *(_account("reports", column) for column in ("reporter_id", "player_id", "closed_by")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_reports")),
        sa.UniqueConstraint("reporter_id", "key", name=op.f("uq_reports_reporter_id_key")),
        sqlite_autoincrement=True,
    )
    _index("reports", "player_id")
    _index("reports", "closed_at")
    op.create_table(
        "report_lines",
        sa.Column("report_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("said_at", sa.BigInteger(), nullable=False),
        _account("report_lines"),
        sa.ForeignKeyConstraint(["report_id"], ["reports.id"], name=op.f("fk_report_lines_report_id")),
        sa.PrimaryKeyConstraint("report_id", "number", name=op.f("pk_report_lines")),
    )
    _index("report_lines", "account_id")
