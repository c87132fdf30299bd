"""A node of the release goes on running while one of today's migrates their database and joins it."""

from tests.e2e.raw import Raw, dealt, on_turn
from tests.release.test_upgrade import wait_until
from tests.release.versions import RELEASE, TODAY, MeteredServer, run


def test_a_released_node_keeps_working_beside_a_new_one(tmp_path, postgres):
    url = postgres.new_database()
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
    with MeteredServer(RELEASE, tmp_path / "old", database=url) as old:
        players = dealt(old)
        with MeteredServer(TODAY, tmp_path / "new", database=url) as new:
            assert "Migrated the database" in new.log.read_text()
            mover = on_turn(players)
            mover.ask(make_move=mover.next_move())
            assert (Raw(old).welcome.account.id, Raw(new).welcome.account.id) == (4, 5)
            assert old.metric("faults_total") == 0
            assert old.stop() == 0
            wait_until(lambda: new.metric("games_in_progress") == 1, "the new node to adopt the game")
            for server in (old, new):
                assert "ERROR" not in server.log.read_text()
    run(*TODAY.server, "audit", "--database", url)
