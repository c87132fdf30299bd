"""The second schema. It only adds, so that a node of the first can go on running beside newer ones."""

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
    _add_party()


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
