"""Keeps a Dou Dizhu view current, and winds a finished one back."""

from collections import Counter
from collections.abc import Iterator

from teahouse_protocol import pb
from teahouse_protocol.cards import DECK, rank_of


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


def positions(final: pb.Doudizhu.View) -> Iterator[pb.Doudizhu.View]:
    """The deal before its first action and after each, all hands open, as one view that changes in place."""
    held = {seat: Counter(cards) for seat, cards in unplayed(final).items()}
    kitty = Counter(final.kitty)
    if holder := kitty_holder(final):
        held[holder] -= kitty
    view = pb.Doudizhu.View(kitty=final.kitty, marked_card=final.marked_card, marked_seat=final.marked_seat)
    view.hands.extend(pb.Doudizhu.Hand(seat=hand.seat) for hand in final.hands)
    for action in (None, *final.history):
        if action:
            view.history.append(action)
            held[action.seat].subtract(action.played.cards)
            if action.grabbed or action.HasField("yielded"):
                view.landlord = final.landlord
            if action.HasField("played"):
                view.to_beat.CopyFrom(action)
            elif action.ends_trick:
                view.ClearField("to_beat")
        holder = kitty_holder(view)
        for hand in view.hands:
            cards = held[hand.seat] + kitty if hand.seat == holder else held[hand.seat]
            hand.cards[:] = sorted(cards.elements())
            hand.count = len(hand.cards)
        yield view


def unseen(view: pb.Doudizhu.View) -> Counter[int]:
    """By rank, the cards that are neither played nor in a hand that the viewer can see."""
    left = Counter(map(rank_of, DECK))
    left.subtract(rank_of(card) for cards in unplayed(view).values() for card in cards)
    return left


def _take(hand: pb.Doudizhu.Hand, play: pb.Doudizhu.Play) -> None:
    hand.count -= len(play.cards)
    if hand.cards:
        for card in play.cards:
            hand.cards.remove(card)
