"""The fair draw, repeated from a result's revealed seed with none of the server's code."""

import hmac
from itertools import count
from struct import unpack


def key_of(result):
    added = sorted((each.seat, each.entropy) for each in result.game.participants if each.entropy)
    text = b"teahouse-draw-v1" + b"".join(bytes([seat, len(own)]) + own for seat, own in added)
    return hmac.digest(result.seed, text, "sha256")


def stream(key, label):
    for block in count():
        yield from unpack(">8I", hmac.digest(key, f"{label}\0".encode() + block.to_bytes(4), "sha256"))


def below(words, bound):
    return next(word % bound for word in words if word < 2**32 - 2**32 % bound)


def shuffled(words, items):
    pile = list(items)
    for place in reversed(range(1, len(pile))):
        other = below(words, place + 1)
        pile[place], pile[other] = pile[other], pile[place]
    return pile
