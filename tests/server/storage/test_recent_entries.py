"""On SQLite an entry is appended in one place and filed in another, and nothing shows the difference."""

import pytest
from sqlalchemy import text

from teahouse_protocol import pb
from teahouse_server.app import upkeep_of
from teahouse_server.settings.schema import Retention
from teahouse_server.storage import copying, database, recent_entries
from tests.support.world import World, in_play, on_turn, play_out, step


def numbers(world, table, players):
    """Of one table's entries. `World.sql` would file them first."""
    with world.engine.begin() as connection:
        query = text(f"SELECT seq FROM {table} WHERE table_id = {players[0].table.table_id} ORDER BY seq")
        return connection.scalars(query).all()


def all_of(players):
    return list(range(1, players[0].table.seq + 1))


def test_moves_are_filed_when_their_game_ends():
    world = World()
    players = in_play(world)
    step(players)
    assert players[0].table.seq in numbers(world, "recent_entries", players)
    assert players[0].table.seq not in numbers(world, "journal", players)
    play_out(players)
    assert numbers(world, "journal", players) == all_of(players)


def test_a_name_is_only_ever_in_the_journal():
    world = World()
    in_play(world)
    assert world.sql("SELECT count(*) > 0 FROM recent_entries") == [(1,)]
    assert world.sql("SELECT count(*) FROM recent_entries WHERE CAST(entry AS TEXT) LIKE '%Guest%'") == [(0,)]


def test_a_game_that_stands_still_does_not_keep_the_table_from_being_trimmed(monkeypatch):
    monkeypatch.setattr(recent_entries, "MOST_ROWS", 20)
    monkeypatch.setattr(recent_entries, "TRIM_EVERY", 5)
    world = World()
    idle, busy = in_play(world), in_play(world)
    step(idle)
    before = idle[0].table.view
    while any(player.deciding for player in busy):
        step(busy)
        assert world.sql("SELECT count(*) <= 25 FROM recent_entries") == [(1,)]
    assert numbers(world, "recent_entries", idle) == []
    assert numbers(world, "journal", idle) == all_of(idle)
    world.restart()
    assert idle[0].again().table.view == before


def test_entries_from_before_a_failed_commit_are_still_filed():
    world = World()
    players = in_play(world)
    mover = on_turn(players)
    move = mover.answer(mover.hint())
    world.broken = True
    mover.post(make_move=move)
    world.wait(1)
    world.broken = False
    world.wait(1)
    play_out(players)
    assert numbers(world, "journal", players) == all_of(players)


def test_a_repeated_move_is_found_before_it_is_filed():
    world = World()
    players = in_play(world)
    move = players[0].answer(players[0].hint())
    first = players[0].ask(make_move=move).move_accepted
    step(players)
    assert players[0].ask(make_move=move).move_accepted == first


@pytest.mark.parametrize("restarted", [False, True])
def test_what_is_pruned_leaves_no_copy_and_does_not_come_back(restarted, monkeypatch):
    monkeypatch.setattr(recent_entries, "TRIM_EVERY", 15)
    world = World()
    (idle,) = world.seated("doudizhu-3", 1)
    idle.ask(ready=pb.Ready())
    players = in_play(world)
    play_out(players)
    for player in players:
        player.ask(leave=pb.Leave())
    if restarted:
        world.restart()
    world.epoch += 1
    upkeep = upkeep_of(world.context, Retention(journal_days=0))
    upkeep.start()
    world.wait(2)
    upkeep.stop()
    world.restart()
    assert idle.again().table.seats[0].ready
    assert numbers(world, "recent_entries", players) == numbers(world, "journal", players) == []


def test_a_copy_to_postgresql_has_the_entries_that_were_not_yet_filed(tmp_path, shared_url):
    with database.for_server(str(tmp_path / "t.db")) as engine:
        world = World(engine=engine)
        players = in_play(world)
        step(players)
        world.crash()
    copied = copying.copy_to_postgresql(str(tmp_path / "t.db"), shared_url)
    assert copied["journal"] == players[0].table.seq
    with database.for_command(shared_url) as connection:
        assert connection.scalars(text("SELECT seq FROM journal ORDER BY seq")).all() == all_of(players)
