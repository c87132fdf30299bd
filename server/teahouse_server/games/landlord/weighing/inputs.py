"""What the expert's network is shown, besides the named features."""

import numpy as np
from numpy.typing import NDArray

from teahouse_protocol.cards import BIG_JOKER, RANKS, THREE
from teahouse_server.games.landlord.search.course import NEVER_PASSED
from teahouse_server.games.landlord.weighing.batch import Batch, Floats, Ints, Options
from teahouse_server.games.landlord.weighing.counting import NO_PLAY, Counting
from teahouse_server.games.landlord.weighing.features import SITUATIONS, situations

_SIZE_STEPS = np.array([1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 22])
_MOST_LEVELS = 6


def side_by_side(*parts: NDArray[np.generic]) -> Floats:
    """One row for each entry of their first axis."""
    return np.concatenate([part.reshape(len(part), -1) for part in parts], axis=1, dtype=np.float32)


def levels(counts: Ints, copies: int) -> NDArray[np.bool_]:
    """For each rank, whether there are 1 or more, 2 or more, and so on."""
    return counts[..., None, :] > np.arange(min(copies, _MOST_LEVELS))[:, None]


def size_levels(sizes: Ints) -> NDArray[np.bool_]:
    return sizes[..., None] <= _SIZE_STEPS


def of_table(batch: Batch) -> Floats:
    """What every seat can see of the present trick."""
    width, length, top, size = batch.to_beat[:, :, None]
    return side_by_side(
        situations(batch)[:, None] == np.arange(SITUATIONS),
        size_levels(batch.sizes),
        batch.sizes / 16,
        batch.is_landlord,
        batch.is_owner,
        batch.is_void,
        width == np.arange(1, 6),
        length / 4,
        top > np.arange(THREE, BIG_JOKER),
        size / 5,
        batch.bombs / 2,
        batch.landlords_jokers,
    )


def of_positions(batch: Batch, counting: Counting) -> Floats:
    copies, pairs = counting.bodies.copies, counting.bodies.index[2, 1, THREE : THREE + len(RANKS) - 2]
    passes = batch.passes[:, 1:]
    return side_by_side(
        of_table(batch),
        levels(batch.hand, copies),
        levels(batch.unseen + batch.known[:, 1:].sum(1), copies),
        batch.shown / 2,
        batch.played / 3,
        batch.led[:, 1:] / 2,
        batch.last[:, 1:] / 2,
        passes != NEVER_PASSED,
        np.maximum(BIG_JOKER - passes, 0) / len(RANKS),
        counting.beats[:, :, [NO_PLAY, *counting.bodies.singles[6:-1], *pairs[4:]]],
    )


def of_options(options: Options, chosen: Ints, features: Floats, copies: int) -> Floats:
    return side_by_side(
        features[chosen] / 2, levels(options.cards[chosen], 4), levels(options.rest[chosen], copies)
    )
