"""The load tester's check of a tournament notices what is wrong."""

from copy import deepcopy

import pytest

from teahouse_load.tournament import audit
from tests.support.club_night import ClubNight
from tests.support.world import World


@pytest.fixture(scope="module")
def played():
    night = ClubNight(World(), 9, rounds=1).begin()
    final = night.play_out()
    seen = {result.game.id: result for each in night.entrants for result in each.events("result")}
    return final, [night.deal(1), night.deal(2)], seen


def test_an_honest_one_passes(played):
    assert list(audit.problems(*played)) == []


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda final, deals, seen: deals.pop(), "1 of the 2 deals"),
        (lambda final, deals, seen: setattr(deals[0].results[0], "matchpoints", 9), "has 9 matchpoints"),
        (lambda final, deals, seen: setattr(deals[0].results[0], "score", 99), "not as its players saw it"),
        (lambda final, deals, seen: setattr(seen[deals[0].game_ids[0]], "seed", b"x"), "one draw"),
        (lambda final, deals, seen: setattr(final.entrants[0], "place", 7), "does not follow"),
    ],
)
def test_a_wrong_one_does_not(played, spoil, problem):
    spoil(*(spoilt := deepcopy(played)))
    assert any(problem in each for each in audit.problems(*spoilt))
