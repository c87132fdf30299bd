"""Which callers are let in, whatever they go on to speak.

- Room is kept for every offline seat. Nobody knows who a caller is before the login, so while a seat is
  offline, a caller past a limit has a few seconds to log in to one.
- Past `limits.connections` there are a few extra sockets, for that and for saying why a caller is refused.
  When those are taken too, nothing is accepted and callers wait in the system's queue.
- If callers go on waiting, no offline seat is blamed. An address's own limits excuse nobody, since a
  player can trip them at will.
"""

import logging
import math
from collections import Counter
from typing import NamedTuple

from twisted.internet.interfaces import IReactorTime
from twisted.protocols.policies import WrappingFactory

from teahouse_protocol import pb
from teahouse_server.api.request import Context
from teahouse_server.api.token_buckets import TokenBuckets
from teahouse_server.lobby.close_reasons import with_reason
from teahouse_server.settings.schema import Rate

log = logging.getLogger(__name__)

FEWEST_EXTRA_SOCKETS, MOST_EXTRA_SOCKETS = 8, 256
METRICS_SOCKETS = 4
SURPLUS_S = 5
"""For a caller past a limit to finish the handshake and ask to log in."""
SURPLUS_LOGIN_S = 30
"""For that login to be answered, since a password may wait its turn."""
SHUT_OUT_S = 20
"""Callers who cannot be accepted for this long are more than a passing crowd."""
_RETRY_S = 10
"""A client that is reconnecting calls more often than this."""
_RETURNS = Rate(200, 1)
"""Handshakes in all for addresses that would be dropped unheard, had they no offline seat."""


class Surplus(NamedTuple):
    """Why a caller is one too many."""

    code: pb.CloseCode.ValueType
    reason: str


FULL = Surplus(*with_reason(pb.CLOSE_CODE_SERVER_FULL))


def extra_sockets(connections: int) -> int:
    return min(MOST_EXTRA_SOCKETS, max(FEWEST_EXTRA_SOCKETS, connections // 16))


def connections_within(sockets: int) -> int:
    """The limit on connections that leaves its extra sockets within this many."""
    return sockets - extra_sockets(sockets)


class Admission:
    def __init__(self, context: Context, clock: IReactorTime) -> None:
        self.sockets = 0
        self._context = context
        self._clock = clock
        self._by_address: Counter[str] = Counter()
        self._returns = TokenBuckets(_RETURNS, clock.seconds)
        self._waiting_since = self._last_waiting = -math.inf
        self._shut_out = False

    # Accepting

    def free_sockets(self) -> int:
        connections = self._context.limits.connections
        return connections + extra_sockets(connections) - self.sockets

    def could_not_accept(self) -> None:
        """Somebody is calling, and there is no socket or no file for them."""
        now = self._clock.seconds()
        if now - self._last_waiting > _RETRY_S:
            self._waiting_since, self._shut_out = now, False
        self._last_waiting = now
        if now - self._waiting_since < SHUT_OUT_S:
            return
        if not self._shut_out:
            self._shut_out = True
            log.warning("Callers cannot be accepted, with %d sockets open; see ulimit -n", self.sockets)
        most = self._context.limits.connections / 2  # an address with more has filled the server itself
        for account_id, address in list(self._context.presence.offline_seats.items()):
            if self._by_address[address] <= most:
                self._context.tables.excuse(account_id)

    # Counting

    def opened(self) -> Surplus | None:
        """Count a socket until `closed`."""
        self.sockets += 1
        kept = len(self._context.presence.offline_seats)
        return FULL if self.sockets + kept > self._context.limits.connections else None

    def identified(self, address: str) -> Surplus | None:
        """Count it against its address too, which behind a proxy is known only from the request."""
        self._by_address[address] += 1
        reason = self._context.rate_limits.admit(address)
        return Surplus(pb.CLOSE_CODE_TOO_MANY_CONNECTIONS, reason) if reason else None

    def closed(self, address: str, connection: object) -> None:
        self.sockets -= 1
        if address:
            self._context.rate_limits.release(address, connection)
            self._by_address[address] -= 1
            if not self._by_address[address]:
                del self._by_address[address]

    # Callers past a limit

    @property
    def expects_players(self) -> bool:
        return bool(self._context.presence.offline_seats)

    def worth_a_handshake(self, address: str, address_is_over: bool) -> bool:
        """Otherwise the caller is dropped at once. The address is empty for a proxy."""
        context = self._context
        in_kept_room = self.sockets <= context.limits.connections and not address_is_over
        return (
            (self.expects_players and (in_kept_room or not address))
            or context.rate_limits.may_explain_refusal(address)
            or (context.presence.has_offline_seat(address) and self._returns.take(None))
        )


class MetricsAdmission(WrappingFactory):
    """The metrics port has a few sockets of its own, so it neither takes the players' nor waits for them."""

    noisy = False

    def free_sockets(self) -> int:
        return METRICS_SOCKETS - len(self.protocols)

    def could_not_accept(self) -> None:
        """No player is kept out by this."""
