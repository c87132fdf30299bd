"""The leaderboards of this week and this month."""

from datetime import UTC, datetime

from teahouse_protocol import pb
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


def test_they_list_the_gains_since_monday_and_since_the_first():
    world = World()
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


def test_a_reversed_game_leaves_them():
    world = World()
    winners = win(world, "2027-02-08T12:00")
    for each in winners:
        each.ask(leave={})
    world.admin().administer(player=winners[0].account().name, reverse_since=1)
    assert ids(winners[0], "PERIOD_WEEK") == set()


def test_a_tally_has_no_periods():
    with refused_because(pb.CAUSE_LEADERBOARD_HAS_NO_PERIODS):
        World().guest().ask(get_leaderboard={"by": "classic.wins", "period": "PERIOD_WEEK"})
