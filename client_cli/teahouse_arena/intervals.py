"""95% intervals."""

import math
import statistics
from collections.abc import Sequence

_Z_95 = 1.96


def wilson(wins: Sequence[float]) -> list[float]:
    """For the mean of samples from 0 to 1."""
    count, rate = len(wins), statistics.fmean(wins)
    centre = rate + _Z_95**2 / (2 * count)
    margin = _Z_95 * math.sqrt(rate * (1 - rate) / count + _Z_95**2 / (4 * count**2))
    return [min(1.0, max(0.0, (centre + side * margin) / (1 + _Z_95**2 / count))) for side in (-1, 1)]


def mean_interval(samples: Sequence[float]) -> list[float] | None:
    """By the normal approximation. One sample has none."""
    if len(samples) < 2:
        return None
    margin = _Z_95 * statistics.stdev(samples) / math.sqrt(len(samples))
    return [statistics.fmean(samples) + side * margin for side in (-1, 1)]
