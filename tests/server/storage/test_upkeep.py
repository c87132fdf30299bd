"""Pruning, backups and upgrades."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from teahouse_server.app import GAMES
from teahouse_server.backups import restore
from teahouse_server.storage import backup, database
from teahouse_server.storage.engine.errors import UnusableDatabase
from tests.support.released import write_released
from tests.support.world import EPOCH


def test_a_migration_backs_up_first_and_keeps_one_copy_however_often_it_is_tried(tmp_path, monkeypatch):
    path = tmp_path / "t.db"
    write_released(path)

    def failing_migration(engine):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(database, "migrate", failing_migration)
    for _ in range(2):
        with pytest.raises(UnusableDatabase, match="No space left"), database.for_server(str(path)):
            pass
    (copy,) = tmp_path.glob("t.db.schema-*")
    with closing(sqlite3.connect(copy)) as kept:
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
    assert restore.restore(str(path), good, GAMES, EPOCH).kept.read_bytes() == b"ruined"
    with database.for_server(str(path)):
        pass
