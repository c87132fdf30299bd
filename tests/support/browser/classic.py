"""A classic table of two raw clients and a phone."""

from teahouse_protocol import pb
from tests.support.real.raw import Raw


def begin(server, player, script=None):
    """Deals to two raw clients and, in seat 3, the phone. Returns the raw clients."""
    others = [Raw(server), Raw(server)]
    for other in others:
        other.ask(sit=pb.Sit(room_id="classic"))
    if script:
        others[0].ask(script=pb.GameScript(classic=script))
    player.enter("小明", "#/room/classic")
    for other in others:
        other.ask(ready={})
    player.page.locator(".hand").wait_for()
    return others


def move(other, **choice):
    other.ask(get_snapshot={})
    other.until(lambda table: table.your_seat in table.decision.seats)
    table, made = other.table, {"classic": choice or {"pass_turn": {}}}
    other.ask(make_move=pb.MakeMove(table_id=table.table_id, decision_id=table.decision.id, move=made))
