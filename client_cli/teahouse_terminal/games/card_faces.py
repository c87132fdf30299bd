"""Playing cards as text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.cells import set_cell_size
from rich.text import Text

from teahouse_protocol.cards import BIG_JOKER, RANKS, SMALL_JOKER, rank_of, suit_of, write_ranks
from teahouse_terminal.i18n.doudizhu import DdzSay
from teahouse_terminal.i18n.language import has_symbols
from teahouse_terminal.text.fitting import Aligned, Essential

LABEL_COLUMNS = 11


def card_name(card: int) -> str:
    return _ranks([card]) + _suit(card).strip()


def own_hand(cards: Sequence[int]) -> list[Text]:
    if not cards:
        return []
    return [
        Essential.assemble(labelled(DdzSay.HAND(), _faces(cards))),
        Aligned.assemble(labelled("", _faces(cards, suits=True))),
    ]


def counter(left: Counter[int]) -> list[Text]:
    """Where four or more of a rank are unseen, a bomb may be."""
    counts = [
        Text(str(left[rank]), "yellow" if left[rank] >= 4 else "") if left[rank] > 0 else Text(".", "dim")
        for rank in RANKS
    ]
    return [
        Aligned.assemble(labelled(DdzSay.UNSEEN(), Text("  ".join(write_ranks(RANKS)), "dim"))),
        Aligned.assemble(labelled("", Text("  ").join(counts))),
    ]


def main_part_first(ranks: Sequence[int]) -> str:
    """Players write 99933, not 33999."""
    return write_ranks(sorted(ranks, key=lambda rank: (-ranks.count(rank), rank)))


def _ranks(cards: Iterable[int]) -> str:
    return write_ranks(map(rank_of, cards))


def labelled(label: str, content: Text) -> Text:
    return Text.assemble(set_cell_size(label, LABEL_COLUMNS), content)


def grouped(cards: Iterable[int], *, suits: bool = False) -> Text:
    """One column for each card and a space between ranks, so that 42 cards fit on a line."""
    groups = [
        Text.assemble(*((_suit(card) if suits else _ranks([card]), _colour(card)) for card in group))
        for _, group in groupby(cards, rank_of)
    ]
    return Text(" ").join(groups)


def _faces(cards: Sequence[int], *, suits: bool = False) -> Text:
    """The same on white, like cards in a fan."""
    row = Text()
    for _, group in groupby(cards, rank_of):
        for card in group:
            ink = "red" if _colour(card) else "black"
            row.append(_suit(card) if suits else _ranks([card]), f"{ink} on bright_white")
        row.append(" ")
    return row[:-1]


def _suit(card: int) -> str:
    if rank_of(card) >= SMALL_JOKER:
        return " "
    return ("♠♥♣♦" if has_symbols() else "shcd")[suit_of(card)]


def _colour(card: int) -> str:
    return "bright_red" if suit_of(card) % 2 or rank_of(card) == BIG_JOKER else ""
