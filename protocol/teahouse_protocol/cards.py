"""Dou Dizhu's cards as numbers, and the one notation for them: `3 4 5 6 7 8 9 T J Q K A 2 S X`.

A rank is 3 to 17, in that order. A card is rank * 4 + suit, so sorting cards sorts them by rank.
"""

import re
from collections.abc import Iterable, Sequence

from teahouse_protocol.spoken import phrase_of, spell_out, unknown_character

THREE = 3
ACE = 14
TWO = 15
SMALL_JOKER = 16
BIG_JOKER = 17
RANKS = range(THREE, BIG_JOKER + 1)

DECK: tuple[int, ...] = tuple(
    sorted([*range(THREE * 4, SMALL_JOKER * 4), SMALL_JOKER * 4, BIG_JOKER * 4] * 2)
)
"""The 108 cards, sorted."""

_LETTERS = dict(zip(RANKS, "3456789TJQKA2SX", strict=True))
_SPELLINGS = {
    **{letter: rank for rank, letter in _LETTERS.items()},
    **{letter.lower(): rank for rank, letter in _LETTERS.items()},
    "10": 10,
    "0": 10,
    "小王": SMALL_JOKER,
    "大王": BIG_JOKER,
}
# Not NFKC and upper(), which would also read "²" as a 2 and "ß" as a pair of jokers.
FROM_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_IGNORED = re.compile(r"[\s,、+]")
_LONGEST_QUOTE = 40
_TOKEN = re.compile("10|小王|大王|.")


class Unreadable(ValueError):
    """The text is not card notation. Whether readable cards make a play is another question."""

    def __init__(self, text: str) -> None:
        super().__init__(
            f"{text!r} is not a card or a clear set of cards; the cards are {' '.join(_LETTERS.values())}, "
            "as in 55544 or 三个5带对4"
        )
        self.text = text


def rank_of(card: int) -> int:
    return card >> 2


def ranks_of(cards: Sequence[int]) -> bytes:
    """The rank of each card, in the order given."""
    return bytes(cards[:]).translate(_RANK_OF_BYTE)  # a protobuf list is quicker to slice than to iterate


_RANK_OF_BYTE = bytes(map(rank_of, range(256)))


def suit_of(card: int) -> int:
    """Spades 0, hearts 1, clubs 2, diamonds 3; 0 for a joker."""
    return card & 3


def read_ranks(text: str) -> list[int]:
    """The ranks that a person typed, sorted; none for a blank text.

    Order, letter case and width do not matter, and spaces, commas and `+` are ignored.
    `10` and `0` mean `T`, 小王 means `S` and 大王 means `X`. Cards may also be given
    as they are said: 对3, 三个5带对4, 3到7.
    """
    phrase = phrase_of(text.translate(FROM_FULL_WIDTH))
    tokens = _TOKEN.findall(_IGNORED.sub("", phrase))
    if not all(token in _SPELLINGS for token in tokens):
        if (letters := spell_out(phrase)) is None:
            raise Unreadable(unknown_character(phrase) or phrase.strip()[:_LONGEST_QUOTE])
        tokens = list(letters)
    return sorted(_SPELLINGS[token] for token in tokens)


def write_ranks(ranks: Iterable[int]) -> str:
    """One letter for each rank, in the order given."""
    return "".join(_LETTERS[rank] for rank in ranks)
