"""draws.json: each step from a seed to a shuffled pile."""

from teahouse_protocol import cards, classic_deal
from teahouse_protocol.draw import Draw, seed_hash

STREAMS = [("mark", 100), ("first-drawer", 4), ("first-bidder", 3), ("opening", 6), ("roll/2/1", 6)]
OFTEN_REJECTS = ("shuffle", 1_500_000_000)  # below() passes over three words in ten
PILES = {"shuffle": cards.DECK, "classic/1": classic_deal.DECK}


def draw_cases():
    seed = bytes(range(32))
    yield _case("protocol-page", "The protocol page's vectors.", seed, {1: b"tea", 2: b"", 3: b"\xff\0"})
    yield _case("no-entropy", "Nobody added bytes.", seed[::-1], {1: b"", 2: b"", 3: b""})
    yield _case(
        "seats-out-of-order",
        "The key takes the seats in rising order, as numbers, whatever order they are listed in.",
        b"\xff" * 32,
        {10: bytes(range(224, 256)), 2: b"\0", 1: b"\x80\0\x7f"},
    )


def _case(name, about, seed, entropy):
    draw = Draw(seed, entropy)

    def first(label, bound):
        stream = draw.stream(label)
        return [stream.below(bound) for _ in range(10)]

    return {
        "name": name,
        "about": about,
        "seed": seed,
        "participants": [{"seat": seat, "entropy": own} for seat, own in entropy.items()],
        "seed_hash": seed_hash(seed),
        "key": draw.key,
        "streams": [
            {"label": label, "words": first(label, 2**32), "n": bound, "below": first(label, bound)}
            for label, bound in [*STREAMS, OFTEN_REJECTS]
        ],
        "piles": [
            {"label": label, "cards": draw.stream(label).shuffled(deck)} for label, deck in PILES.items()
        ],
    }
