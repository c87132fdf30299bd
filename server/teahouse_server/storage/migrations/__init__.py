"""Alembic migrations, one for each released change of the schema."""
