"""What six dice are, and what they win."""

from collections.abc import Sequence
from enum import IntEnum, StrEnum
from typing import NamedTuple

from teahouse_protocol import pb


class Cake(StrEnum):
    """The values are the fields of the protocol's Cakes."""

    YIXIU = "yixiu"
    ERJU = "erju"
    SIJIN = "sijin"
    SANHONG = "sanhong"
    DUITANG = "duitang"
    ZHUANGYUAN = "zhuangyuan"


FULL_SET = {
    Cake.YIXIU: 32,
    Cake.ERJU: 16,
    Cake.SIJIN: 8,
    Cake.SANHONG: 4,
    Cake.DUITANG: 2,
    Cake.ZHUANGYUAN: 1,
}


class Kind(IntEnum):
    """From FOUR_FOURS on these are claims to 状元, lowest first."""

    NOTHING = pb.Bobing.KIND_NOTHING
    ONE_FOUR = pb.Bobing.KIND_ONE_FOUR
    TWO_FOURS = pb.Bobing.KIND_TWO_FOURS
    FOUR_ALIKE = pb.Bobing.KIND_FOUR_ALIKE
    FOUR_ALIKE_ONE_FOUR = pb.Bobing.KIND_FOUR_ALIKE_ONE_FOUR
    FOUR_ALIKE_TWO_FOURS = pb.Bobing.KIND_FOUR_ALIKE_TWO_FOURS
    THREE_FOURS = pb.Bobing.KIND_THREE_FOURS
    STRAIGHT = pb.Bobing.KIND_STRAIGHT
    SIX_BLACK = pb.Bobing.KIND_SIX_BLACK
    FOUR_FOURS = pb.Bobing.KIND_FOUR_FOURS
    FIVE_ALIKE = pb.Bobing.KIND_FIVE_ALIKE
    FIVE_FOURS = pb.Bobing.KIND_FIVE_FOURS
    SIX_RED = pb.Bobing.KIND_SIX_RED
    GOLDEN_FLOWER = pb.Bobing.KIND_GOLDEN_FLOWER


PRIZES = {
    Kind.ONE_FOUR: (Cake.YIXIU,),
    Kind.TWO_FOURS: (Cake.ERJU,),
    Kind.FOUR_ALIKE: (Cake.SIJIN,),
    Kind.FOUR_ALIKE_ONE_FOUR: (Cake.SIJIN, Cake.YIXIU),
    Kind.FOUR_ALIKE_TWO_FOURS: (Cake.SIJIN, Cake.ERJU),
    Kind.THREE_FOURS: (Cake.SANHONG,),
    Kind.STRAIGHT: (Cake.DUITANG,),
}


class RollValue(NamedTuple):
    """What a roll counts as. Of two claims to 状元, the greater value wins."""

    kind: Kind
    rank: int = 0

    @property
    def is_claim(self) -> bool:
        return self.kind >= Kind.FOUR_FOURS


def classify(dice: Sequence[int]) -> RollValue:
    fours = dice.count(4)
    face = max(dice, key=dice.count)
    alike = dice.count(face)
    rest = sum(dice) - alike * face
    if alike == 6:
        return RollValue(Kind.SIX_RED if face in (1, 4) else Kind.SIX_BLACK)
    if alike == 5:
        return RollValue(Kind.FIVE_FOURS if face == 4 else Kind.FIVE_ALIKE, rest)
    if fours == 4:
        return RollValue(Kind.GOLDEN_FLOWER) if rest == 2 else RollValue(Kind.FOUR_FOURS, rest)
    if alike == 4:
        return RollValue((Kind.FOUR_ALIKE, Kind.FOUR_ALIKE_ONE_FOUR, Kind.FOUR_ALIKE_TWO_FOURS)[fours])
    if alike == 1:
        return RollValue(Kind.STRAIGHT)
    return RollValue((Kind.NOTHING, Kind.ONE_FOUR, Kind.TWO_FOURS, Kind.THREE_FOURS)[fours])
