"""A few whole parties, and proof that their auditor notices what it is there for."""

from collections import Counter

import pytest

from teahouse_server.party import final
from teahouse_server.party.party import Party
from teahouse_server.party.tables import PartyTables
from tests.simulation.complaint import Complaint
from tests.simulation.party.evening import Evening


def play(seeds):
    return sum((Evening(seed).run(120) for seed in seeds), Counter())


def test_whole_parties_give_no_complaint():
    figures = play(range(1, 4))
    assert all(
        figures[each] for each in ("crashes", "finals", "phones with prizes", "strike done", "move done")
    )


@pytest.mark.parametrize(
    ("owner", "name", "broken", "complaint"),
    [
        (PartyTables, "unseat", lambda *_, **__: None, "is listed otherwise"),
        (final, "_send_others_back", lambda *_: {}, "won no game that counts"),
        (Party, "work_with_game", lambda *_: None, "the prize list has"),
    ],
)
def test_the_auditor_notices(monkeypatch, owner, name, broken, complaint):
    monkeypatch.setattr(owner, name, broken)
    with pytest.raises(Complaint, match=complaint):
        play(range(1, 12))
