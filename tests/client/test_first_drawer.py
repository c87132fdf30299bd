"""However a deal is void, the server and the verifier agree on who draws first in the next."""

import json
from dataclasses import replace

import pytest

from teahouse_client import verify
from teahouse_server.table import inputs
from tests.support.released import migration_step
from tests.support.void_deals import next_deal, void
from tests.support.world import World, deal, in_play


@pytest.mark.parametrize("how", [inputs.Void(), inputs.Stop(), inputs.PutOut(2), "move"], ids=str)
def test_after_a_void_deal_the_next_seat_draws_first_and_is_checked(how):
    world = World()
    players = in_play(world)
    for _ in range(2):
        before = players[0].table.view.doudizhu.first_drawer
        void(world, players, how)
        result, receipt = next_deal(world, players)
        assert (receipt.drawer_before, result.view.doudizhu.first_drawer) == (before, before % 3 + 1)
        assert verify(result, receipt).fair
        assert not verify(result, replace(receipt, drawer_before=before % 3 + 1)).fair
        for player in players:
            player.ask(ready={})


@pytest.mark.parametrize("how", ["view", "__init__"])
@pytest.mark.parametrize("honest", [True, False])
def test_after_a_deal_that_left_no_view_the_first_drawer_is_drawn_and_checked(how, honest):
    world, verdicts = World(), []
    players = deal(world)
    for _ in range(6):
        void(world, players, how)
        assert not players[0].table.last_result.HasField("view")
        if not honest:
            world.context.tables.runners[1].table.state.memo = 1
        verdicts.append(verify(*next_deal(world, players)).fair)
        for player in players:
            player.ask(ready={})
    assert all(verdicts) == honest


def test_a_header_that_the_release_wrote_after_a_void_rotates_too(world):
    players = deal(world)
    before = players[0].table.view.doudizhu.first_drawer
    void(world, players, inputs.Void())
    ((seq, header),) = world.sql("SELECT seq, state FROM headers WHERE seq > 0")
    unrotated = json.dumps(json.loads(header) | {"memo": (before + 1) % 3 + 1}).encode()
    world.sql("UPDATE headers SET state = :state WHERE seq = :seq", state=unrotated, seq=seq)
    migration_step(world, "_correct_memos")
    world.restart()
    result, receipt = next_deal(world, [player.again() for player in players])
    assert (result.view.doudizhu.first_drawer, verify(result, receipt).fair) == (before % 3 + 1, True)
