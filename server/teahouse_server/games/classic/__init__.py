"""Classic Dou Dizhu (经典斗地主), with one deck and three players."""

from teahouse_server.games.classic.rules import RULES

__all__ = ["RULES"]
