"""What each release stored still opens, whole."""

import re
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, insert, inspect, text

from teahouse_protocol import pb
from teahouse_protocol.cards import ranks_of, write_ranks
from teahouse_server.storage import database
from teahouse_server.storage.engine import postgresql
from teahouse_server.storage.schema import metadata
from tests.support.dump import erase, places
from tests.support.released import ROLLERS_TOKEN, SCHEMAS, write_released, write_schema
from tests.support.world import World, play_out, refused

ADMINS_TOKEN = "9bFlIkpYt5HfavHYMD5hzcS7hsPRxCcQPDRMQYnrLx4"
BANNED_TOKEN = "e9XUfkRvzsKj2BFzYRDleBvMzqaWdi5hFsbpyS2ZvzU"
GUESTS_TOKEN = "j30WIZkZyIRpgAPHLCa1j5CumjRbRxRtV80g87oYXg4"
CLASSIC_TOKENS = (
    "_9rusafdP4R6lGpzwFsjOewCHoZXhASmJPnbBz0JGGU",
    "V2rGrAykapNDrKrNVCo9Uvc36qiOzIWhzfQhbYmKDA8",
)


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


@pytest.mark.parametrize("schema", SCHEMAS)
def test_an_upgraded_sqlite_database_equals_a_new_one(tmp_path, schema):
    write_released(tmp_path / "old.db", schema)
    assert structure(tmp_path / "old.db") == structure(tmp_path / "new.db")


@pytest.mark.parametrize("schema", SCHEMAS)
def test_an_upgraded_postgresql_database_equals_a_new_one(postgres, shared_url, schema):
    old = postgres.new_database()
    write_schema(old, schema)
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


def copy_to_postgresql(path, url):
    engine, tables = postgresql.engine(url, for_server=False), MetaData()
    with engine.begin() as connection, closing(sqlite3.connect(path)) as source:
        source.row_factory = sqlite3.Row
        columns = ", ".join(each["name"] for each in source.execute("PRAGMA table_info(journal)"))
        source.execute(f"INSERT OR IGNORE INTO journal SELECT {columns} FROM recent_entries")
        tables.reflect(connection)
        connection.execute(text("SET LOCAL session_replication_role = replica"))  # rows come in any order
        for name, table in tables.tables.items():
            connection.execute(table.delete())
            if name != "recent_entries" and (rows := source.execute(f"SELECT * FROM {name}").fetchall()):
                connection.execute(insert(table), [dict(row) for row in rows])
                if "id" in table.c:
                    restart = f"SELECT setval(pg_get_serial_sequence('{name}', 'id'), max(id)) FROM {name}"
                    connection.execute(text(restart))
    engine.dispose()


@pytest.fixture(params=["sqlite", "postgresql"])
def second(request, tmp_path):
    """A server on what the release with schema 0002 wrote, and that release's log of acts."""
    write_released(location := tmp_path / "t.db", "0002")
    with closing(sqlite3.connect(location)) as released:
        log = released.execute("SELECT act, player_id FROM admin_acts ORDER BY id").fetchall()
    if request.param == "postgresql":
        write_schema(url := request.getfixturevalue("postgres").new_database(), "0002")
        copy_to_postgresql(location, url)
        location = url
    with database.for_server(str(location)) as engine:
        world = World(engine=engine, seed=2)
        yield world, log
        assert (world.audit(), world.context.counters.faults) == ([], 0)
        world.context.store.close()


def returns(world, **login):
    client = world.connect()
    client.log_in(**login)
    return client


def test_the_second_schemas_classic_deal_and_party_go_on(second):
    world, _ = second
    player = returns(world, password={"name": "阿茶", "password": "mooncakes"})
    players = [player, *(returns(world, token=token) for token in CLASSIC_TOKENS)]
    view = player.table.view.classic
    assert (player.welcome.account.points, player.welcome.account.coins) == (30, 999)
    assert write_ranks(ranks_of(view.hands[player.seat - 1].cards)) == "445678999TTTQQQ2"
    assert (play_out(players).game.id, player.table.last_result.ending) == ("7-1", pb.ENDING_PLAYED)

    guest, organiser = (returns(world, token=token) for token in (GUESTS_TOKEN, ADMINS_TOKEN))
    assert (guest.table.game.id, guest.table.room.party) == ("5-2", True)
    party = organiser.ask(get_party={"detail": pb.GetParty.DETAIL_PRIZE_LIST}).party
    assert [each.handed_out for each in party.winnings] == [True] + [False] * 5
    organiser.administer(party={"finish": 3})
    world.wait(600)
    assert (guest.table.last_result.game.id, guest.table.last_result.ending) == ("5-2", pb.ENDING_PLAYED)


def test_its_ban_report_and_reversal_stand(second):
    world, _ = second
    with refused(pb.ERROR_CODE_BANNED) as banned:
        returns(world, token=BANNED_TOKEN)
    assert banned.value.reason == "fed by two guests"
    admin = returns(world, token=ADMINS_TOKEN)
    [report] = admin.ask(list_reports={}).report_list.reports
    assert (report.text, [line.text for line in report.chat]) == ("rude", ["you are slow"])
    again = admin.ask(administer={"key": "reversal", "player": "Lin 3D", "reverse_since": 1})
    assert (again.reversal.games, len(world.logged_acts())) == (2, 62)


def test_its_log_is_typed_and_reads_as_it_did(second):
    world, released = second
    assert world.logged_acts() == released
    assert not [act for (act,) in world.sql("SELECT act FROM admin_acts") if "Verbatim" in act]
    assert all(re.search("[一-鿿]", words) for words, _ in world.logged_acts("zh"))


def test_an_erasure_that_it_began_is_finished(second):
    world, _ = second
    assert ("muted Gone for 1 minute", 5) in world.logged_acts()
    erase(world)
    assert ("muted #5 for 1 minute", 5) in world.logged_acts()
    assert world.sql("SELECT * FROM erasures") == []


def test_acts_that_the_first_schema_logged_by_name_alone_are_erased_with_that_account(tmp_path):
    write_released(path := tmp_path / "t.db")
    logged = [
        'player: "阿茶" kick: true',
        "grant admin: 阿茶",
        "put_out: 1 # bobing-1, game 1-1, 阿茶",
        "odd",
    ]
    with closing(sqlite3.connect(path)) as released, released:
        released.executemany("INSERT INTO admin_acts (act, done_at) VALUES (?, 1800000000)", zip(logged))
    with database.for_server(str(path)) as engine:
        world = World(engine=engine, seed=2)
        ((account_id,),) = world.sql("SELECT id FROM accounts WHERE name = '阿茶'")
        world.admin().administer(player="阿茶", delete_account=True)
        erase(world)
        assert places(world, "阿茶") == set()
        assert [words for words, _ in world.logged_acts()[-5:-1]] == [
            f"kicked #{account_id}",
            f"grant admin: #{account_id}",
            f"put out #{account_id} at table 1 (bobing-1, game 1-1): seat 1",
            "odd",
        ]
        world.context.store.close()
