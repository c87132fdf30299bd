"""No seed or id that may have been seen since a backup is used after restoring it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from teahouse_protocol import pb
from teahouse_server.app import GAMES
from teahouse_server.backups import restore, restored_tables
from teahouse_server.storage import backup, database
from teahouse_server.storage.engine.errors import UnusableDatabase
from tests.support.nodes import Node
from tests.support.on_disk import returns, serving
from tests.support.released import ROLLERS_TOKEN, write_released
from tests.support.world import EPOCH, begun, deal, in_play, play_out


def assert_told_of_void(client, game_id):
    (result,) = client.welcome.missed
    assert (result.game.id, result.ending, client.table) == (game_id, pb.ENDING_VOID, None)
    assert not any(share.escaped or share.points or share.coins for share in result.shares)
    assert not client.welcome.escaped_from


def rows(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.db"


@pytest.fixture
def saved(path):
    """A backup with two deals in progress, which are in the database too."""
    with serving(path) as world:
        deal(world), deal(world)
        backup.back_up(str(path), path.with_name("saved.db"))
    return path.with_name("saved.db")


@pytest.mark.parametrize("by_hand", [False, True])
def test_games_are_void_and_no_seed_or_table_id_comes_back(path, by_hand):
    saved = path.with_name("saved.db")
    with serving(path) as world:
        playing, idle, rolling = in_play(world), world.seated("doudizhu-3", 3), begun(world)
        told = {each.token: each.table.game.id for each in (*playing, *rolling)}
        world.sql("UPDATE accounts SET escaped_from = :game WHERE id = :id", game="3-1", id=rolling[0].id)
        backup.back_up(str(path), saved)
        for player in idle:
            player.ask(ready={})
        seen = [play_out(players).game for players in (playing, idle, deal(world))]
    before = saved.read_bytes()
    if by_hand:
        shutil.copy(saved, path)
        assert restore.after_restore(str(path), GAMES, EPOCH)[:2] == (3, 2)
    else:
        restore.restore(str(path), saved, GAMES, EPOCH)
    assert saved.read_bytes() == before
    with serving(path) as world:
        for token, game_id in told.items():
            assert_told_of_void(returns(world, token), game_id)
        players = [returns(world, each.token) for each in idle]
        assert [(each.table, len(each.welcome.missed)) for each in players] == [(None, 0)] * 3
        for player in players:
            player.ask(sit={"room_id": "doudizhu-3"})
        assert players[0].table.table_id > restored_tables.SKIPPED_TABLE_IDS
        assert players[0].table.status.seed_hash not in [game.seed_hash for game in seen]


def test_restoring_one_backup_again_gives_later_ids_even_if_the_database_is_lost(path, saved):
    def restored(now):
        restore.restore(str(path), saved, GAMES, now)
        return rows(path, "SELECT value FROM counters WHERE name = 'table_id'")[0][0]

    first = restored(EPOCH)
    assert restored(EPOCH) == first + restored_tables.SKIPPED_TABLE_IDS
    path.unlink()
    assert restored(EPOCH + 3600) == first + 3600
    with pytest.raises(UnusableDatabase, match="check this machine's clock"):
        restored(EPOCH + 2**31)


def test_a_backup_by_the_release_is_voided_and_keeps_its_schema(path):
    saved = path.with_name("saved.db")
    write_released(saved)
    restore.restore(str(path), saved, GAMES, EPOCH)
    assert rows(path, "SELECT * FROM alembic_version") == [("0001",)]
    with serving(path) as world:
        assert returns(world, ROLLERS_TOKEN).welcome.missed[-1].ending == pb.ENDING_VOID
        assert world.context.tables.runners == {}


@pytest.mark.parametrize("damage", ["headers SET state = x'00'", "journal SET entry = x'00' WHERE seq = 7"])
def test_tables_that_cannot_be_read_are_closed_too(path, saved, damage):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(f"UPDATE {damage}")
    assert restore.after_restore(str(path), GAMES, EPOCH).tables == 2
    with serving(path) as world:
        assert (world.context.tables.runners, world.sql("SELECT * FROM seats")) == ({}, [])


@pytest.mark.parametrize("step", ["second table", "last rename", "by hand"])
def test_stopping_half_way_leaves_the_database_as_it_was(path, saved, monkeypatch, step):
    close, rename, before = restored_tables._close, Path.replace, rows(path, "SELECT * FROM journal")

    def close_one(connection, stored, *rest):
        if stored.id == 2 and step != "last rename":
            raise KeyboardInterrupt
        return close(connection, stored, *rest)

    def rename_others(source, target):
        if target == path:
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(restored_tables, "_close", close_one)
    monkeypatch.setattr(Path, "replace", rename_others)
    with pytest.raises(KeyboardInterrupt):
        if step == "by hand":
            restore.after_restore(str(path), GAMES, EPOCH)
        else:
            restore.restore(str(path), saved, GAMES, EPOCH)
    assert (rows(path, "SELECT * FROM journal"), rows(path, "SELECT * FROM results")) == (before, [])
    monkeypatch.undo()
    restore.restore(str(path), saved, GAMES, EPOCH)
    assert rows(path, "SELECT game_id FROM results ORDER BY 1") == [("1-1",), ("2-1",)]


def test_on_postgresql_it_waits_for_every_node_to_stop(shared_url, monkeypatch):
    monkeypatch.setattr(database, "LEASE_WAIT_S", 1)
    with database.for_server(shared_url) as engine:
        old = Node("a", shared_url, engine, None)
        player = in_play(old)[0]
        old.crash()
        old.sql("UPDATE nodes SET lease_ends = lease_ends + 600")
        with pytest.raises(UnusableDatabase, match="the server at ws://a/ws is using the database"):
            restore.after_restore(shared_url, GAMES, EPOCH)
        old.sql("UPDATE nodes SET lease_ends = 0")
        assert restore.after_restore(shared_url, GAMES, EPOCH)[:2] == (1, 1)
        assert restore.after_restore(shared_url, GAMES, EPOCH)[:2] == (0, 0)
        new = Node("b", shared_url, engine, None)
        assert_told_of_void(returns(new, player.token), player.table.game.id)
        assert deal(new)[0].table.table_id > restored_tables.SKIPPED_TABLE_IDS
        assert new.audit() == []
