import os
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from teahouse_server.storage import database
from teahouse_server.storage.database import DatabaseFault
from teahouse_server.storage.schema import metadata


def test_the_migrations_build_the_schema_and_commits_are_durable(tmp_path):
    with database.for_server(str(tmp_path / "new" / "t.db")) as engine, engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, metadata) == []
        assert context.get_current_revision() == database.REVISIONS[-1]
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2
        if os.name == "posix":
            assert {path.stat().st_mode & 0o077 for path in (tmp_path / "new").iterdir()} == {0}


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("CREATE TABLE recipes (name)", "some other program"),
        (
            "CREATE TABLE journal (x); CREATE TABLE alembic_version AS SELECT '9999' AS version_num",
            "from a newer Teahouse",
        ),
    ],
)
def test_a_database_that_is_not_ours_to_open_is_left_untouched(tmp_path, script, cause):
    path = tmp_path / "t.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    before = path.read_bytes()
    with pytest.raises(DatabaseFault, match=cause), database.for_server(str(path)):
        pass
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_named(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("Buy mooncakes.\n" * 20)
    with (
        pytest.raises(DatabaseFault, match=r"notes\.txt: file is not a database"),
        database.for_server(str(path)),
    ):
        pass


def test_a_command_does_not_create_a_database(tmp_path):
    with (
        pytest.raises(DatabaseFault, match="there is no database at"),
        database.for_command(str(tmp_path / "t.db")),
    ):
        pass
    assert list(tmp_path.iterdir()) == []
