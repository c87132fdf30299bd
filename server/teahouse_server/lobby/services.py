"""What every part of the lobby may use."""

from collections.abc import Callable
from dataclasses import dataclass

from twisted.internet.interfaces import IReactorTime

from teahouse_server.counters import Counters
from teahouse_server.days import Calendar
from teahouse_server.node import Node
from teahouse_server.settings.schema import FairPlay
from teahouse_server.storage.group_commit import Store


@dataclass(frozen=True, slots=True)
class Services:
    node: Node
    clock: IReactorTime
    """Monotonic."""
    epoch: Callable[[], int]
    """The time of day, for what is stored."""
    store: Store
    counters: Counters
    calendar: Calendar
    fair_play: FairPlay
    """As it applies in this mode."""
