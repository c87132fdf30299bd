"""Every answer of a game, numbered."""

from collections.abc import Iterable
from functools import cache
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teahouse_arena.errors import IllegalMove
from teahouse_arena.games import card_notation_of
from teahouse_arena.games.notation import PASS
from teahouse_arena.rl.layout import Bits, card_columns
from teahouse_protocol.cards import write_ranks
from teahouse_server.games.landlord.search.packed import BYTES, counts_of, pack

Numbers = NDArray[np.int64]


class Actions:
    """A pass; the plays by size and then by their cards; the answers that settle the roles.

    Trained policies depend on these numbers, so they never change.
    """

    def __init__(self, game: str) -> None:
        notation = card_notation_of(game)
        largest = notation.largest_hand(notation.rules.seat_counts[0])
        found = {bytes(sorted(ranks)) for ranks in notation.every_play() if len(ranks) <= largest}
        plays = sorted(found, key=lambda ranks: (len(ranks), ranks))
        self._game = game
        self.answers = (PASS, *map(write_ranks, plays), *notation.role_answers)
        self.numbers = {answer: number for number, answer in enumerate(self.answers)}
        self.cards = [0, *map(pack, plays)]
        """By number, for the pass and the plays."""
        self.numbers_by_cards = {cards: number for number, cards in enumerate(self.cards)}
        rows = [*self.cards, *[0] * len(notation.role_answers)]
        counts = np.frombuffer(b"".join(map(counts_of, rows)), np.uint8).reshape(-1, BYTES)
        ranks, floors = card_columns(notation.deck)
        cards = counts[:, ranks] > np.array(floors, np.uint8)
        roles = np.eye(len(rows), len(notation.role_answers), -1 - len(plays), dtype=bool)
        self.features: Bits = np.ascontiguousarray(np.hstack([cards, roles]), np.int8)
        """A row for each: its cards, and then a column for each of the answers that settle the roles."""
        self.features.flags.writeable = False

    def __reduce__(self) -> tuple[Any, ...]:
        return actions_of, (self._game,)

    def info(self, legal: Iterable[int]) -> dict[str, Any]:
        numbers = np.array(sorted(legal), np.int64)
        return {"legal_actions": numbers, "legal_features": self.features.take(numbers, axis=0)}

    def mask(self, legal: Numbers) -> Bits:
        mask = np.zeros(len(self.answers), np.int8)
        mask[legal] = 1
        return mask

    def number(self, action: Any) -> int:
        try:
            if 0 <= (number := index(action)) < len(self.answers):
                return number
        except TypeError:
            pass
        raise IllegalMove(
            f"an action is a whole number from 0 to {len(self.answers) - 1}, not {action!r:.60}"
        )


@cache
def actions_of(game: str) -> Actions:
    return Actions(game)
