"""The process's own facilities, for every part of the server. A request's `Context` extends them."""

from collections.abc import Callable
from dataclasses import dataclass

from twisted.internet.interfaces import IReactorTime

from teahouse_server.runtime.counters import Counters
from teahouse_server.runtime.days import Calendar
from teahouse_server.runtime.node import Node
from teahouse_server.runtime.spare_time import SpareTime
from teahouse_server.storage.engine.group_commit import Store


@dataclass(frozen=True)
class Services:
    node: Node
    clock: IReactorTime
    """Monotonic."""
    epoch: Callable[[], int]
    """The time of day, for what is stored."""
    store: Store
    counters: Counters
    calendar: Calendar
    spare_time: SpareTime
