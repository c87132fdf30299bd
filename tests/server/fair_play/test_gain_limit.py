"""The limit on a day's gains from one source."""

import pytest
from msgspec.structs import replace

from teahouse_protocol import pb
from teahouse_server.app import GAMES
from teahouse_server.fair_play import escapes, gains
from teahouse_server.moderation import daily_figures
from teahouse_server.settings.schema import FairPlay, Mode
from teahouse_server.table.room import Room, Stakes
from tests.support.fair_play import (
    CAFE,
    HOME,
    PHONE,
    escape_from,
    gather,
    get_ready,
    guest_at,
    is_for_nothing,
    moved,
    next_day,
    part,
    world_with,
)
from tests.support.postgresql import on_both_databases
from tests.support.world import UNHURRIED, World, begun, on_turn, play_out, step

HIGH = Room("high", "doudizhu", 3, stake=70, stakes=Stakes.COINS)


def fed(engine=None):
    """A world, and three at one address, of whom the first two have gained the limit from the third."""
    world = world_with(engine, daily_gain=1)
    players = [guest_at(world, HOME) for _ in range(3)]
    escape_from(players)
    return world, players


def strangers(world):
    return [guest_at(world, f"198.51.100.{len(world.clients)}") for _ in range(2)]


def lose_on_purpose(gainer, players):
    """Everyone declines to be landlord if they may, and the others pass whenever they may."""
    while players[0].table.HasField("game"):
        player = on_turn(players)
        moves = player.ask(get_hints=pb.GetHints()).hints.moves
        passes = player is not gainer and moves[-1].doudizhu.HasField("pass_turn")
        player.move(moves[-1] if passes else moves[0])


@pytest.mark.parametrize("gainers_address", [HOME, PHONE])
def test_one_address_feeds_an_account_no_more_than_the_limit_and_one_deal(gainers_address):
    world = World(HIGH)
    gainer = guest_at(world, gainers_address)
    results = []
    for number in range(16):
        players = gather([gainer, guest_at(world, HOME), guest_at(world, HOME)], "high")
        get_ready(players)
        if number % 4 == 1:
            lose_on_purpose(gainer, players)
        else:
            players[-1].escape()
        results.append(gainer.table.last_result)
        part(players)
        if number == 10:
            world.restart()
            gainer = moved(gainer, gainers_address)

    account = gainer.account()
    one_deal = max(result.shares[0].points for result in results)
    assert 300 <= account.points == account.coins - 1000 < 300 + one_deal
    assert {result.ending for result in results if result.for_nothing} == {pb.ENDING_PLAYED, pb.ENDING_ESCAPE}
    assert all(sum(share.points for share in result.shares) == 0 for result in results)
    assert world.audit() == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_three_honest_players_at_one_address_play_a_hundred_deals(seed):
    """Gains are net, so each total wanders about 0. To reach 300 it must gain 3 in every deal."""
    world = World(Room("quick", "doudizhu", 3, stakes=Stakes.COINS), seed=seed)
    players = gather([guest_at(world, HOME) for _ in range(3)], "quick")
    runner = world.context.tables.runners[players[0].table.table_id]
    for _ in range(100):
        get_ready(players)
        while match := runner.table.match:  # with no wait for each commit, which is most of the time
            seat = match.decision.question.seats[0]
            move = GAMES["doudizhu"].bot_move(match.game.view(seat), seat, pb.BOT_LEVEL_EASY)
            players[seat - 1].post(
                make_move=pb.MakeMove(table_id=runner.id, decision_id=match.decision.id, move=move)
            )
        world.wait()

    results = players[0].events("result")
    assert [(each.ending, each.for_nothing) for each in results] == [(pb.ENDING_PLAYED, False)] * 100
    assert not any(status.for_nothing for status in players[0].events("status"))


@on_both_databases
def test_a_game_for_nothing_is_announced_first_and_moves_and_counts_nothing(engine):
    world, players = fed(engine)
    before = [world.sql(f"SELECT * FROM {table} ORDER BY 1, 2") for table in ("ledger", "tallies")]
    gather(players, "doudizhu-3-coins")
    assert players[0].table.status.for_nothing
    get_ready(players)
    assert players[0].table.status.for_nothing
    assert players[2].escape() == pb.Quote(points=0, coins=0, score=2)
    result = players[0].table.last_result
    assert result.for_nothing
    assert [(each.score, each.points, each.coins) for each in result.shares] == [
        (1, 0, 0),
        (1, 0, 0),
        (-2, 0, 0),
    ]
    assert [world.sql(f"SELECT * FROM {table} ORDER BY 1, 2") for table in ("ledger", "tallies")] == before
    world.context.store.close()


