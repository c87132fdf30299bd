"""SQLite uses a partial index only if a query repeats its condition. Otherwise it reads every row."""

import pytest
from sqlalchemy import event

from teahouse_protocol import pb
from teahouse_server.party import stored
from teahouse_server.records import history, leaderboards
from teahouse_server.storage.paging import Paging
from tests.support.world import EPOCH, deal, play_out

PAGE = Paging(20, "")


def plans(engine, read, arguments):
    steps = []
    with engine.begin() as connection:

        @event.listens_for(connection, "before_cursor_execute")
        def explain(_connection, cursor, statement, values, *_):
            steps.extend(row[-1] for row in cursor.execute(f"EXPLAIN QUERY PLAN {statement}", values))

        read(connection, *arguments)
    return steps


@pytest.mark.parametrize(
    ("read", "arguments", "index"),
    [
        (leaderboards.read, ("points", 1, PAGE, EPOCH), "ix_accounts_standing_played_points_id"),
        (leaderboards.read, ("coins", 1, PAGE, EPOCH), "ix_accounts_standing_played_coins_id"),
        (
            history.list_results,
            (pb.ListResults(game="doudizhu"), 1, PAGE, False),
            "ix_results_audience_game_id",
        ),
        (
            history.list_results,
            (pb.ListResults(room_id="a"), 1, PAGE, False),
            "ix_results_audience_room_id_id",
        ),
        (stored.games, (["a", "b"], 0), "ix_results_audience_room_id_id"),
    ],
)
def test_a_reader_uses_its_index_and_scans_no_table(world, read, arguments, index):
    play_out(deal(world))
    steps = plans(world.engine, read, arguments)
    assert any(index in step for step in steps), steps
    assert [step for step in steps if step.startswith(("SCAN accounts", "SCAN results"))] == []


def test_a_deep_page_of_a_tally_seeks_to_its_place(world):
    steps = plans(world.engine, leaderboards.read, ("doudizhu.wins", 1, Paging(20, "5:5:3:100"), EPOCH))
    assert "(name=? AND total=? AND account_id<?)" in steps[0]
    assert not any("TEMP B-TREE" in step for step in steps), steps
