"""An account that is deleted at one node, and played at others."""

import pytest

from teahouse_protocol import pb
from teahouse_server.cluster import broadcasts
from tests.support.dump import erase, holds, places
from tests.support.nodes import A_SYNC, at, owner
from tests.support.world import refused, step

NAME = "欧阳Zephyrine"


@pytest.fixture
def players(nodes):
    """Of a Bo Bing game in progress at the first node."""
    a = nodes[0]
    players = [a.guest(NAME), a.guest(), a.guest()]
    for player in players:
        player.ask(sit={"room_id": "bobing-1"})
    players[0].ask(begin={})
    step(players)
    a.wait(A_SYNC)
    assert places(a, NAME) == {"accounts", "journal", "tables"}
    return players


def test_every_node_forgets_a_seated_player(nodes, players):
    admin, look = nodes[1].admin(), {"place": {"room_id": "bobing-1"}}
    assert holds(admin.ask(look=look).SerializeToString(), NAME)
    admin.administer(player=NAME, delete_account=True)
    erase(*nodes)
    assert players[0].close_code == pb.CLOSE_CODE_DELETED
    assert not holds(admin.ask(look=look).SerializeToString(), NAME)
    admin.administer("bobing-1", stop=True)
    admin.world.wait(A_SYNC)
    assert players[1].table.last_result.game.participants[0].name == f"#{players[0].id}"
    assert places(admin.world, NAME) == set()


@pytest.mark.slow
def test_a_table_whose_node_fails_first_is_erased_by_the_next(nodes, players):
    a, b, c = nodes
    players[0].ask(leave={})
    admin = b.admin()
    a.frozen = True
    admin.administer(player=NAME, delete_account=True)
    erase(b, c)
    assert places(b, NAME) >= {"erasures", "journal"}
    a.freeze_past_its_lease()
    erase(b, c)
    heir = owner(nodes, players[1].table.table_id)
    assert at(heir, players[1]).table.game.participants[0].name == f"#{players[0].id}"
    assert places(b, NAME) == set()


def test_a_connection_that_has_yet_to_be_closed_brings_nothing_back(nodes, monkeypatch):
    a, b, _ = nodes
    player, admin = a.guest(NAME), b.admin()
    with monkeypatch.context() as patch:
        patch.setattr(broadcasts, "receive", lambda *_: [])
        admin.administer(player=NAME, delete_account=True)
        erase(b)
        for request in (
            {"register": {"name": NAME, "password": "a password"}},
            {"sit": {"room_id": "bobing-1"}},
        ):
            with refused(pb.ERROR_CODE_NOT_FOUND):
                player.ask(**request)
        player.ask(write_post={"key": "k", "text": NAME})
    erase(b)
    assert places(b, NAME) == set()