def test_the_status_follows_who_sits_at_the_table():
    world, (gainer, _, feeder) = fed()
    gather([gainer, strangers(world)[0]])
    assert not gainer.table.status.for_nothing
    feeder.ask(sit=pb.Sit(table_id=gainer.table.table_id))
    world.wait()
    assert gainer.table.status.for_nothing
    part([feeder])
    world.wait()
    assert not gainer.table.status.for_nothing


def test_no_deal_begins_before_its_status_is_known():
    world, (gainer, _, feeder) = fed()
    gather([gainer, *strangers(world)])[2].ask(leave=pb.Leave())
    world.clients[-2].ask(ready=pb.Ready())
    gainer.ask(ready=pb.Ready())
    gainer.heard.clear()
    feeder.post(sit=pb.Sit(table_id=gainer.table.table_id))
    while feeder.id not in world.context.presence.seats:
        world.wait(0.001)
    feeder.post(ready=pb.Ready())
    world.wait(31)

    kinds = [event.WhichOneof("kind") for message in gainer.heard for event in message.update.events]
    assert [kind for kind in kinds if kind in ("status", "game")] == ["status", "game"]
    assert gainer.table.status.for_nothing


def test_a_table_whose_status_cannot_be_read_waits_and_asks_again(world):
    world.sql("ALTER TABLE daily_gains RENAME TO lost")
    players = world.seated("doudizhu-3", 3)
    for player in players:
        player.post(ready=pb.Ready())
    world.wait(20)
    assert not players[0].table.HasField("game")
    world.sql("ALTER TABLE lost RENAME TO daily_gains")
    world.wait(6)
    assert players[0].table.HasField("game")
    world.context.counters.faults = 0


def test_the_same_players_go_on_for_nothing_once_a_deal_reaches_the_limit():
    world = world_with(daily_gain=1)
    players = gather([guest_at(world, address) for address in (HOME, PHONE, CAFE)])
    get_ready(players)
    assert not play_out(players).for_nothing
    assert players[0].table.status.for_nothing


def test_an_opponent_is_one_source_at_any_address():
    world, (gainer, _, feeder) = fed()
    assert is_for_nothing([moved(gainer, PHONE), moved(feeder, CAFE)])
    assert not is_for_nothing([moved(gainer, HOME), *strangers(world)])


def test_moving_alone_or_together_brings_no_new_allowance():
    world, (gainer, *_) = fed()
    gainer = moved(gainer, PHONE)
    assert is_for_nothing([gainer, guest_at(world, HOME)])
    assert is_for_nothing([gainer, guest_at(world, PHONE)])


def test_a_seat_is_counted_at_the_address_that_it_was_taken_from():
    world = world_with(daily_gain=1)
    gainer, _, feeder = players = gather([guest_at(world, each) for each in (PHONE, CAFE, HOME)])
    get_ready(players)
    moved(feeder, "198.51.100.200").escape()
    part([gainer])
    assert is_for_nothing([gainer, guest_at(world, HOME)])


def test_a_loss_gives_back_allowance_only_to_the_source_that_it_went_to():
    world = world_with(daily_gain=2)
    gainer = guest_at(world, HOME)
    escape_from([gainer, strangers(world)[0], guest_at(world, HOME)])
    escape_from([*strangers(world), gainer])  # two points to others
    escape_from([guest_at(world, HOME), strangers(world)[0], gainer])  # one of these two comes home
    for _ in range(2):
        assert not escape_from([gainer, strangers(world)[0], guest_at(world, HOME)]).for_nothing
    assert is_for_nothing([gainer, guest_at(world, HOME)])


