"""How a Draw becomes a deal of Dou Dizhu, so that anyone who has the revealed seed can repeat it.

1. The pile is `DECK`, shuffled by the stream "shuffle". Its places are numbered from 0.
2. Places 100 to 107 are the kitty (底牌).
3. The marked place is `below(100)` of the stream "mark".
4. Places 0 to 99 are drawn in turn: place p goes to seat `(first_drawer - 1 + p) % seats + 1`.

The first drawer is the seat after the one that the table's last result shows, even if that deal was void.
In a table's first deal, or after a result with no view, it is `1 + below(seats)` of the stream
"first-drawer".
"""

from collections.abc import Mapping
from dataclasses import dataclass

from teahouse_protocol.cards import DECK
from teahouse_protocol.draw import Draw

KITTY_SIZE = 8
_DRAWN = len(DECK) - KITTY_SIZE


@dataclass(frozen=True, slots=True)
class Deal:
    """The cards as dealt, before anyone takes the kitty. Hands and kitty are sorted."""

    first_drawer: int
    hands: Mapping[int, tuple[int, ...]]
    """By seat, from 1."""
    kitty: tuple[int, ...]
    marked_card: int
    marked_seat: int


def random_first_drawer(draw: Draw, seats: int) -> int:
    """The seat that draws first when there is no deal to follow on from."""
    return 1 + draw.stream("first-drawer").below(seats)


def deal(draw: Draw, seats: int, first_drawer: int) -> Deal:
    if not 1 <= first_drawer <= seats:
        raise ValueError(f"the first drawer must be a seat from 1 to {seats}, not {first_drawer}")
    pile = draw.stream("shuffle").shuffled(DECK)
    marked_place = draw.stream("mark").below(_DRAWN)
    return Deal(
        first_drawer=first_drawer,
        hands={
            seat: tuple(sorted(pile[(seat - first_drawer) % seats : _DRAWN : seats]))
            for seat in range(1, seats + 1)
        },
        kitty=tuple(sorted(pile[_DRAWN:])),
        marked_card=pile[marked_place],
        marked_seat=(first_drawer - 1 + marked_place) % seats + 1,
    )
