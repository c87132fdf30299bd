"""Token buckets."""

from collections.abc import Callable
from itertools import islice

from teahouse_server.settings.schema import Rate

MOST_KEYS = 100_000


class TokenBuckets:
    """One rate, kept for many keys. Each key is one number: the time at which its bucket is full again."""

    __slots__ = ("_full_at", "_now", "_seconds", "_seconds_each")

    def __init__(self, rate: Rate, now: Callable[[], float]) -> None:
        self._seconds = rate.seconds
        self._seconds_each = rate.seconds / rate.burst
        self._now = now
        self._full_at: dict[object, float] = {}

    def take(self, key: object, count: float = 1) -> bool:
        """Take this many if they are there. More than a whole burst takes a whole burst."""
        now = self._now()
        full_at = max(now, self._full_at.get(key, 0)) + min(count * self._seconds_each, self._seconds)
        if full_at - now > self._seconds + 1e-6:
            return False
        self._full_at[key] = full_at
        if len(self._full_at) > MOST_KEYS:  # the oldest get a fresh start, so that memory stays bounded
            for oldest in list(islice(self._full_at, MOST_KEYS // 10)):
                del self._full_at[oldest]
        return True

    def wait_for(self, key: object, count: float = 1) -> float:
        """The seconds until `take` would succeed."""
        cost = min(count * self._seconds_each, self._seconds)
        return max(0, self._full_at.get(key, 0) + cost - self._seconds - self._now())

    def full_at(self, key: object) -> float:
        """Later for a key that has taken more lately."""
        return self._full_at.get(key, 0)

    def refund(self, key: object, count: int = 1) -> None:
        if key in self._full_at:
            self._full_at[key] -= count * self._seconds_each

    def forget(self, key: object) -> None:
        self._full_at.pop(key, None)

    def sweep(self) -> None:
        now = self._now()
        self._full_at = {key: full_at for key, full_at in self._full_at.items() if full_at > now}
