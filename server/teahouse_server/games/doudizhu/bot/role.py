"""Whether a hand should want the landlord's role."""

from teahouse_protocol.cards import ACE, TWO
from teahouse_protocol.plays.doudizhu import SMALLEST_BOMB, Play
from teahouse_protocol.plays.holding import Holding
from teahouse_server.games.doudizhu.bot.plan import plan

_GRAB_FROM = {3: 2.0, 4: 0.0}
"""By the number of seats: the strength, before the kitty, from which an open hand at triple stakes pays."""
_KEEP_FROM = {3: 1.0, 4: -1.0}
"""By the number of seats: the strength, with the kitty, below which yielding is worth the void bombs."""


def grabs(holding: Holding, seats: int) -> bool:
    return strength(holding) >= _GRAB_FROM[seats]


def yields(holding: Holding, seats: int) -> bool:
    return strength(holding) < _KEEP_FROM[seats]


def strength(holding: Holding) -> float:
    """The leads that the hand can expect to win, less those that it needs."""
    return sum(_leads_won(planned.play) for planned in plan(holding.counts, void_bombs=False))


def _leads_won(play: Play) -> float:
    if play.is_bomb:
        return 3 if play.rank > TWO else 1.5 + (play.size - SMALLEST_BOMB) / 2
    if play.rank > TWO:
        return play.size / 2
    return 0 if play.rank >= ACE else -1 if play.size <= 2 else -0.5
