"""Keeps a Bo Bing view current."""

from teahouse_protocol import pb


def apply_action(view: pb.Bobing.View, action: pb.Bobing.Action) -> None:
    view.history.append(action.deed)
    for changed in action.players:
        known = next((player for player in view.players if player.seat == changed.seat), None)
        (view.players.add() if known is None else known).CopyFrom(changed)
    view.stock.CopyFrom(action.stock)
    view.leader, view.settled = action.leader, action.settled
