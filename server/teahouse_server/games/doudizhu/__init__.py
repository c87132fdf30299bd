"""Dou Dizhu (斗地主) with two decks, for three players or four."""

from teahouse_server.games.doudizhu.rules import RULES
from teahouse_server.games.doudizhu.titles import title

__all__ = ["RULES", "title"]
