"""A few whole tournaments, and proof that their auditor notices what it is there for."""

from collections import Counter

import pytest

from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.table.match import Match
from teahouse_server.tournaments import matchpoints
from tests.simulation.complaint import Complaint
from tests.simulation.tournament.evening import Evening


def play(seeds):
    return sum((Evening(seed).run() for seed in seeds), Counter())


def test_whole_tournaments_give_no_complaint():
    figures = play(range(1, 5))
    due = ("crashes", "late entries", "deals missed", "deals stood in for", "void at some tables", "looks")
    assert [each for each in due if not figures[each]] == []


@pytest.mark.parametrize(
    ("owner", "name", "broken", "complaint"),
    [
        (Match, "sealed", False, "a result shows its cards"),
        (Match, "view", lambda match, viewer: match.game.view(viewer), "a hidden hand is shown"),
        (OpenTables, "at", lambda tables, *_: next(iter(tables.runners.values())), "does not sit at it"),
        (matchpoints, "MOST_SERVER_MOVES", 99, "matchpoints, not|out of order"),
    ],
)
def test_the_auditor_notices(monkeypatch, owner, name, broken, complaint):
    monkeypatch.setattr(owner, name, broken)
    with pytest.raises(Complaint, match=complaint):
        play(range(1, 12))
