"""Both games' plays, and a minimax, written plainly and with none of the server's code.

Cards are strings in the arena's notation, from low to high. Seats are numbered from 0.
"""

from collections import Counter
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

ORDER = "3456789TJQKA2SX"
DECKS = {"classic": ORDER[:-2] * 4 + "SX", "doudizhu": ORDER[:-2] * 8 + "SSXX"}
JOKERS = {"classic": "SX", "doudizhu": "SSXX"}
BOMB = "bomb"

# A body's cards of each rank, fewest and most ranks, and highest; a wing's cards, and wings for a rank.
_GROUPS = [(width, 1, 1, "X", 0, 0) for width in (1, 2, 3)]
SHAPES = {
    "classic": [
        *_GROUPS,
        (1, 5, 12, "A", 0, 0),
        (2, 3, 10, "A", 0, 0),
        (3, 2, 6, "A", 0, 0),
        *[(3, 1, 1, "2", wing, 1) for wing in (1, 2)],
        *[(3, 2, 5, "A", wing, 1) for wing in (1, 2)],
        *[(4, 1, 1, "2", wing, 2) for wing in (1, 2)],
    ],
    "doudizhu": [*_GROUPS, (2, 3, 12, "A", 0, 0), (3, 2, 13, "2", 0, 0), (3, 1, 8, "2", 2, 1)],
}


class Play(NamedTuple):
    kind: object
    """`BOMB`, or its shape and number of ranks."""
    power: tuple
    cards: str


def in_order(cards):
    return "".join(sorted(cards, key=ORDER.index))


def minus(cards, taken):
    for card in taken:
        cards = cards.replace(card, "", 1)
    return cards


def bombs(game, hand):
    if JOKERS[game] in hand:
        yield Play(BOMB, (9, 0), JOKERS[game])
    for rank, count in Counter(hand).items():
        for size in range(4, count + 1):
            yield Play(BOMB, (size, ORDER.index(rank)), rank * size)


def plays(game, hand, to_beat=None, void=False):
    """Every legal play, lazily."""
    if not void:
        for bomb in bombs(game, hand):
            if not to_beat or to_beat.kind != BOMB or bomb.power > to_beat.power:
                yield bomb
    if to_beat is None:
        for shape in SHAPES[game]:
            for length in range(shape[1], min(shape[2], len(hand) // shape[0]) + 1):
                yield from _of_kind(hand, shape, length, 0)
    elif to_beat.kind != BOMB:
        yield from _of_kind(hand, *to_beat.kind, to_beat.power[0] + 1)


def _of_kind(hand, shape, length, lowest_top):
    width, _, _, highest, wing, wings = shape
    for top in range(max(length - 1, lowest_top), ORDER.index(highest) + 1):
        ranks = ORDER[top - length + 1 : top + 1]
        if all(rank * width in hand for rank in ranks):
            beside = ORDER[max(top - length, 0) : top + 2].replace("2", "")
            for attached in _wings(hand, ranks, beside, wing, wings * length):
                yield Play((shape, length), (top,), in_order(ranks * width + attached))


def _wings(hand, body, beside, wing, count):
    spare = [card for card in hand if card not in body]
    if wing == 2:
        pairs = [rank for rank in dict.fromkeys(spare) if rank * 2 in hand]
        return ["".join(chosen) * 2 for chosen in combinations(pairs, count)]
    choices = dict.fromkeys("".join(chosen) for chosen in combinations(spare, count))
    return [
        cards
        for cards in choices
        if "SX" not in cards and all(cards.count(rank) < (3 if rank in beside else 4) for rank in cards)
    ]


@lru_cache(100_000)
def read(game, cards):
    return next((play for play in plays(game, cards) if play.cards == cards), None)


def landlord_wins(game, hands, turn, to_beat=None, owner=0, void_seat=None):
    """With every hand open. The landlord is seat 0."""

    @cache
    def wins(hands, turn, to_beat, owner):
        if not hands[owner]:
            return owner == 0
        to_beat, following = None if turn == owner else to_beat, (turn + 1) % len(hands)
        lines = [
            ((*hands[:turn], minus(hands[turn], play.cards), *hands[turn + 1 :]), following, play, turn)
            for play in plays(game, hands[turn], to_beat, turn == void_seat)
        ]
        if to_beat:
            lines.append((hands, following, to_beat, owner))
        return (any if turn == 0 else all)(wins(*line) for line in lines)

    return wins(tuple(hands), turn, to_beat, owner)
