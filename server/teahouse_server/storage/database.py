"""Opening a database, for the server or for a command, and bringing its schema up to date."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, extract, func, inspect, select, text

from teahouse_server.storage import backup
from teahouse_server.storage.engine import postgresql, requirements
from teahouse_server.storage.engine.errors import UnusableDatabase, explained, without_password
from teahouse_server.storage.engine.interruption import answered_in_time
from teahouse_server.storage.engine.location import existing_file, is_shared, sqlite_path
from teahouse_server.storage.engine.sqlite import COMMAND_WAIT_S, SERVER_WAIT_S, exclusive, sqlite_engine
from teahouse_server.storage.schema import nodes

log = logging.getLogger(__name__)

REVISIONS = ("0001", "0002", "0003")
"""Every schema that this version knows, oldest first."""
LEASE_WAIT_S = 60
LEASE_POLL_S = 0.25


@contextmanager
def for_server(location: str) -> Iterator[Engine]:
    """The database, created or migrated as needed, and if it is a file, with no other server on it."""
    if is_shared(location):
        engine = postgresql.engine(location)
        try:
            with explained(engine.url), requirements.postgresql_remedies():
                with answered_in_time(engine), engine.begin() as connection:
                    revision = schema_revision(connection)
                    requirements.check_postgresql(connection, is_new=revision is None)
                if revision != REVISIONS[-1]:  # a migration, or the wait for another node's, may take long
                    _log_change(migrate(engine), without_password(str(engine.url)))
            yield engine
        finally:
            engine.dispose()
        return
    path = sqlite_path(location).resolve()
    requirements.check_sqlite()
    with exclusive(path):
        with explained(path):
            os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))  # SQLite's side files copy the mode
            engine = sqlite_engine(path, SERVER_WAIT_S, "BEGIN IMMEDIATE")
            with engine.begin() as connection:
                revision = schema_revision(connection)
            if revision not in (None, REVISIONS[-1]):
                backup.copy(path, kept := Path(f"{path}.schema-{revision}"))  # in place of an earlier try's
                log.warning("Backed the database up before migrating it", extra={"path": str(kept)})
            _log_change(migrate(engine), str(path))
        yield engine
        engine.dispose()


def _log_change(revision_found: str | None, database: str) -> None:
    if revision_found is None:
        log.info("Created a new database, with no accounts", extra={"database": database})
    elif revision_found != REVISIONS[-1]:
        log.info("Migrated the database", extra={"database": database, "schema": REVISIONS[-1]})


@contextmanager
def for_command(location: str, *, write: bool = False) -> Iterator[Connection]:
    """One transaction on an existing database, which a server may be using."""
    if is_shared(location):
        engine = postgresql.engine(
            location, "READ COMMITTED" if write else "REPEATABLE READ", for_server=False
        )
    else:
        requirements.check_sqlite()
        engine = sqlite_engine(
            existing_file(location), COMMAND_WAIT_S, "BEGIN IMMEDIATE" if write else "BEGIN"
        )
    path = engine.url if is_shared(location) else sqlite_path(location)
    try:
        with explained(path), requirements.postgresql_remedies(), engine.begin() as connection:
            if schema_revision(connection) != REVISIONS[-1]:
                raise UnusableDatabase(
                    f"{without_password(str(path))} is not up to date; start the server on it once"
                )
            yield connection
    finally:
        engine.dispose()


def migrate(engine: Engine) -> str | None:
    """Returns the schema that it found, or None for an empty database."""
    with engine.begin() as connection:
        if engine.dialect.name == "postgresql":
            postgresql.exclude_other_migrations(connection)
        found = schema_revision(connection)
        if found != REVISIONS[-1]:
            if found is not None:
                exclude_running_nodes(
                    connection, f"is running on schema {found}, which this version must migrate"
                )
            from alembic import command, config  # slow to import, and seldom needed

            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", "teahouse_server.storage:migrations")
            command.upgrade(settings, "head")
    if engine.dialect.name == "sqlite":  # only now that the file is known to be ours
        with engine.connect() as connection:
            connection.connection.cursor().execute("PRAGMA journal_mode=WAL").close()
    return found


def schema_revision(connection: Connection) -> str | None:
    names = inspect(connection).get_table_names()
    if not names:
        return None
    if not {"alembic_version", "journal"} <= set(names):
        raise UnusableDatabase("the database belongs to some other program; it has not been touched")
    revision: str = connection.execute(text("SELECT version_num FROM alembic_version")).scalar_one()
    if revision not in REVISIONS:
        raise UnusableDatabase(
            f"the database is from a newer Teahouse (schema {revision}); it has not been touched"
        )
    return revision


def exclude_running_nodes(connection: Connection, doing: str) -> None:
    """Until the transaction ends. It waits out a killed node's lease, and refuses if a node is alive."""
    if connection.dialect.name != "postgresql":
        return
    alive = select(nodes.c.id, nodes.c.url, nodes.c.lease_ends).where(
        nodes.c.lease_ends > extract("epoch", func.clock_timestamp())
    )
    at_first, give_up_at = set(connection.execute(alive)), time.monotonic() + LEASE_WAIT_S
    while True:
        with connection.begin_nested() as attempt:
            connection.exec_driver_sql("LOCK TABLE nodes IN EXCLUSIVE MODE")  # so that none joins or renews
            if not (leases := set(connection.execute(alive))):
                return
            attempt.rollback()
        for _, url, _ in leases if time.monotonic() > give_up_at else leases - at_first:
            raise UnusableDatabase(f"the server at {url} {doing}; stop every node, and try again")
        time.sleep(LEASE_POLL_S)
