"""Keeps a Dou Dizhu view current, and reads a finished one backwards."""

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


def unplayed(final: pb.Doudizhu.View) -> dict[int, list[int]]:
    """Each seat's cards, with those that it played given back. One of them may hold the kitty."""
    hands = {hand.seat: list(hand.cards) for hand in final.hands}
    for action in final.history:
        hands.setdefault(action.seat, []).extend(action.played.cards)
    return {seat: sorted(cards) for seat, cards in hands.items()}


def kitty_holder(view: pb.Doudizhu.View) -> int:
    """The landlord; before there is one, the marked seat once all the others have declined; else 0."""
    declined = sum(action.WhichOneof("deed") == "grabbed" for action in view.history)
    offered = view.phase == pb.Doudizhu.PHASE_YIELD or declined == len(view.hands) - 1
    return view.landlord or (view.marked_seat if offered else 0)


def _take(hand: pb.Doudizhu.Hand, play: pb.Doudizhu.Play) -> None:
    hand.count -= len(play.cards)
    if hand.cards:
        for card in play.cards:
            hand.cards.remove(card)