def test_coins_have_a_limit_of_their_own():
    world = world_with(daily_gain=2)
    gainer, other, feeder = (guest_at(world, each) for each in (HOME, PHONE, CAFE))
    escape_from([gainer, other, feeder], "doudizhu-3-coins")
    escape_from([feeder, other, gainer])
    escape_from([gainer, strangers(world)[0], feeder], "doudizhu-3-coins")
    assert is_for_nothing([gainer, feeder], "doudizhu-3-coins")
    assert not is_for_nothing([gainer, feeder])


def test_the_bots_are_one_source():
    world = world_with(daily_gain=1)
    (player,) = gather([guest_at(world, HOME)])
    for _ in range(2):
        player.ask(add_bot=pb.AddBot(level=pb.BOT_LEVEL_EASY, fast=True))
    for _ in range(30):
        assert not player.table.status.for_nothing
        get_ready([player])
        play_out([player])
        if player.account().points > 0:
            break
    assert player.table.status.for_nothing
    part([player])
    assert not is_for_nothing([player, guest_at(world, HOME)])


@pytest.mark.parametrize("for_nothing", [True, False])
def test_a_deal_keeps_its_status_through_a_restart_with_other_settings(for_nothing):
    world, players = fed()
    if not for_nothing:
        world.settings = replace(world.settings, fair_play=FairPlay(daily_gain=0))
        world.restart()
        players = [moved(each, HOME) for each in players]
    get_ready(gather(players))
    world.settings = replace(world.settings, fair_play=FairPlay(daily_gain=0 if for_nothing else 1))
    world.restart()
    players = [moved(each, HOME) for each in players]
    assert players[0].table.status.for_nothing == for_nothing
    assert play_out(players).for_nothing == for_nothing
    assert players[0].table.status.for_nothing != for_nothing


def test_midnight_lifts_the_limit_at_a_table_that_stands_idle():
    world = world_with(daily_gain=1)
    next_day(world)
    world.epoch -= 5
    players = [guest_at(world, HOME) for _ in range(3)]
    escape_from(players)
    assert gather(players)[0].table.status.for_nothing
    world.epoch += 5
    world.wait(5)
    assert not players[0].table.status.for_nothing


@pytest.mark.parametrize(
    ("mode", "test"), [(Mode(local=True), False), (Mode(load_test=True), False), (Mode(), True)]
)
def test_fair_play_leaves_testers_and_the_local_server_alone(mode, test):
    strict = FairPlay(daily_gain=1, escapes_before_wait=1)
    world = World(mode=mode, settings=replace(UNHURRIED, fair_play=strict))
    players = [guest_at(world, HOME, test=test) for _ in range(3)]
    assert [escape_from(players).shares[0].points for _ in range(3)] == [1, 1, 1]
    assert world.sql("SELECT * FROM daily_gains") == []


def test_rewards_are_no_source(world):
    world.admin().administer(rewards=True)
    players = begun(world)
    for _ in range(15):
        step(players)
    world.admin().administer(room="bobing-1", stop=True)
    assert any(share.coins for share in players[0].table.last_result.shares)
    assert world.sql("SELECT * FROM daily_gains") == []


@on_both_databases
def test_no_address_is_stored_and_nothing_about_one_outlasts_the_day(engine):
    world, _ = fed(engine)
    for table in ("daily_gains", "journal", "headers", "results"):
        rows = world.sql(f"SELECT * FROM {table}")
        assert rows and HOME not in str(
            [bytes(x) if isinstance(x, memoryview) else x for r in rows for x in r]
        )
    today = world.context.calendar.day(world.epoch)
    with engine.begin() as connection:
        assert sum(each.prune(connection, today) for each in (gains, escapes, daily_figures)) == 0
        assert sum(each.prune(connection, today + 1) for each in (gains, escapes, daily_figures)) > 0
    for table in ("daily_gains", "daily_keys", "daily_escapes"):
        assert world.sql(f"SELECT * FROM {table}") == []
    assert len(world.sql("SELECT * FROM daily_totals")) == 3
    with engine.begin() as connection:
        assert daily_figures.prune(connection, today + daily_figures.DAYS_KEPT) == 4
    world.context.store.close()


def test_every_game_that_moves_points_is_begun_by_its_table():
    """Only that beginning waits for the status; one on command would have to as well."""
    for rules in GAMES.values():
        assert rules.starts_when_ready or not rules.largest_loss(1, rules.usual_seats, {})
