"""Keeps a Dou Dizhu view current."""

from teahouse_protocol import pb


def apply_action(view: pb.Doudizhu.View, action: pb.Doudizhu.Action) -> None:
    view.history.append(action)
    if action.HasField("played"):
        for hand in view.hands:
            if hand.seat == action.seat:
                _take(hand, action.played)
        view.to_beat.CopyFrom(action)
    if action.ends_trick:
        view.ClearField("to_beat")


def _take(hand: pb.Doudizhu.Hand, play: pb.Doudizhu.Play) -> None:
    hand.count -= len(play.cards)
    if hand.cards:
        for card in play.cards:
            hand.cards.remove(card)
