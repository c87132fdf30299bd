"""A SQLite database whose files are deleted, moved or replaced under the server."""

import shutil
import sys

import pytest
from sqlalchemy import event

from teahouse_protocol import pb
from teahouse_server.app import GAMES
from teahouse_server.backups.restore import restore
from teahouse_server.storage import database
from tests.support.world import EPOCH, World, in_play, step

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps open files in place")


def put_another_in_its_place(path):
    path.with_name("other").touch()
    path.with_name("other").replace(path)


LOSSES = {
    "database": lambda path: path.unlink(),
    "log": lambda path: path.with_name("t.db-wal").unlink(),
    "index": lambda path: path.with_name("t.db-shm").unlink(),
    "folder": lambda path: shutil.rmtree(path.parent),
    "replaced": put_another_in_its_place,
}


@pytest.mark.parametrize("loss", LOSSES)
def test_nothing_is_announced_and_all_that_was_is_saved(tmp_path, caplog, loss):
    path = tmp_path / "data" / "t.db"
    with database.for_server(str(path)) as engine:
        world = World(engine=engine)
        player = in_play(world)[0]
        move = player.answer(player.hint())
        LOSSES[loss](path)
        sent = player.post(make_move=move)
        world.wait(500)
        assert sent not in player.replies and not player.table.HasField("last_result")
        world.crash()
    (copy,) = tmp_path.rglob("*.rescued-*")
    assert f"teahouse-server restore {copy} --database {path}" in caplog.text
    assert f"Cannot write to the database (deleted, moved or replaced: {path}" in caplog.text
    restore(str(path), copy, GAMES, EPOCH)
    with database.for_server(str(copy)) as engine:
        player.world = World(engine=engine)
        assert player.again().table.view == player.table.view
    with database.for_server(str(path)) as engine:
        player.world = World(engine=engine)
        assert [result.ending for result in player.again().welcome.missed] == [pb.ENDING_VOID]
        assert player.world.audit() == []


@pytest.mark.parametrize("during_the_commit", [False, True])
def test_play_goes_on_when_the_folder_is_moved_back(tmp_path, during_the_commit):
    here, there = tmp_path / "here", tmp_path / "there"
    with database.for_server(str(here / "t.db")) as engine:
        world = World(engine=engine)
        players = in_play(world)
        move = players[0].answer(players[0].hint())
        if during_the_commit:
            event.listen(engine, "commit", lambda _: here.rename(there), once=True)
        else:
            here.rename(there)
        sent = players[0].post(make_move=move)
        world.wait(500)
        assert sent not in players[0].replies
        there.rename(here)
        world.wait(1)
        assert players[0].replies[sent].HasField("move_accepted")
        assert step(players).HasField("move_accepted")
        assert (list(tmp_path.rglob("*.rescued-*")), world.context.counters.faults) == ([], 0)


def test_an_idle_server_saves_the_database_too(tmp_path):
    with database.for_server(str(tmp_path / "t.db")) as engine:
        world = World(engine=engine)
        (tmp_path / "t.db").unlink()
        world.context.store.check_files()
        world.wait()
        assert world.context.node.storage_failing and (tmp_path / "t.db.rescued-1").exists()
