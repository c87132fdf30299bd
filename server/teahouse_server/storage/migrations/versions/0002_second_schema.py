"""The second schema. It only adds, so that a node of the first can go on running beside newer ones."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("nodes", sa.Column("rooms", sa.Text(), nullable=True))
