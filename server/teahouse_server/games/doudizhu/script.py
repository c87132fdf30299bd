"""Scripted hands, for client authors on a development server."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from teahouse_protocol import pb
from teahouse_protocol.cards import DECK, rank_of
from teahouse_protocol.deal import KITTY_SIZE, Deal
from teahouse_protocol.draw import Draw
from teahouse_protocol.refusal import Refusal


def check(script: pb.Doudizhu.Script, seats: int) -> None:
    named = [hand.seat for hand in script.hands]
    if len(set(named)) < len(named) or not all(
        1 <= seat <= seats for seat in (*named, script.marked_seat or 1)
    ):
        raise _invalid(f"The script names seats from 1 to {seats}, each hand once.")
    most = (len(DECK) - KITTY_SIZE) // seats
    if len(script.kitty) > KITTY_SIZE or any(len(hand.ranks) > most for hand in script.hands):
        raise _invalid(f"The script fixes at most {most} cards of a hand, and {KITTY_SIZE} of the kitty.")
    wanted = Counter([*script.kitty, *(rank for hand in script.hands for rank in hand.ranks)])
    if surplus := wanted - Counter(map(rank_of, DECK)):
        raise _invalid(f"Two decks do not hold that many cards of rank {min(surplus)}.")


def apply(fair: Deal, script: pb.Doudizhu.Script, draw: Draw) -> Deal:
    """The scripted cards where they were asked for, and the rest at random."""
    rest = draw.stream("script").shuffled(DECK)

    def take(ranks: Sequence[int]) -> list[int]:
        return [rest.pop([rank_of(card) for card in rest].index(rank)) for rank in ranks]

    def fill(cards: list[int], size: int) -> tuple[int, ...]:
        return tuple(sorted(cards + [rest.pop() for _ in range(size - len(cards))]))

    kitty, fixed = take(script.kitty), {hand.seat: take(hand.ranks) for hand in script.hands}
    hands = {seat: fill(fixed.get(seat, []), len(hand)) for seat, hand in fair.hands.items()}
    marked = script.marked_seat or fair.marked_seat
    return replace(
        fair, hands=hands, kitty=fill(kitty, KITTY_SIZE), marked_seat=marked, marked_card=hands[marked][0]
    )


def _invalid(message: str) -> Refusal:
    return Refusal(pb.ERROR_CODE_INVALID_ARGUMENT, message)
