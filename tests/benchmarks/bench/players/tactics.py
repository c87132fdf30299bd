"""Plausible Dou Dizhu in a few microseconds a move; the server's own bot would make the driver the limit.

A hand is a list of counts by rank. A play is a list of ranks, with an attached pair last.
"""

from teahouse_protocol.cards import ACE, BIG_JOKER

RANKS = range(3, BIG_JOKER + 1)
BOMB = 4
NEARLY_OUT = 8


def lead(hand):
    low = next(rank for rank in RANKS if hand[rank])
    if hand[low] == 2:
        top = low
        while top < ACE and hand[top + 1] in (2, 3):
            top += 1
        if top - low >= 2:
            return sorted([*range(low, top + 1)] * 2)
    if hand[low] == 3 and 2 in hand[: ACE + 1]:
        return [low] * 3 + [hand.index(2)] * 2
    return [low] * hand[low]


def follow(hand, play, cards_left):
    """What to answer to an opponent who has so many cards left; nothing is a pass."""
    low, size = play[0], len(play)
    higher = range(low + 1, BIG_JOKER + 1)
    if low == play[-1]:
        for rank in higher:
            if hand[rank] == size:
                return [rank] * size
        if size >= BOMB:
            return []
    elif size == 5 and 2 in hand:
        for rank in higher:
            if hand[rank] == 3:
                return [rank] * 3 + [hand.index(2)] * 2
    if cards_left <= NEARLY_OUT:
        for rank in RANKS:
            if hand[rank] >= BOMB:
                return [rank] * hand[rank]
    return []
