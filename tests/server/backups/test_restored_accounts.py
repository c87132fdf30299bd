"""A restore undoes no deletion, and lets back in nobody who was shut out since the backup."""

import sqlite3
import sys
from contextlib import closing

import pytest

from teahouse_protocol import pb
from teahouse_server.app import upkeep_of
from teahouse_server.commands.main import main
from teahouse_server.settings.schema import Retention
from tests.support.on_disk import returns, serving
from tests.support.released import write_released
from tests.support.world import in_play, play_out, refused


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.db"


@pytest.fixture
def run(path, monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["teahouse-server", *map(str, words), "--database", str(path)])
        main()
        return capsys.readouterr().out

    return run


@pytest.fixture
def saved(path, run):
    """A backup with Ada, who has played a game and has since deleted her account."""
    with serving(path) as world:
        ada, *_ = players = in_play(world)
        ada.ask(register={"name": "Ada", "password": "long enough"})
        play_out(players)
        ada.ask(write_post={"key": "k", "text": "Hello"})
        run("backup", saved := path.with_name("saved.db"))
        ada.ask(leave={})
        ada.ask(delete_account={"name": "Ada", "password": "long enough"})
    return saved


def ada_can_log_in(path):
    with serving(path) as world:
        client = world.connect()
        sent = client.post(login={"password": {"name": "Ada", "password": "long enough"}})
        world.wait(1)
        return client.replies[sent].HasField("welcome")


def test_a_deleted_account_stays_deleted_and_its_name_is_erased(path, saved, run):
    said = run("restore", saved)
    assert not ada_can_log_in(path)
    assert "which stay deleted: 1." in said
    with serving(path) as world:
        upkeep_of(world.context, Retention()).start()
        world.wait(5)
        ((record,),) = world.sql("SELECT record FROM results")
        assert (b"Ada" in record, world.sql("SELECT * FROM posts")) == (False, [])


def test_a_deleted_account_comes_back_on_no_leaderboard(path, saved, run):
    run("restore", saved)
    with serving(path) as world:
        upkeep_of(world.context, Retention()).start()
        world.wait(5)
        entries = world.guest().ask(get_leaderboard={"by": "doudizhu.games"}).leaderboard.entries
        assert len(entries) == 2
        totals = world.sql("SELECT DISTINCT account_id FROM period_totals")
        assert {each for (each,) in totals} == {each.account.id for each in entries}


def test_a_mistaken_deletion_can_be_undone(path, saved, run):
    run("restore", saved)
    run("restore", saved, "--exactly")
    assert ada_can_log_in(path)


@pytest.mark.parametrize("loss", ["deleted", "ruined"])
def test_a_later_backup_speaks_for_a_database_that_is_lost(path, saved, run, loss):
    run("backup")
    path.unlink() if loss == "deleted" else path.write_bytes(b"ruined" * 1000)
    assert ("t.db cannot be read" in run("restore", saved)) == (loss == "ruined")
    assert not ada_can_log_in(path)


def test_after_restore_asks_the_database_that_was_replaced(path, saved, run):
    replaced = path.rename(path.with_name("old.db"))
    saved.rename(path)
    run("after-restore", "--replaced", replaced)
    assert not ada_can_log_in(path)


def test_another_databases_account_of_the_same_number_is_not_taken_for_it(path, saved, run):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE accounts SET created_at = created_at + 5")
    run("restore", saved)
    assert ada_can_log_in(path)


def test_an_older_database_gives_no_old_password_to_a_newer_backup(path, run):
    with serving(path) as world:
        ada = world.guest("Ada")
        ada.ask(register={"password": "the first one"})
        run("backup", older := path.with_name("older.db"))
        ada.ask(change_password={"old_password": "the first one", "new_password": "long enough"})
        world.epoch += 60
        world.guest()
        run("backup", newer := path.with_name("newer.db"))
    older.replace(path)
    run("restore", newer)
    assert ada_can_log_in(path)


def test_a_thief_and_a_dismissed_admin_stay_out(path, run):
    with serving(path) as world:
        thief, admin, bystander = world.guest("Ada"), world.admin(), world.guest()
        thief.ask(register={"password": "long enough"})
        run("backup", saved := path.with_name("saved.db"))
    password = run("reset-password", "Ada").split()[-1]
    run("admin", "revoke", admin.welcome.account.name)
    run("restore", saved)
    assert not ada_can_log_in(path)
    with serving(path) as world:
        with refused(pb.ERROR_CODE_BAD_TOKEN):
            returns(world, thief.token)
        assert world.connect().log_in(password={"name": "Ada", "password": password}).account.id == thief.id
        assert [returns(world, each.token).welcome.account.admin for each in (admin, bystander)] == [
            False
        ] * 2


@pytest.mark.parametrize("schema", ["0001", "0002"])
def test_the_copy_made_before_a_migration_brings_nobody_back_either(path, run, schema):
    write_released(path, schema)
    with serving(path) as world:
        query = "SELECT id, name FROM accounts JOIN participations ON id = account_id WHERE NOT admin LIMIT 1"
        ((account_id, name),) = world.sql(query)
        world.admin().administer(delete_account=True, player=name)
    run("restore", *path.parent.glob("t.db.schema-*"))
    with serving(path) as world:
        upkeep_of(world.context, Retention()).start()
        world.wait(5)
        assert world.sql("SELECT name FROM accounts WHERE id = :id", id=account_id) == [(f"#{account_id}",)]
        games = [
            pb.GameResult.FromString(record).game for (record,) in world.sql("SELECT record FROM results")
        ]
        names = {each.name for game in games for each in game.participants if each.account_id == account_id}
        assert names == {f"#{account_id}"}
