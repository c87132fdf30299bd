"""How much each connection, address and account may ask for."""

from collections import Counter
from collections.abc import Callable

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.net.allowance import Allowance
from teahouse_server.settings import Limits, Rate, Rates

LIGHT, USUAL, HEAVY = 1, 10, 50
"""The weights of requests, roughly by what they cost the server."""

FLOOD_PENALTY = 100
"""New connections that an address forfeits for each one that floods."""
_FREE = Rate(20, 4)
"""Light requests that count against nothing: more than a person at play makes."""
_REFUSALS = Rate(50, 10)
"""Whoever goes on past this many refusals is no longer told why."""


class Rations:
    def __init__(self, limits: Limits, rates: Rates, now: Callable[[], float], *, lifted: bool) -> None:
        self._limits = limits
        self._lifted = lifted
        self._allowances = {name: Allowance(getattr(rates, name), now) for name in Rates.__struct_fields__}
        self._refusals = self._allowances["refusals"] = Allowance(_REFUSALS, now)
        self._free = self._allowances["free"] = Allowance(_FREE, now)
        self.fast_bot_ms = 0 if lifted else limits.fast_bot_ms
        self._open: Counter[str] = Counter()
        """Connections, by address."""

    # Connections

    def admit(self, address: str) -> str:
        """Count a connection until `release`. Gives the reason if it is one too many."""
        self._open[address] += 1
        if self._lifted:
            return ""
        if self._open[address] > self._limits.connections_per_address:
            return f"One address may have {self._limits.connections_per_address} connections."
        if not self._allowances["connections_per_address"].take(address):
            return "This address is connecting too often."
        return ""

    def release(self, address: str, connection: object) -> None:
        self._open[address] -= 1
        if not self._open[address]:
            del self._open[address]
        for allowance in (self._allowances["requests"], self._refusals, self._free):
            allowance.forget(connection)

    def punish(self, address: str) -> None:
        allowance = self._allowances["connections_per_address"]
        if not allowance.take(address, FLOOD_PENALTY):
            while allowance.take(address):
                pass

    def is_worth_telling(self, offender: object) -> bool:
        """Whether one more refusal should be explained, at the price of explaining it."""
        return self._refusals.take(offender)

    # Requests

    def weigh(self, connection: object, address: str, weight: int) -> None:
        """Play at a human pace is free, so one neighbour cannot stop an office's games."""
        if not (self._lifted or (weight == LIGHT and self._free.take(connection))):
            self.take("requests", connection, weight)
            self.take("requests_per_address", address, weight)

    def take(self, rate: str, key: object, count: int = 1) -> None:
        if not (self._lifted or self._allowances[rate].take(key, count)):
            raise _too_fast(rate)

    def give_back(self, rate: str, key: object) -> None:
        self._allowances[rate].give_back(key)

    def sweep(self) -> None:
        for allowance in self._allowances.values():
            allowance.sweep()


def _too_fast(rate: str) -> Refusal:
    return Refusal(
        pb.ERROR_CODE_RATE_LIMITED, f"Over the server's limit on {rate.replace('_', ' ')}; wait a while."
    )
