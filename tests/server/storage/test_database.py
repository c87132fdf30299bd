import os
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from teahouse_server.storage import copying, database
from teahouse_server.storage.engine.errors import UnusableDatabase, without_password
from teahouse_server.storage.schema import metadata
from tests.support.postgresql import on_both_databases
from tests.support.world import World, deal, in_play, play_out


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
    with pytest.raises(UnusableDatabase, match=cause), database.for_server(str(path)):
        pass
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_named(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("Buy mooncakes.\n" * 20)
    with (
        pytest.raises(UnusableDatabase, match=r"notes\.txt: file is not a database"),
        database.for_server(str(path)),
    ):
        pass


def test_a_command_does_not_create_a_database(tmp_path):
    with (
        pytest.raises(UnusableDatabase, match="there is no database at"),
        database.for_command(str(tmp_path / "t.db")),
    ):
        pass
    assert list(tmp_path.iterdir()) == []


@on_both_databases
def test_the_migrations_build_the_same_schema_on_both(engine):
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_sqlite_database_is_copied_into_postgresql_games_and_all(tmp_path, shared_url):
    path = str(tmp_path / "t.db")
    with database.for_server(path) as engine:
        before = World(engine=engine)
        play_out(deal(before, "doudizhu-3-coins"))
        players = in_play(before)
        with pytest.raises(UnusableDatabase, match="another Teahouse server is running"):
            copying.copy_to_postgresql(path, shared_url)
    assert copying.copy_to_postgresql(path, shared_url)["accounts"] == 6
    with pytest.raises(UnusableDatabase, match="has accounts already"):
        copying.copy_to_postgresql(path, shared_url)
    with database.for_server(shared_url) as engine:
        after = World(engine=engine, seed=2)
        for player in players:
            player.world = after
        assert play_out([player.again() for player in players]).game.id == players[0].table.game.id
        assert (after.guest().id, after.audit()) == (7, [])


@pytest.mark.parametrize("form", ["tea:hunter2@{}/absent", "tea@{}/absent?password=hunter2"])
def test_a_database_that_cannot_be_reached_is_named_without_its_password(postgres, form):
    url = "postgresql://" + form.format(f"127.0.0.1:{postgres.port}")
    with (
        pytest.raises(UnusableDatabase, match='database "absent" does not exist') as fault,
        database.for_server(url),
    ):
        pass
    assert "hunter2" not in str(fault.value) + without_password(url)
