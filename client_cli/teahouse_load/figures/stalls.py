"""The stretches of a run in which some table was kept waiting by the server."""

from collections.abc import Iterable
from typing import NamedTuple

SHORTEST_STALL_S = 1.0
PING_EVERY_S = 0.25
"""Where nobody else is waiting for the server."""
MOST_STALLS = 1000


class Stall(NamedTuple):
    start_s: float
    end_s: float

    @property
    def seconds(self) -> float:
        return self.end_s - self.start_s


def joined(stalls: Iterable[Stall]) -> list[Stall]:
    """In order, with those that overlap as one. Of too many, the longest are kept."""
    found: list[Stall] = []
    for stall in sorted(stalls):
        if found and stall.start_s <= found[-1].end_s:
            found[-1] = Stall(found[-1].start_s, max(found[-1].end_s, stall.end_s))
        else:
            found.append(stall)
    return sorted(sorted(found, key=lambda stall: stall.seconds)[-MOST_STALLS:])
