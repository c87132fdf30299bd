"""A statement that fails by itself costs its request or its table. Only an outage pauses play."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from teahouse_protocol import pb
from teahouse_server.storage import database, recent_entries
from teahouse_server.storage.engine.group_commit import RETRY_S
from teahouse_server.storage.engine.writer import UNCLEAR_TRIES
from tests.support.postgresql import on_both_databases
from tests.support.real.processes import server_command
from tests.support.world import World, in_play, play_out, step

on_postgresql = pytest.mark.parametrize("engine", ["postgresql"], indirect=True)


def post_move(players):
    return players[0].post(make_move=players[0].answer(players[0].hint()))


def assert_reading_the_board_fails_alone(world, caplog):
    players, readers = in_play(world), [world.guest(), world.guest()]
    moved = post_move(players)
    sent = [reader.post(read_board={}) for reader in readers]
    world.wait()
    codes = [reader.replies[each].error.code for reader, each in zip(readers, sent, strict=True)]
    assert codes == [pb.ERROR_CODE_INTERNAL] * 2
    assert players[0].replies[moved].HasField("move_accepted")
    assert (world.context.counters.faults, caplog.messages) == (2, ["A request failed"] * 2)


def test_a_damaged_page_fails_only_its_readers_and_audit_finds_it(tmp_path, caplog):
    path = tmp_path / "t.db"
    with database.for_server(str(path)):
        pass
    with closing(sqlite3.connect(path)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'posts'").fetchone()
        (size,) = connection.execute("PRAGMA page_size").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    with database.for_server(str(path)) as engine:
        caplog.clear()
        assert_reading_the_board_fails_alone(World(engine=engine), caplog)
    audit = server_command("audit", "--database", path)
    assert audit.returncode == 1
    assert audit.stderr.startswith("the database is damaged, so restore a backup: table posts: ")


@on_both_databases
def test_a_missing_table_fails_only_its_readers_and_audit_finds_it(engine, caplog):
    world = World(engine=engine)
    world.sql("DROP TABLE posts")
    caplog.clear()
    assert_reading_the_board_fails_alone(world, caplog)
    (finding,) = world.audit()
    assert finding.startswith("the database is damaged, so restore a backup: table posts: ")


@on_both_databases
def test_a_write_that_nobody_awaits_is_tried_once_logged_and_counted(engine, caplog):
    world = World(engine=engine)
    caplog.clear()
    world.context.store.run_until_stored(
        lambda connection: connection.exec_driver_sql("DELETE FROM nothing_")
    )
    world.wait(2)
    assert (world.context.counters.faults, caplog.messages) == (1, ["The database rejects a write"])


def poison(world, table_id, sqlstate):
    when = f"new.table_id = {table_id} AND new.account_id > 0"
    if world.engine.dialect.name == "sqlite":
        action = f"WHEN {when} BEGIN SELECT abs(-9223372036854775807 - 1); END"
    else:
        world.sql(
            "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql"
            f" AS $$ BEGIN RAISE SQLSTATE '{sqlstate}'; END $$"
        )
        action = f"FOR EACH ROW WHEN ({when}) EXECUTE FUNCTION fail()"
    world.sql(f"CREATE TRIGGER poison BEFORE INSERT ON {first_home(world)} {action}")


def first_home(world):
    """Of a move's entry."""
    return "recent_entries" if world.engine.dialect.name == "sqlite" else "journal"


@pytest.mark.parametrize(
    ("engine", "sqlstate", "wait_s"),
    [("sqlite", "", 0.1), ("postgresql", "54000", 0.1), ("postgresql", "57014", UNCLEAR_TRIES * RETRY_S)],
    indirect=["engine"],
)
def test_a_tables_bad_statement_closes_that_table_alone(engine, sqlstate, wait_s):
    world = World(engine=engine)
    doomed, fine = in_play(world), in_play(world)
    poison(world, doomed[0].table.table_id, sqlstate)
    post_move(doomed)
    world.wait(wait_s)
    assert step(fine).HasField("move_accepted")
    assert [result.ending for result in doomed[0].again().welcome.missed] == [pb.ENDING_VOID]
    assert world.context.counters.faults == 1


