"""What each game gives its bots: a way to split a hand into plays, and the plays that are worth weighing."""

from abc import ABC, abstractmethod
from functools import lru_cache

from teahouse_server.games.landlord.search.move import Move
from teahouse_server.games.landlord.search.packed import Packed
from teahouse_server.games.landlord.search.variant import CACHED, Variant

Plan = tuple[float, bytes]
"""The cost of some cards, and the outlines of the plays that use them up.

A play costs about the number of leads that it needs. One that wins the lead back is below zero.
"""
Option = tuple[Move, Plan]
"""A move, and a plan for the cards that it leaves."""


class Planner(ABC):
    variant_type: type[Variant]

    def __init__(self, cached: int = CACHED) -> None:
        self.variant = self.variant_type(cached)
        self.plan = lru_cache(2 * cached)(self._plan)

    @abstractmethod
    def _plan(self, hand: Packed, void: bool) -> Plan: ...

    @abstractmethod
    def options(self, hand: Packed, to_beat: Move | None, void: bool) -> list[Option]:
        """Some of the legal plays; at least one on lead. Planning the rest is most of a bot's work."""
