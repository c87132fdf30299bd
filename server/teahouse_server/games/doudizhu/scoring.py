"""Who pays whom, for a deal played out and for an escape. Every result sums to zero."""

from dataclasses import dataclass

from teahouse_server.games.landlord.payments import payments
from teahouse_server.table.game_api import NOBODY, Share

_OPEN_FACTOR = 3
_JOKER_BOMB_FACTOR = 2


def largest_loss(stake: int, seats: int) -> int:
    """A farmer's escape from an open landlord who has played the joker bomb."""
    return _OPEN_FACTOR * _JOKER_BOMB_FACTOR * stake * (seats - 1)


@dataclass(slots=True)
class Contract:
    """What a deal is being played for."""

    seats: range
    stake: int
    landlord: int = NOBODY
    open: bool = False
    joker_bomb: bool = False
    """The landlord has played the joker bomb. A farmer's joker bomb changes no score."""

    def played_out(self, first_out: int) -> dict[int, Share]:
        farmers = self._others(self.landlord)
        if first_out == self.landlord:
            return payments(farmers, [self.landlord], self._winning_unit)
        return payments([self.landlord], farmers, 0 if self.joker_bomb else self._unit)

    def escaped(self, escaper: int) -> dict[int, Share]:
        """The escaper's side loses, and the escaper alone pays for it."""
        if self.landlord in (NOBODY, escaper):
            return payments([escaper], self._others(escaper), self._unit)
        return payments([escaper], [self.landlord], self._winning_unit * (len(self.seats) - 1))

    @property
    def _unit(self) -> int:
        return self.stake * (_OPEN_FACTOR if self.open else 1)

    @property
    def _winning_unit(self) -> int:
        return self._unit * (_JOKER_BOMB_FACTOR if self.joker_bomb else 1)

    def _others(self, seat: int) -> list[int]:
        return [other for other in self.seats if other != seat]
