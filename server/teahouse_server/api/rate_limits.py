"""How much each connection, address and account may ask for."""

import math
from collections import Counter
from collections.abc import Callable

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.token_buckets import TokenBuckets
from teahouse_server.lobby.close_reasons import REASONS
from teahouse_server.settings.schema import Limits, Rate, Rates

LIGHT, USUAL, HEAVY = 1, 10, 50
"""The weights of requests, of which one unit is about 0.1 ms of the server's time."""

ITEMS_PER_UNIT = 3
RECIPIENTS_PER_UNIT = 8
"""How many items of a long list, and how many people told of something, add one to a weight."""

FRONT = 0.0
"""The position in the queue of hints at a human pace, and of a player who is coming back."""

SWEEP_EVERY_S = 60
FLOOD_PENALTY = 100
"""New connections that an address loses for each one that floods."""
_FREE = Rate(20, 4)
"""Light requests that count against nothing: more than a person at play makes."""
_REFUSALS = Rate(50, 10)
"""Whoever goes on past this many refusals is no longer told why."""


class RateLimits:
    def __init__(self, limits: Limits, rates: Rates, now: Callable[[], float], *, lifted: bool) -> None:
        self._limits = limits
        self._lifted = lifted
        self._buckets = {name: TokenBuckets(getattr(rates, name), now) for name in Rates.__struct_fields__}
        self._refusals = self._buckets["refusals"] = TokenBuckets(_REFUSALS, now)
        self._free = self._buckets["free"] = TokenBuckets(_FREE, now)
        self.fast_bot_ms = 0 if lifted else limits.fast_bot_ms
        self.returning_position = None if lifted else FRONT
        """A connection's first login by token is free and goes first: neighbours cannot keep a seat empty."""
        self._open: Counter[str] = Counter()
        """Connections, by address."""

    # Connections

    def admit(self, address: str) -> str:
        """Count a connection until `release`. Returns the reason if it is one too many."""
        self._open[address] += 1
        if self._lifted:
            return ""
        if self._open[address] > self._limits.connections_per_address:
            return f"One address may have {self._limits.connections_per_address} connections."
        if not self._buckets["connections_per_address"].take(address):
            return REASONS[pb.CLOSE_CODE_TOO_MANY_CONNECTIONS]
        return ""

    def release(self, address: str, connection: object) -> None:
        self._open[address] -= 1
        if not self._open[address]:
            del self._open[address]
        for buckets in (self._buckets["requests"], self._refusals, self._free):
            buckets.forget(connection)

    def count_as_page(self, address: str) -> None:
        """An admitted connection only asked for the page, and so should not keep a player out."""
        if self._buckets["pages_per_address"].take(address):
            self.refund("connections_per_address", address)

    def penalise_flood(self, address: str) -> None:
        buckets = self._buckets["connections_per_address"]
        if not buckets.take(address, FLOOD_PENALTY):
            while buckets.take(address):
                pass

    def may_explain_refusal(self, offender: object) -> bool:
        """Whether one more refusal should be explained, at the price of explaining it."""
        return self._refusals.take(offender)

    # Requests

    def charge(self, connection: object, address: str, weight: int, *, urgent: bool = True) -> float | None:
        """Returns the request's position in the `RequestQueue`, or None if it need not queue.

        Play at a human pace is free, so one neighbour cannot stop an office's games.
        """
        if self._lifted:
            return None
        if weight == LIGHT and self._free.take(connection):
            return None if urgent else FRONT
        self.take("requests", connection, weight)
        self.take("requests_per_address", address, weight)
        return self._buckets["requests"].full_at(connection)

    def take(self, rate: str, key: object, count: int = 1) -> None:
        if not (self._lifted or self._buckets[rate].take(key, count)):
            raise _too_fast(rate, self._buckets[rate].wait_for(key, count))

    def refund(self, rate: str, key: object, count: int = 1) -> None:
        self._buckets[rate].refund(key, count)

    def sweep(self) -> None:
        for buckets in self._buckets.values():
            buckets.sweep()


def _too_fast(rate: str, wait_s: float) -> Refusal:
    return Refusal(
        pb.ERROR_CODE_RATE_LIMITED,
        f"Over the server's limit on {rate.replace('_', ' ')}; wait a while.",
        wait_seconds=max(1, math.ceil(wait_s - 1e-6)),
    )
