"""What the first release stored still opens, whole. Never rewrite released.sql: add a migration."""

import sqlite3
from contextlib import closing
from pathlib import Path

from teahouse_protocol.cards import write_ranks
from teahouse_server.storage import database
from tests.world import World

ROLLERS_TOKEN = "h42XL5pFHaEwUxf-7WdAub10JdywPeBL8KTyHgrcPr4"


def test_its_accounts_records_and_games_in_progress_are_all_there(tmp_path):
    with closing(sqlite3.connect(tmp_path / "t.db")) as connection:
        connection.executescript(Path(__file__).with_name("released.sql").read_text(encoding="utf-8"))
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
