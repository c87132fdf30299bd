"""An HDR histogram of durations: any range, three significant figures, and little memory."""

from collections import Counter
from math import ceil

_KEPT_BITS = 11  # so a bucket is at most 1/1024 as wide as its values


class Histogram:
    def __init__(self, kept_bits: int = _KEPT_BITS) -> None:
        self._kept_bits = kept_bits
        self._counts: Counter[int] = Counter()  # by the highest value of each bucket, in microseconds

    def __len__(self) -> int:
        return self._counts.total()

    def add_sample(self, seconds: float, count: int = 1) -> None:
        micros = max(0, round(seconds * 1e6))
        dropped_bits = max(0, micros.bit_length() - self._kept_bits)
        self._counts[micros | ((1 << dropped_bits) - 1)] += count

    def add(self, other: "Histogram") -> None:
        self._counts.update(other._counts)

    def percentile_ms(self, percent: float) -> float | None:
        """The least duration that this share of the samples do not exceed; None without samples."""
        wanted = ceil(round(len(self) * percent / 100, 6))
        for micros, count in sorted(self._counts.items()):
            wanted -= count
            if wanted <= 0:
                return micros / 1000
        return None
