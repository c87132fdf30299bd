"""Dou Dizhu (斗地主) with two decks, for three players or four."""

from teahouse_server.games.doudizhu.rules import RULES

__all__ = ["RULES"]
