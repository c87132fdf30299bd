"""Scripted hands, for client authors on a development server."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from teahouse_protocol import pb
from teahouse_protocol.cards import rank_of
from teahouse_protocol.draw import Draw
from teahouse_protocol.refusal import Refusal, because

Script = pb.Doudizhu.Script | pb.Classic.Script


@dataclass(frozen=True, slots=True)
class Dealer:
    deck: Sequence[int]
    kitty_size: int
    lacks: str
    """How a refusal says that the deck is short of cards."""

    def check(self, script: Script, seats: int, chosen_seat: int) -> None:
        """`chosen_seat` is the one that the script names besides its hands, or 0."""
        named = [hand.seat for hand in script.hands]
        if len(set(named)) < len(named) or not all(1 <= seat <= seats for seat in (*named, chosen_seat or 1)):
            raise _invalid(f"The script names seats from 1 to {seats}, each hand once.")
        most = (len(self.deck) - self.kitty_size) // seats
        if len(script.kitty) > self.kitty_size or any(len(hand.ranks) > most for hand in script.hands):
            raise _invalid(
                f"The script fixes at most {most} cards of a hand, and {self.kitty_size} of the kitty."
            )
        wanted = Counter([*script.kitty, *(rank for hand in script.hands for rank in hand.ranks)])
        if surplus := wanted - Counter(map(rank_of, self.deck)):
            raise _invalid(f"{self.lacks} that many cards of rank {min(surplus)}.")

    def deal(
        self, script: Script, sizes: dict[int, int], draw: Draw
    ) -> tuple[dict[int, tuple[int, ...]], tuple[int, ...]]:
        """Hands of these sizes, and the kitty: scripted cards where asked for, the rest at random."""
        rest = draw.stream("script").shuffled(self.deck)

        def take(ranks: Sequence[int]) -> list[int]:
            return [rest.pop([rank_of(card) for card in rest].index(rank)) for rank in ranks]

        def fill(cards: list[int], size: int) -> tuple[int, ...]:
            return tuple(sorted(cards + [rest.pop() for _ in range(size - len(cards))]))

        kitty, fixed = take(script.kitty), {hand.seat: take(hand.ranks) for hand in script.hands}
        hands = {seat: fill(fixed.get(seat, []), size) for seat, size in sizes.items()}
        return hands, fill(kitty, self.kitty_size)


def _invalid(message: str) -> Refusal:
    return because(pb.CAUSE_BAD_SCRIPT, message=message)
