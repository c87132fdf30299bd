"""However a deal is void, the server and the verifier agree on who draws first in the next."""

import json
from dataclasses import replace

import pytest

from teahouse_client import events, pb, verify
from teahouse_client.receipts import ReceiptTracker
from teahouse_server.games.doudizhu.game import DoudizhuGame
from teahouse_server.table import inputs
from tests.world import World, deal, in_play, refused, step


def broken(*_):
    raise RuntimeError("broken")


def void(world, players, how):
    table_id = players[0].table.table_id
    runner = world.context.tables.runners[table_id]
    if how in ("move", "view", "__init__"):
        with pytest.MonkeyPatch.context() as patch:
            if how == "__init__":
                runner.submit(inputs.Stop())
            patch.setattr(DoudizhuGame, how, broken)
            if how == "__init__":
                with refused(pb.ERROR_CODE_INTERNAL):
                    runner.submit(inputs.Begin())
            else:
                with refused(pb.ERROR_CODE_INTERNAL):
                    step(players)
    else:
        runner.submit(how)
    world.wait()
    assert players[0].table.last_result.ending == pb.ENDING_VOID


def next_deal(world, players):
    """Its result, and the first player's receipt."""
    tracker = ReceiptTracker()
    tracker.on_event(events.Synced(players[0].table))
    for player in players:
        player.ask(ready={})
    tracker.on_event(events.Synced(players[0].table))
    void(world, players, inputs.Void())
    result = pb.GameResult.FromString(players[0].table.last_result.SerializeToString())
    return result, tracker.receipts[result.game.id]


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
    world.restart()
    result, receipt = next_deal(world, [player.again() for player in players])
    assert (result.view.doudizhu.first_drawer, verify(result, receipt).fair) == (before % 3 + 1, True)
