"""Pruning, by a clock that may be wrong."""

import logging

import pytest

from teahouse_protocol import pb
from teahouse_server.accounts import expiry
from teahouse_server.app import upkeep_of
from teahouse_server.runtime.days import DAY_S
from teahouse_server.settings.schema import Retention
from teahouse_server.storage import pruning, trusted_time
from tests.support.postgresql import on_both_databases
from tests.support.world import deal, in_play, play_out, refused

KEPT = ("ledger", "transfers", "results", "participations")
YEAR_S = 365 * DAY_S


def start(world, leap_s=0):
    world.epoch += leap_s
    upkeep = upkeep_of(world.context, Retention())
    upkeep.start()
    world.wait(2)
    upkeep.stop()


def run_for(world, seconds, step_s):
    """As the server's own checks of the clock would."""
    with world.engine.begin() as connection:
        for _ in range(seconds // step_s):
            world.epoch += step_s
            trusted_time.check(connection, world.epoch, None)


def prune(world, after_days):
    run_for(world, after_days * DAY_S, DAY_S)
    start(world)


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
    world.sql("UPDATE accounts SET played = true")  # or no leaderboard would list them
    prune(world, 89)
    returning = returning.again()
    prune(world, 2)
    with refused(pb.ERROR_CODE_BAD_TOKEN):
        ada.again()
    listed = {
        entry.account.id for entry in returning.ask(get_leaderboard={"by": "coins"}).leaderboard.entries
    }
    assert listed == {each.id for each in (admin, registered, returning, *seated)}
    assert set(world.sql("SELECT account_id FROM tokens")) == {(each.id,) for each in (returning, *seated)}
    assert seated[0].again().seat == seated[0].seat
    assert world.guest("Ada").id != ada.id


@on_both_databases
@pytest.mark.parametrize(("leap_s", "word"), [(YEAR_S, "later"), (-YEAR_S, "earlier")])
@pytest.mark.parametrize("ran_before", [True, False])
def test_a_wrong_clock_costs_nothing_even_once_it_is_put_right(world, caplog, leap_s, word, ran_before):
    absent, present, players = world.guest(), world.guest(), deal(world)
    play_out(players)
    if ran_before:
        start(world)
    journal = set(world.sql("SELECT table_id, seq FROM journal"))
    start(world, leap_s)
    start(world, 60)
    assert f"The clock is 365 days {word} than when the server last ran" in caplog.text
    present, new = present.again(), world.guest()
    caplog.clear()
    start(world, -leap_s)
    assert "The clock" not in caplog.text
    assert journal <= set(world.sql("SELECT table_id, seq FROM journal"))
    assert all(each.again().id == each.id for each in (absent, present, new, *players))


@on_both_databases
def test_after_a_real_year_off_players_have_a_week_to_come_back(world, caplog):
    caplog.set_level(logging.INFO)
    absent, back = world.guest(), world.guest()
    start(world, YEAR_S)
    run_for(world, 7 * DAY_S - 3600, 3600)
    start(world)
    back.again()
    assert "Pruned" not in caplog.text
    start(world, 3600)
    assert "Pruned abandoned guests: 1" in caplog.text
    assert back.again().id == back.id
    with refused(pb.ERROR_CODE_BAD_TOKEN):
        absent.again()


def test_a_seat_keeps_only_its_players_latest_token_alive(world):
    (old,) = world.seated("doudizhu-3", 1)
    old.ask(register={"name": "Ada", "password": "long enough"})
    world.epoch += 1
    latest = world.connect()
    latest.log_in(password={"name": "Ada", "password": "long enough"})
    world.epoch += YEAR_S
    with refused(pb.ERROR_CODE_BAD_TOKEN):
        old.again()
    assert latest.again().seat == 1


def test_an_exception_stops_neither_the_other_kinds_nor_the_next_round(world, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    world.guest()
    run_for(world, 91 * DAY_S, DAY_S)
    monkeypatch.setattr(trusted_time, "CHECK_EVERY_S", 5)
    with monkeypatch.context() as patch:
        patch.setattr(expiry, "abandoned_guests", lambda *_: 1 / 0)
        upkeep_of(world.context, Retention()).start()
        world.wait(1)
    assert "Pruning abandoned guests failed, and will be tried again" in caplog.text
    assert "Pruned expired tokens: 1" in caplog.text
    world.wait(5)
    assert "Pruned abandoned guests: 1" in caplog.text
    assert world.context.counters.faults == 1
    world.context.counters.faults = 0


@on_both_databases
def test_a_retired_guests_name_leaves_their_games_and_their_posts_stay(world):
    ada, *_ = players = in_play(world)
    play_out(players)
    ada.ask(write_post={"key": "k", "text": "Good game"})
    for player in players:
        player.ask(leave={})
        player.drop()
    prune(world, 91)
    upkeep_of(world.context, Retention()).start()
    world.wait(5)
    ((record,),) = world.sql("SELECT record FROM results")
    assert {each.name for each in pb.GameResult.FromString(record).game.participants} == {"#1", "#2", "#3"}
    assert (world.sql("SELECT text FROM posts"), world.sql("SELECT * FROM erasures")) == (
        [("Good game",)],
        [],
    )
