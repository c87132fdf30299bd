"""The plays of the classic game, by the rules alone and with none of the server's code."""

from collections import Counter

from teahouse_protocol import pb

Classic = pb.Classic

ACE, TWO = 14, 15
ROCKET = [16, 17]
BOMBS = (Classic.KIND_BOMB, Classic.KIND_ROCKET)

# Cards of each rank in the body, its ranks, cards in a wing, and wings for each rank of the body.
SHAPES = {
    Classic.KIND_SINGLE: (1, [1], 0, 0),
    Classic.KIND_PAIR: (2, [1], 0, 0),
    Classic.KIND_TRIPLE: (3, [1], 0, 0),
    Classic.KIND_TRIPLE_SINGLE: (3, [1], 1, 1),
    Classic.KIND_TRIPLE_PAIR: (3, [1], 2, 1),
    Classic.KIND_STRAIGHT: (1, range(5, 13), 0, 0),
    Classic.KIND_PAIR_RUN: (2, range(3, 11), 0, 0),
    Classic.KIND_TRIPLE_RUN: (3, range(2, 7), 0, 0),
    Classic.KIND_PLANE_SINGLES: (3, range(2, 6), 1, 1),
    Classic.KIND_PLANE_PAIRS: (3, range(2, 5), 2, 1),
    Classic.KIND_FOUR_SINGLES: (4, [1], 1, 2),
    Classic.KIND_FOUR_PAIRS: (4, [1], 2, 2),
    Classic.KIND_BOMB: (4, [1], 0, 0),
}


def ranks_of(cards):
    return sorted(card >> 2 for card in cards)


def read_play(ranks):
    """The kind of these sorted ranks and the highest of their body; None if they are no play."""
    if ranks == ROCKET:
        return Classic.KIND_ROCKET, ROCKET[-1]
    if ranks[-2:] == ROCKET:
        return None
    held = Counter(ranks)
    for kind, (width, lengths, wing, wings) in SHAPES.items():
        length, odd = divmod(len(ranks), width + wing * wings)
        if odd or length not in lengths:
            continue
        for top in held:
            body = range(top - length + 1, top + 1)
            whole = (length == 1 or top <= ACE) and all(held[rank] == width for rank in body)
            if whole and all(_may_hang(rank, held[rank], wing, body) for rank in held if rank not in body):
                return kind, top
    return None


def _may_hang(rank, count, wing, body):
    if wing == 2:
        return count == 2
    return count < 3 or (count == 3 and (rank == TWO or rank not in (body[0] - 1, body[-1] + 1)))


def beats(ranks, other):
    (kind, rank), (other_kind, other_rank) = read_play(ranks), read_play(other)
    if kind == other_kind:
        return len(ranks) == len(other) and rank > other_rank
    return kind == Classic.KIND_ROCKET or (kind == Classic.KIND_BOMB and other_kind != Classic.KIND_ROCKET)


def trustee_lead(ranks):
    held = Counter(ranks)
    rocket = ROCKET if ranks[-2:] == ROCKET else []
    loose = [rank for rank in held if held[rank] < 4 and rank not in rocket]
    lowest = min(loose or held)
    return rocket if lowest in rocket else [lowest] * held[lowest]
