"""How Bo Bing's dice, rolls and cakes are shown."""

import sys
from collections.abc import Mapping, Sequence

from rich.text import Text

from teahouse_client.words import Say
from teahouse_protocol import pb

Bobing = pb.Bobing

# By their field names in Bobing.Cakes.
CAKES = {
    "yixiu": Say.BB_YIXIU,
    "erju": Say.BB_ERJU,
    "sijin": Say.BB_SIJIN,
    "sanhong": Say.BB_SANHONG,
    "duitang": Say.BB_DUITANG,
    "zhuangyuan": Say.BB_ZHUANGYUAN,
}

_KINDS = {
    Bobing.KIND_ONE_FOUR: Say.BB_YIXIU,
    Bobing.KIND_TWO_FOURS: Say.BB_ERJU,
    Bobing.KIND_FOUR_ALIKE: Say.BB_SIJIN,
    Bobing.KIND_FOUR_ALIKE_ONE_FOUR: Say.BB_SIJIN_YIXIU,
    Bobing.KIND_FOUR_ALIKE_TWO_FOURS: Say.BB_SIJIN_ERJU,
    Bobing.KIND_THREE_FOURS: Say.BB_SANHONG,
    Bobing.KIND_STRAIGHT: Say.BB_DUITANG,
    Bobing.KIND_SIX_BLACK: Say.BB_SIX_BLACK,
    Bobing.KIND_FOUR_FOURS: Say.BB_FOUR_FOURS,
    Bobing.KIND_FIVE_ALIKE: Say.BB_FIVE_ALIKE,
    Bobing.KIND_FIVE_FOURS: Say.BB_FIVE_FOURS,
    Bobing.KIND_SIX_RED: Say.BB_SIX_RED,
    Bobing.KIND_GOLDEN_FLOWER: Say.BB_GOLDEN_FLOWER,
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
    return _KINDS.get(roll.kind, Say.BB_NOTHING)(rank=roll.rank)


def digits(dice: Sequence[int]) -> Text:
    return Text.assemble(*((str(face), _colour(face)) for face in dice))


def claim_digits(roll: Bobing.Roll) -> Text:
    """Players write 444426, whatever order the dice fell in."""
    dice = list(roll.dice)
    return digits(sorted(dice, key=lambda face: (-dice.count(face), face)))


def small_dice(dice: Sequence[int]) -> Text:
    """With the digits beside them, since many fonts draw these very small."""
    if not _unicode():
        return Text.assemble(*((f"[{face}]", _colour(face)) for face in dice))
    return Text.assemble(*((f"{'⚀⚁⚂⚃⚄⚅'[face - 1]} ", _colour(face)) for face in dice), " ", digits(dice))


def large_dice(dice: Sequence[int]) -> list[Text]:
    """Three rows, and eight columns a die. The edges keep them apart where there is no colour."""
    pip, edge = "●│" if _unicode() else "o|"
    rows = [Text(), Text(), Text()]
    for face in dice:
        for row, pips in zip(rows, _PIPS[face], strict=True):
            row.append(edge, "bright_white on bright_white")
            row.append(pips.replace("o", pip), f"{'red' if face in _RED else 'black'} on bright_white")
            row.append(edge, "bright_white on bright_white").append(" ")
    return rows


def _colour(face: int) -> str:
    return "bright_red" if face in _RED else ""


def _unicode() -> bool:
    return sys.stdout.encoding.lower().startswith("utf")
