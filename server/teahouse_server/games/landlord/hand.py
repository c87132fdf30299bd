"""One seat's cards, and the checks on a client's selection from them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence

from teahouse_protocol import pb
from teahouse_protocol.cards import DECK, RANKS, rank_of, write_ranks
from teahouse_protocol.refusal import Refusal, because

_CARDS = frozenset(DECK)
_RANKS = frozenset(RANKS)


class Hand:
    __slots__ = ("cards",)

    def __init__(self, cards: Iterable[int]) -> None:
        self.cards = bytearray(sorted(cards))

    @property
    def ranks(self) -> list[int]:
        return list(map(rank_of, self.cards))

    def add(self, cards: Iterable[int]) -> None:
        self.cards = bytearray(sorted([*self.cards, *cards]))

    def remove(self, cards: Iterable[int]) -> None:
        for card in cards:
            self.cards.remove(card)

    def copy_to(self, message: pb.Doudizhu.Hand, seat: int, *, shown: bool) -> None:
        message.seat, message.count = seat, len(self.cards)
        if shown:
            message.cards.extend(self.cards)

    def find(self, ranks: Sequence[int], cards: list[int]) -> list[int]:
        """The held cards that `read_selection`'s result means, or a `Refusal`."""
        if not cards:
            return self._lowest_suits(ranks)
        self._check_held(cards)
        return cards

    def _check_held(self, cards: Sequence[int]) -> None:
        for card in cards:
            if cards.count(card) > self.cards.count(card):
                how_often = "as often as you named it" if card in self.cards else "at all"
                raise Refusal(
                    pb.ERROR_CODE_CARDS_NOT_HELD,
                    f"You do not hold card {card} (rank {write_ranks([rank_of(card)])}) {how_often}.",
                )

    def _lowest_suits(self, ranks: Sequence[int]) -> list[int]:
        held, cards, place = self.cards, [], 0
        for rank in ranks:
            place = bisect_left(held, rank * 4, place)
            if place == len(held) or rank_of(held[place]) != rank:
                missing = Counter(ranks) - Counter(map(rank_of, held))
                raise Refusal(
                    pb.ERROR_CODE_CARDS_NOT_HELD,
                    f"You do not hold {write_ranks(ranks)}: you lack {write_ranks(missing.elements())}.",
                )
            cards.append(held[place])
            place += 1
        return cards


def read_selection(selection: pb.Doudizhu.Selection, most: int) -> tuple[list[int], list[int]]:
    """The ranks of an untrusted selection, and the cards if it names any, both sorted."""
    ranks, cards = sorted(selection.ranks), sorted(selection.cards)
    if ranks and cards:
        raise _invalid("A play names its ranks or its cards, not both.")
    if not 1 <= len(ranks or cards) <= most:
        raise _invalid(f"A play names 1 to {most} cards, not {len(ranks or cards)}.")
    if not _CARDS.issuperset(cards):
        raise _invalid(f"{min(set(cards) - _CARDS)} is not a card: cards are {DECK[0]} to 64, and 68.")
    if not _RANKS.issuperset(ranks):
        raise _invalid(f"{min(set(ranks) - _RANKS)} is not a rank: ranks are {RANKS[0]} to {RANKS[-1]}.")
    return ranks or [rank_of(card) for card in cards], cards


def _invalid(message: str) -> Refusal:
    return because(pb.CAUSE_BAD_SELECTION, message=message)
