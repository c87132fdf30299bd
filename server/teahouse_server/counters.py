"""What the server has done since it started. Plain numbers, since some are counted on every move."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(slots=True)
class Counters:
    moves: int = 0
    games: int = 0
    escapes: int = 0
    resumes: int = 0
    faults: int = 0
    """Exceptions in games, tables and requests."""
    refusals: Counter[int] = field(default_factory=Counter)
    """By error code."""
