"""The server's own budget for requests, so that no number of readers can hold up play.

The rate limits bound what one connection or address may ask. This bounds what all of them together get
in one turn of the reactor and in one commit. A request beyond it waits, and is never refused: the
connection that has asked for least lately goes first. Moves at a human pace do not come here at all.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from heapq import heappop, heappush
from itertools import count

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from teahouse_server.runtime.node import Node
from teahouse_server.settings.schema import Rate
from teahouse_server.storage.engine.group_commit import Store

LONGEST_TURN_S = 0.005
"""Weights are estimates; on a slow machine this ends a turn first."""
SECONDS_PER_UNIT = 0.0001
PAUSE_S = 0.002
WEIGHT_PER_STORED_REQUEST = 10


class RequestQueue:
    def __init__(self, rate: Rate, clock: IReactorTime, node: Node, store: Store) -> None:
        self._rate = rate
        self._clock = clock
        self._node = node
        self._store = store
        self._most_per_commit = max(1, rate.burst // WEIGHT_PER_STORED_REQUEST)
        self._refilled_at = 0.0
        self._waiting: list[tuple[float, int, int, Deferred[None]]] = []
        """A heap, with at most one request of each connection."""
        self._arrivals = count()
        self._scheduled = False

    def __len__(self) -> int:
        return len(self._waiting)

    def enter(self, position: float, weight: int) -> Deferred[None] | None:
        """None if the request may start now; otherwise, what fires when it may. Low positions go first."""
        if not self._waiting and self._has_room():
            self.spend(weight)
            return None
        turn: Deferred[None] = Deferred()
        heappush(self._waiting, (position, next(self._arrivals), weight, turn))
        self._schedule()
        return turn

    def spend(self, weight: float) -> None:
        """The budget may go into debt, so that a request of any weight gets its turn."""
        seconds = weight * self._rate.seconds / self._rate.burst
        self._refilled_at = max(self._refilled_at, self._clock.seconds()) + seconds

    @contextmanager
    def timing(self) -> Iterator[None]:
        """Spend what some work really takes, where no weight could foretell it."""
        began = self._clock.seconds()
        yield
        self.spend((self._clock.seconds() - began) / SECONDS_PER_UNIT)

    def _has_room(self) -> bool:
        if self._refilled_at - self._clock.seconds() >= self._rate.seconds:
            return False
        # While storage is failing requests are refused, and should hear so at once.
        return self._node.storage_failing or self._store.requests_waiting < self._most_per_commit

    def _schedule(self) -> None:
        if self._waiting and not self._scheduled:
            self._scheduled = True
            self._clock.callLater(PAUSE_S, self._start_some)

    def _start_some(self) -> None:
        deadline = self._clock.seconds() + LONGEST_TURN_S
        while self._waiting and self._has_room() and self._clock.seconds() < deadline:
            _, _, weight, turn = heappop(self._waiting)
            self.spend(weight)
            turn.callback(None)
        self._scheduled = False
        self._schedule()
