"""What the first release stored still opens, whole. Never rewrite released.sql: add a migration."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from alembic import command, config
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from teahouse_protocol.cards import write_ranks
from teahouse_server.storage import database, postgresql
from teahouse_server.storage.schema import metadata
from tests.world import World

ROLLERS_TOKEN = "h42XL5pFHaEwUxf-7WdAub10JdywPeBL8KTyHgrcPr4"


def write_released(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(Path(__file__).with_name("released.sql").read_text(encoding="utf-8"))


def write_first_schema(url):
    engine = postgresql.engine(url, for_server=False)
    with engine.begin() as connection:
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "teahouse_server.storage:migrations")
        command.upgrade(settings, "0001")
    engine.dispose()


def structure(location):
    with database.for_server(str(location)) as engine, engine.connect() as connection:
        assert database.schema_revision(connection) == database.REVISIONS[-1]
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        parts = (
            "columns",
            "pk_constraint",
            "foreign_keys",
            "indexes",
            "unique_constraints",
            "check_constraints",
        )
        found = {part: getattr(inspect(connection), f"get_multi_{part}")() for part in parts}
    return {
        (table, part): re.sub(r" at 0x\w+", "", repr(value))
        for part, tables in found.items()
        for (_, table), value in tables.items()
    }


def test_an_upgraded_sqlite_database_equals_a_new_one(tmp_path):
    write_released(tmp_path / "old.db")
    assert structure(tmp_path / "old.db") == structure(tmp_path / "new.db")


def test_an_upgraded_postgresql_database_equals_a_new_one(postgres, shared_url):
    old = postgres.new_database()
    write_first_schema(old)
    assert structure(old) == structure(shared_url)


def test_its_accounts_records_and_games_in_progress_are_all_there(tmp_path):
    write_released(tmp_path / "t.db")
    with database.for_server(str(tmp_path / "t.db")) as engine:
        world = World(engine=engine, seed=2)
        player, roller = world.connect(), world.connect()
        player.log_in(password={"name": "阿茶", "password": "mooncakes"})
        roller.log_in(token=ROLLERS_TOKEN)
        assert (player.welcome.account.coins, write_ranks(player.ranks)) == (
            1001,
            "55566666777899TTTQQKKKKAA22222SS",
        )
        assert (len(roller.table.view.bobing.history), roller.table.status.rewards) == (9, True)
        assert player.ask(read_board={}).board.posts[0].text == "中秋快乐"
        assert player.ask(list_results={"player": "阿茶"}).result_list.entries[0].result.game.id == "1-1"
        assert world.audit() == []