@on_postgresql
def test_a_full_disk_is_an_outage_however_few_statements_meet_it(world):
    players = in_play(world)
    poison(world, players[0].table.table_id, "53100")
    sent = post_move(players)
    world.wait(2 * UNCLEAR_TRIES * RETRY_S)
    assert world.context.node.storage_failing
    world.sql("DROP TRIGGER poison ON journal")
    world.wait(1)
    assert players[0].replies[sent].HasField("move_accepted")


def test_a_journal_that_no_table_can_be_filed_in_is_an_outage():
    world = World()
    leaver, *others = in_play(world)
    quote = leaver.ask(leave=pb.Leave()).quote
    with world.engine.begin() as connection:
        connection.exec_driver_sql("ALTER TABLE journal RENAME TO elsewhere")
    sent = leaver.post(leave=pb.Leave(accept=quote))
    world.wait(10)
    assert world.context.node.storage_failing and sent not in leaver.replies
    with world.engine.begin() as connection:
        connection.exec_driver_sql("ALTER TABLE elsewhere RENAME TO journal")
    world.wait(1)
    assert others[0].table.last_result.ending == pb.ENDING_ESCAPE


@on_both_databases
def test_a_journal_that_no_table_can_write_is_an_outage(world):
    players = in_play(world)
    world.sql(f"ALTER TABLE {first_home(world)} RENAME TO elsewhere")
    sent = post_move(players)
    world.wait(10)
    assert world.context.node.storage_failing and sent not in players[0].replies
    world.sql(f"ALTER TABLE elsewhere RENAME TO {first_home(world)}")
    world.wait(1)
    assert players[0].replies[sent].HasField("move_accepted")


def test_a_failed_table_whose_journal_cannot_be_read_gives_its_seats_up():
    world = World()
    doomed = in_play(world)
    step(doomed)
    cannot_be_filed(world, doomed)
    world.context.tables.runners[doomed[0].table.table_id].rejected()
    world.wait(1)
    assert doomed[0].again().ask(sit={"room_id": "doudizhu-3"}).HasField("done")


def cannot_be_filed(world, players):
    action = (
        f"WHEN new.table_id = {players[0].table.table_id} BEGIN SELECT abs(-9223372036854775807 - 1); END"
    )
    with world.engine.begin() as connection:
        connection.exec_driver_sql(f"CREATE TRIGGER poison BEFORE INSERT ON journal {action}")


@pytest.mark.parametrize("damaged", ["journal", "recent_entries"])
def test_a_damaged_page_does_not_stop_the_trimming(tmp_path, monkeypatch, damaged):
    monkeypatch.setattr(recent_entries, "MOST_ROWS", 300)
    monkeypatch.setattr(recent_entries, "TRIM_EVERY", 20)
    with database.for_server(str(path := tmp_path / "t.db")) as engine:
        world = World(engine=engine)
        idle = in_play(world)
        step(idle)

        def play_until(entries):
            while (last := world.sql("SELECT max(id) FROM recent_entries")[0][0]) < entries:
                play_out(in_play(world))
            return last

        play_until(150)
        if damaged == "journal":
            cannot_be_filed(world, idle)
        else:
            ruin_second_leaf(path, "recent_entries")
        last = play_until(800)
        assert world.sql("SELECT min(id) FROM recent_entries WHERE id > 200")[0][0] > last - 400
        world.crash()


def ruin_second_leaf(path, table):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (root,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table]).fetchone()
        (size,) = connection.execute("PRAGMA page_size").fetchone()
        # Closing a file would drop this process's locks on it, so another process writes.
        script = """if True:
            import sys
            root, size = map(int, sys.argv[2:])
            with open(sys.argv[1], "r+b") as file:
                file.seek((root - 1) * size)
                page = file.read(size)
                cell = int.from_bytes(page[14:16])
                file.seek((int.from_bytes(page[cell : cell + 4]) - 1) * size)
                file.write(bytes([255]) * size)"""
        subprocess.run([sys.executable, "-c", script, path, str(root), str(size)], check=True)
        connection.execute(
            "UPDATE counters SET value = value + 1"
        )  # so that the server reads its pages again
