"""How Bo Bing's dice, rolls and cakes are shown."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from teahouse_protocol import pb
from teahouse_terminal.i18n.bobing import BobingSay
from teahouse_terminal.i18n.language import has_symbols

Bobing = pb.Bobing

# By their field names in Bobing.Cakes.
CAKES = {
    "yixiu": BobingSay.YIXIU,
    "erju": BobingSay.ERJU,
    "sijin": BobingSay.SIJIN,
    "sanhong": BobingSay.SANHONG,
    "duitang": BobingSay.DUITANG,
    "zhuangyuan": BobingSay.ZHUANGYUAN,
}

_KINDS = {
    Bobing.KIND_ONE_FOUR: BobingSay.YIXIU,
    Bobing.KIND_TWO_FOURS: BobingSay.ERJU,
    Bobing.KIND_FOUR_ALIKE: BobingSay.SIJIN,
    Bobing.KIND_FOUR_ALIKE_ONE_FOUR: BobingSay.SIJIN_YIXIU,
    Bobing.KIND_FOUR_ALIKE_TWO_FOURS: BobingSay.SIJIN_ERJU,
    Bobing.KIND_THREE_FOURS: BobingSay.SANHONG,
    Bobing.KIND_STRAIGHT: BobingSay.DUITANG,
    Bobing.KIND_SIX_BLACK: BobingSay.SIX_BLACK,
    Bobing.KIND_FOUR_FOURS: BobingSay.FOUR_FOURS,
    Bobing.KIND_FIVE_ALIKE: BobingSay.FIVE_ALIKE,
    Bobing.KIND_FIVE_FOURS: BobingSay.FIVE_FOURS,
    Bobing.KIND_SIX_RED: BobingSay.SIX_RED,
    Bobing.KIND_GOLDEN_FLOWER: BobingSay.GOLDEN_FLOWER,
}
_RED = (1, 4)
_PIPS = {
    1: ("     ", "  o  ", "     "),
    2: ("o    ", "     ", "    o"),
    3: ("o    ", "  o  ", "    o"),
    4: ("o   o", "     ", "o   o"),
    5: ("o   o", "  o  ", "o   o"),
    6: ("o   o", "o   o", "o   o"),
}


def counts(cakes: Bobing.Cakes) -> dict[str, int]:
    return {cake: getattr(cakes, cake) for cake in CAKES}


def list_cakes(held: Mapping[str, int]) -> str:
    """The best first, and none that is not held."""
    return "  ".join(f"{name()} {held[cake]}" for cake, name in reversed(CAKES.items()) if held.get(cake))


def name_of(roll: Bobing.Roll) -> str:
    return _KINDS.get(roll.kind, BobingSay.NOTHING)(rank=roll.rank)


def digits(dice: Sequence[int]) -> Text:
    return Text.assemble(*((str(face), _colour(face)) for face in dice))


def claim_digits(roll: Bobing.Roll) -> Text:
    """Players write 444426, whatever order the dice fell in."""
    dice = list(roll.dice)
    return digits(sorted(dice, key=lambda face: (-dice.count(face), face)))


def small_dice(dice: Sequence[int]) -> Text:
    """With the digits beside them, since many fonts draw these very small."""
    if not has_symbols():
        return Text.assemble(*((f"[{face}]", _colour(face)) for face in dice))
    return Text.assemble(*((f"{'⚀⚁⚂⚃⚄⚅'[face - 1]} ", _colour(face)) for face in dice), " ", digits(dice))


def large_dice(dice: Sequence[int]) -> list[Text]:
    """Three rows, and eight columns a die. The edges keep them apart where there is no colour."""
    pip, edge = "●│" if has_symbols() else "o|"
    rows = [Text(), Text(), Text()]
    for face in dice:
        for row, pips in zip(rows, _PIPS[face], strict=True):
            row.append(edge, "bright_white on bright_white")
            row.append(pips.replace("o", pip), f"{'red' if face in _RED else 'black'} on bright_white")
            row.append(edge, "bright_white on bright_white").append(" ")
    return rows


def _colour(face: int) -> str:
    return "bright_red" if face in _RED else ""
