"""Bo Bing (博饼), the mooncake dice game."""

from teahouse_server.games.bobing.rules import RULES

__all__ = ["RULES"]
