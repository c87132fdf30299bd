"""The leaderboards of this week and this month."""

from datetime import UTC, datetime

from teahouse_protocol import pb
from teahouse_server.records import periods
from teahouse_server.runtime.days import DAY_S
from tests.support.fair_play import escape_from
from tests.support.postgresql import on_both_databases
from tests.support.released import migration_step
from tests.support.world import World, in_play, refused_because


def moment(text):
    """In the default time zone."""
    return int(datetime.fromisoformat(f"{text}+08:00").astimezone(UTC).timestamp())


def win(world, at):
    """Returns the two who gain."""
    world.epoch = moment(at)
    loser, *winners = in_play(world)
    loser.escape()
    return winners


def board(client, period, **more):
    return client.ask(get_leaderboard={"by": "points", "period": period, **more}).leaderboard


def ids(client, period):
    return {each.account.id for each in board(client, period).entries}


@on_both_databases
def test_they_list_the_gains_since_monday_and_since_the_first(world):
    win(world, "2027-01-31T23:59")
    sunday, monday = win(world, "2027-02-07T23:59"), win(world, "2027-02-08T00:00")
    asker = monday[0]
    assert ids(asker, "PERIOD_WEEK") == {each.id for each in monday}
    assert ids(asker, "PERIOD_MONTH") == {each.id for each in monday + sunday}
    own = board(asker, "PERIOD_MONTH").own
    assert (own.place, own.total) == (1, asker.account().points)
    first = board(asker, "PERIOD_MONTH", page={"size": 3})
    rest = board(asker, "PERIOD_MONTH", page={"cursor": first.next})
    assert [len(first.entries), len(rest.entries)] == [3, 1]


@on_both_databases
def test_games_add_up_in_each_currency_but_not_those_of_test_accounts(world):
    ann, bo, cheng = (world.guest(name) for name in ("Ann", "Bo", "Cheng"))
    escape_from([ann, bo, cheng], "doudizhu-3-coins")
    escape_from([ann, cheng, bo])
    escape_from([world.guest(test=True) for _ in range(3)])
    for period in ("PERIOD_WEEK", "PERIOD_MONTH"):
        points, coins = (
            {each.account.name: each.total for each in board(ann, period, by=by).entries}
            for by in ("points", "coins")
        )
        assert (points, coins) == ({"Ann": 2}, {"Ann": 1, "Bo": 1})


def test_a_deleted_account_leaves_them(world):
    gone, other = win(world, "2027-02-08T12:00")
    gone.ask(leave={})
    world.admin().administer(player=gone.account().name, delete_account=True)
    assert ids(other, "PERIOD_WEEK") == ids(other, "PERIOD_MONTH") == {other.id}


def test_a_month_outlasts_pruning_and_then_goes(world):
    winners = win(world, "2027-01-01T12:00")
    world.epoch = moment("2027-01-31T23:59")
    today = world.context.calendar.day(world.epoch)
    with world.engine.begin() as connection:
        periods.prune(connection, today)
    assert ids(winners[0], "PERIOD_MONTH") == {each.id for each in winners}
    with world.engine.begin() as connection:
        periods.prune(connection, today + periods.DAYS_KEPT)
    assert world.sql("SELECT * FROM period_totals") == []


@on_both_databases
def test_an_upgrade_works_them_out_from_the_daily_figures(world):
    for at in ("2027-01-31T23:59", "2027-02-07T23:59", "2027-02-08T00:00"):
        win(world, at)
    regulars = [world.guest() for _ in range(3)]
    for _ in range(2):
        escape_from(regulars, "doudizhu-3-coins")
        world.epoch += DAY_S
    kept = sorted(world.sql("SELECT * FROM period_totals"))
    world.sql("DROP TABLE period_totals")
    migration_step(world, "_add_period_totals")
    assert sorted(world.sql("SELECT * FROM period_totals")) == kept != []


@on_both_databases
def test_a_reversed_game_leaves_them(world):
    winners = win(world, "2027-02-08T12:00")
    for each in winners:
        each.ask(leave={})
    world.admin().administer(player=winners[0].account().name, reverse_since=1)
    assert ids(winners[0], "PERIOD_WEEK") == set()


def test_a_tally_has_no_periods():
    with refused_because(pb.CAUSE_LEADERBOARD_HAS_NO_PERIODS):
        World().guest().ask(get_leaderboard={"by": "classic.wins", "period": "PERIOD_WEEK"})
