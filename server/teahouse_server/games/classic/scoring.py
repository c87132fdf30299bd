"""The multiplier, and who pays whom. Only what was done in sight of all counts."""

from dataclasses import dataclass

from teahouse_protocol.classic_deal import SEATS
from teahouse_server.games.landlord.payments import payments
from teahouse_server.table.game_api import NOBODY, Share

HIGHEST_BID = 3
NO_CAP = 0
_FARMERS = len(SEATS) - 1
_MOST_DOUBLINGS = 14
"""Twelve bombs and the rocket can be played with no hand yet empty, and an escape doubles once more."""


def largest_loss(stake: int, cap: int) -> int:
    return _FARMERS * stake * _capped(HIGHEST_BID << _MOST_DOUBLINGS, cap)


@dataclass(slots=True)
class Contract:
    """What a game is being played for."""

    stake: int
    cap: int
    landlord: int = NOBODY
    bid: int = 0
    bombs: int = 0
    """Those played, with the rocket."""
    spring: bool = False

    @property
    def multiplier(self) -> int:
        return _capped(self.bid << (self.bombs + self.spring), self.cap) if self.landlord else 0

    def played_out(self, first_out: int) -> dict[int, Share]:
        farmers, amount = _others(self.landlord), self.stake * self.multiplier
        if first_out == self.landlord:
            return payments(farmers, [self.landlord], amount)
        return payments([self.landlord], farmers, amount)

    def escaped(self, escaper: int) -> dict[int, Share]:
        """The escaper's side loses, and the escaper alone pays for it."""
        if self.landlord == NOBODY:
            return payments([escaper], _others(escaper), self.stake)
        price = self.stake * _capped(2 * self.multiplier, self.cap)
        if escaper == self.landlord:
            return payments([escaper], _others(escaper), price)
        return payments([escaper], [self.landlord], _FARMERS * price)


def _capped(multiplier: int, cap: int) -> int:
    return multiplier if cap == NO_CAP else min(multiplier, cap)


def _others(seat: int) -> list[int]:
    return [other for other in SEATS if other != seat]
