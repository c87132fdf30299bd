"""Whether a hand should want the landlord's role."""

from teahouse_protocol.cards import ACE, TWO
from teahouse_protocol.plays.doudizhu import SMALLEST_BOMB
from teahouse_server.games.doudizhu.bot.plan import PLANNER
from teahouse_server.games.landlord.search.move import outlines_in
from teahouse_server.games.landlord.search.packed import Packed

_GRAB_FROM = {3: 2.0, 4: 0.0}
"""By the number of seats: the strength, before the kitty, from which an open hand at triple stakes pays."""
_KEEP_FROM = {3: 1.0, 4: -1.0}
"""By the number of seats: the strength, with the kitty, below which yielding is worth the void bombs."""


def grabs(hand: Packed, seats: int) -> bool:
    return strength(hand) >= _GRAB_FROM[seats]


def yields(hand: Packed, seats: int) -> bool:
    return strength(hand) < _KEEP_FROM[seats]


def strength(hand: Packed) -> float:
    """The leads that the hand can expect to win, less those that it needs."""
    return sum(
        _leads_won(width, top, size) for width, _, top, size in outlines_in(PLANNER.plan(hand, False)[1])
    )


def _leads_won(width: int, top: int, size: int) -> float:
    if width >= SMALLEST_BOMB:
        return 3 if top > TWO else 1.5 + (size - SMALLEST_BOMB) / 2
    if top > TWO:
        return size / 2
    return 0 if top >= ACE else -1 if size <= 2 else -0.5
