"""One seat's part in a game: its cakes, and its claim to 状元."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from teahouse_protocol import pb
from teahouse_server.games.bobing.rolls import Cake, RollValue

SIX_RED = "six_red"


class Claim(NamedTuple):
    """A roll that may win 状元. The highest value leads, and between equals the earlier roll."""

    value: RollValue
    seniority: int
    """Higher for the earlier roll."""
    dice: Sequence[int]


@dataclass(slots=True, eq=False)
class Player:
    seat: int
    rolls: int = 0
    cakes: Counter[Cake] = field(default_factory=Counter)
    claim: Claim | None = None
    lost_claim: Claim | None = None
    """The one that they had on going out."""
    out: pb.Bobing.Out.ValueType = pb.Bobing.OUT_UNSPECIFIED
    six_red: bool = False

    def winnings(self) -> dict[str, int]:
        return {**{cake.value: count for cake, count in self.cakes.items()}, SIX_RED: int(self.six_red)}

    def tallies(self, *, won: bool) -> dict[str, int]:
        """状元 counts titles, however many prizes came with this one."""
        return self.winnings() | ({Cake.ZHUANGYUAN.value: 1} if won else {})
