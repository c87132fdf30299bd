"""What both kinds of Dou Dizhu share: hands, tricks, and who begins a deal."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence

from teahouse_protocol import pb
from teahouse_protocol.cards import rank_of

View = pb.Doudizhu.View | pb.Classic.View
Action = pb.Doudizhu.Action | pb.Classic.Action
Move = pb.Doudizhu.Move | pb.Classic.Move
Play = pb.Doudizhu.Play | pb.Classic.Play


def hand_of(view: View, seat: int) -> pb.Doudizhu.Hand:
    """An empty one for a seat that is not in the game."""
    return next((hand for hand in view.hands if hand.seat == seat), pb.Doudizhu.Hand())


def ranks_held(view: View, seat: int) -> list[int]:
    """Sorted; none if the seat's cards are hidden."""
    return [rank_of(card) for card in hand_of(view, seat).cards]


def apply_to_trick(view: View, action: Action) -> None:
    """Adds the action to the history, and changes the hands and the play to beat."""
    view.history.append(action)  # type: ignore[arg-type]  # a game's view gets its own actions
    if action.HasField("played"):
        hand = hand_of(view, action.seat)
        hand.count -= len(action.played.cards)
        if hand.cards:
            for card in action.played.cards:
                hand.cards.remove(card)
        view.to_beat.CopyFrom(action)  # type: ignore[arg-type]
    if action.ends_trick:
        view.ClearField("to_beat")


def seat_on_turn(view: View) -> int:
    """Once there is a landlord."""
    history: Sequence[Action] = view.history
    if not view.HasField("to_beat"):
        played = (act.seat for act in reversed(history) if act.HasField("played"))
        return next(played, view.landlord)
    return (history[-1] if history else view.to_beat).seat % len(view.hands) + 1


def unplayed(final: View) -> dict[int, list[int]]:
    """Each seat's cards, with those that it played given back. One of them may hold the kitty."""
    hands = {hand.seat: list(hand.cards) for hand in final.hands}
    for action in final.history:
        hands.setdefault(action.seat, []).extend(action.played.cards)
    return {seat: sorted(cards) for seat, cards in hands.items()}


def unseen_of(deck: Iterable[int], view: View) -> Counter[int]:
    """By rank, the cards that are neither played nor in a hand that the viewer can see."""
    left = Counter(map(rank_of, deck))
    left.subtract(rank_of(card) for cards in unplayed(view).values() for card in cards)
    return left


def shows_deal(final: View, hands: dict[int, tuple[int, ...]], kitty: tuple[int, ...], holder: int) -> bool:
    """Whether the cards held and played are those dealt, with the kitty in the holder's hand."""
    due = {seat: sorted(hand + (kitty if seat == holder else ())) for seat, hand in hands.items()}
    counted = all(hand.count == len(hand.cards) for hand in final.hands)
    return counted and unplayed(final) == due and tuple(final.kitty) == kitty


def begins_in_turn(game: pb.GameInfo, seat: int, drawn: int, seats_before: Sequence[int]) -> bool:
    """Whether `seat` is the one after those that began the table's last deal, or without one the `drawn`."""
    seats = len(game.participants)
    due = {before % seats + 1 for before in seats_before if before}
    if game.id.endswith("-1") or 0 in seats_before:
        due.add(drawn)
    return 1 <= seat <= seats and due <= {seat}


def simple_ranks(view: View, seat: int) -> list[int]:
    """Leads the lowest rank, and follows a single, pair or triple with the lowest that beats it.

    None are a pass.
    """
    ranks = ranks_held(view, seat)
    if not view.HasField("to_beat"):
        return ranks[: ranks.count(ranks[0])]
    to_beat = view.to_beat.played
    size = len(to_beat.cards)
    if size <= 3 and rank_of(to_beat.cards[0]) == rank_of(to_beat.cards[-1]):
        for place in range(bisect_left(ranks, to_beat.rank + 1), len(ranks) - size + 1):
            if ranks[place] == ranks[place + size - 1]:
                return ranks[place : place + size]
    return []


def shows_play_or_pass(entry: Action, move: Move) -> bool:
    if not move.HasField("play"):
        return entry.HasField("passed")
    ranks = move.play.ranks or map(rank_of, move.play.cards)
    return sorted(ranks) == [rank_of(card) for card in entry.played.cards]
