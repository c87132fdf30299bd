"""Databases as the releases wrote them. Never rewrite these: add a migration."""

import sqlite3
from contextlib import closing
from importlib import import_module
from pathlib import Path

from alembic import command, config
from alembic.migration import MigrationContext
from alembic.operations import Operations

from teahouse_server.storage.engine import postgresql

SCHEMAS = ("0001", "0002")
ROLLERS_TOKEN = "h42XL5pFHaEwUxf-7WdAub10JdywPeBL8KTyHgrcPr4"


def write_released(path, schema="0001"):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(Path(__file__).with_name(f"{schema}.sql").read_text(encoding="utf-8"))


def write_schema(url, schema="0001"):
    engine = postgresql.engine(url, for_server=False)
    with engine.begin() as connection:
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "teahouse_server.storage:migrations")
        command.upgrade(settings, schema)
    engine.dispose()


def migration_step(world, name):
    """One step of the migration to schema 0003, on rows that a test has made to look like a release's."""
    migration = import_module("teahouse_server.storage.migrations.versions.0003_third_schema")
    with world.engine.begin() as connection, Operations.context(MigrationContext.configure(connection)):
        getattr(migration, name)()
