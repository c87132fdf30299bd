"""Pruning, backups and upgrades."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from teahouse_protocol import pb
from teahouse_server.app import GAMES
from teahouse_server.maintenance import DAY_S, Maintenance
from teahouse_server.settings.schema import Retention
from teahouse_server.storage import backup, database, pruning, restore
from teahouse_server.storage.errors import UnusableDatabase
from tests.postgresql import on_both_databases
from tests.storage.test_released import write_released
from tests.world import EPOCH, deal, in_play, play_out, refused

KEPT = ("ledger", "transfers", "results", "participations")


def prune(world, after_days):
    world.epoch += after_days * DAY_S
    maintenance = Maintenance(world.context, world.clock, Retention())
    maintenance.start()
    world.wait(2)
    maintenance.stop()


@on_both_databases
def test_old_journals_go_but_never_what_an_open_table_needs(world, monkeypatch):
    monkeypatch.setattr(pruning, "BATCH", 1)
    gone, staying = deal(world), deal(world)
    for players in (gone, staying):
        play_out(players)
    for player in gone:
        player.ask(leave={})
    for player in staying:
        player.ask(ready={})
    kept, journal = (
        [world.sql(f"SELECT * FROM {name}") for name in KEPT],
        world.sql("SELECT * FROM journal ORDER BY 1, 2"),
    )
    prune(world, 29)
    assert world.sql("SELECT * FROM journal ORDER BY 1, 2") == journal
    prune(world, 2)
    table = staying[0].table
    assert world.sql("SELECT table_id, count(*) FROM journal GROUP BY 1") == [(table.table_id, 4)]
    assert world.sql("SELECT count(*) FROM headers") == world.sql("SELECT count(*) FROM tables") == [(1,)]
    assert [world.sql(f"SELECT * FROM {name}") for name in KEPT] == kept
    world.restart()
    assert staying[0].again().table.view == table.view


@on_both_databases
def test_abandoned_guests_are_retired_and_their_names_freed(world):
    ada, admin, registered, returning = world.guest("Ada"), world.admin(), world.guest(), world.guest()
    seated = in_play(world)
    registered.ask(register={"password": "long enough"})
    prune(world, 89)
    returning = returning.again()
    prune(world, 2)
    with refused(pb.ERROR_CODE_BAD_TOKEN):
        ada.again()
    listed = {
        entry.account.id for entry in returning.ask(get_leaderboard={"by": "coins"}).leaderboard.entries
    }
    assert listed == {each.id for each in (admin, registered, returning, *seated)}
    assert world.sql("SELECT account_id FROM tokens") == [(returning.id,)]
    assert world.guest("Ada").id != ada.id


def test_a_migration_backs_up_first(tmp_path, monkeypatch):
    path = tmp_path / "t.db"
    write_released(path)

    def failing_migration(engine):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(database, "migrate", failing_migration)
    with pytest.raises(UnusableDatabase, match="No space left"), database.for_server(str(path)):
        pass
    with closing(sqlite3.connect(tmp_path / "t.db.schema-0001-1")) as kept:
        assert kept.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]


def test_a_damaged_backup_is_not_restored_and_a_damaged_database_can_be_replaced(tmp_path):
    path, good, bad = (tmp_path / name for name in ("t.db", "good.db", "bad.db"))
    with database.for_server(str(path)):
        backup.back_up(str(path), good)
    with pytest.raises(UnusableDatabase, match="exists already"):
        backup.back_up(str(path), good)
    shutil.copy(good, bad)
    with bad.open("r+b") as file:
        file.seek(5 * 4096)
        file.write(b"\xff" * 4096)
    before = path.read_bytes()
    with pytest.raises(UnusableDatabase, match=r"malformed|damaged"):
        restore.restore(str(path), bad, GAMES, EPOCH)
    assert path.read_bytes() == before
    path.write_bytes(b"ruined")
    assert restore.restore(str(path), good, GAMES, EPOCH).read_bytes() == b"ruined"
    with database.for_server(str(path)):
        pass
