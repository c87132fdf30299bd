"""How a Draw becomes the deals of a classic game, so that anyone who has the revealed seed can repeat them.

1. The pile of deal n, from 1 to 3, is `DECK`, shuffled by the stream "classic/n".
2. Places 0 to 16 go to seat 1, 17 to 33 to seat 2, and 34 to 50 to seat 3. The last three are the kitty.

A game's first bidder is the seat after the one that the table's last result shows, even if that game was
void. In a table's first game, or after a result with no view, it is `1 + below(3)` of the stream
"first-bidder".
"""

from collections.abc import Mapping
from dataclasses import dataclass

from teahouse_protocol import cards
from teahouse_protocol.draw import Draw

DECK = cards.DECK[::2]
"""The 54 cards, sorted."""
SEATS = (1, 2, 3)
HAND_SIZE, KITTY_SIZE = 17, 3
MOST_DEALS = 3


@dataclass(frozen=True, slots=True)
class Deal:
    """The cards as dealt, before anyone takes the kitty. Hands and kitty are sorted."""

    hands: Mapping[int, tuple[int, ...]]
    kitty: tuple[int, ...]


def random_first_bidder(draw: Draw) -> int:
    return 1 + draw.stream("first-bidder").below(len(SEATS))


def deal(draw: Draw, number: int) -> Deal:
    pile = draw.stream(f"classic/{number}").shuffled(DECK)
    hands = {seat: tuple(sorted(pile[(seat - 1) * HAND_SIZE : seat * HAND_SIZE])) for seat in SEATS}
    return Deal(hands, tuple(sorted(pile[-KITTY_SIZE:])))
