"""The state of this server process, which the rest of the code reads and only these methods change."""

from collections import defaultdict
from collections.abc import Callable
from enum import Enum, auto
from typing import Protocol

from sqlalchemy import Connection

from teahouse_server.runtime.health import Health


class Phase(Enum):
    SERVING = auto()
    HANDING_OVER = auto()
    """Its tables are halted, and go to other nodes once all that they did is stored."""
    STOPPING = auto()


class Event(Enum):
    STORAGE_HEALTH_CHANGED = auto()
    DRAINING_CHANGED = auto()
    HALTED = auto()
    LEASE_ENDED = auto()
    ADOPTED = auto()
    """What was stored is now this node's to run, after a start or another node's failure."""


class LeaseLost(Exception):
    """The node's lease has expired, and its tables may be another's."""


class Lease(Protocol):
    """A node's right to write to a database that several share. A single server has none."""

    @property
    def node_id(self) -> int: ...

    def renew(self, connection: Connection) -> bool:
        """Every transaction's first statement. Raises `LeaseLost`.

        False if the last commit did happen, although `confirm` was not called for it.
        """

    def confirm(self) -> None:
        """The transaction has committed."""


class Node:
    def __init__(self) -> None:
        self.phase = Phase.SERVING
        self.draining = False
        """No new game begins."""
        self.storage_failing = False
        self.url = ""
        """Where clients reach this server, once it is listening."""
        self.lease: Lease | None = None
        self.conflict = ""
        """Why it cannot join its cluster again."""
        self.health = Health()
        self._subscribers: defaultdict[Event, list[Callable[[], None]]] = defaultdict(list)

    @property
    def halted(self) -> bool:
        """Requests go unanswered: their clients will send them again after reconnecting."""
        return self.phase is not Phase.SERVING

    @property
    def id(self) -> int | None:
        return None if self.lease is None else self.lease.node_id

    def subscribe(self, event: Event, *callbacks: Callable[[], None]) -> None:
        """They are called in this order, after the change."""
        self._subscribers[event] += callbacks

    def enter(self, phase: Phase) -> None:
        """A node that is stopping stays so."""
        if self.phase is not Phase.STOPPING:
            self.phase = phase
            if self.halted:
                self._publish(Event.HALTED)

    def set_draining(self, draining: bool) -> None:
        self.draining = draining
        self._publish(Event.DRAINING_CHANGED)

    def set_storage_failing(self, failing: bool) -> None:
        self.storage_failing = failing
        self._publish(Event.STORAGE_HEALTH_CHANGED)

    def begin_lease(self, lease: Lease) -> None:
        self.lease = lease

    def end_lease(self) -> None:
        self.lease = None
        self._publish(Event.LEASE_ENDED)

    def note_adoption(self) -> None:
        self._publish(Event.ADOPTED)

    def _publish(self, event: Event) -> None:
        for callback in self._subscribers[event]:
            callback()
