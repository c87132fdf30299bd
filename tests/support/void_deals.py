"""The ways in which a deal can be void."""

import pytest

from teahouse_client import events, pb
from teahouse_client.receipts import ReceiptTracker
from teahouse_server.games.doudizhu.game import DoudizhuGame
from teahouse_server.table import inputs
from tests.support.world import refused, step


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
