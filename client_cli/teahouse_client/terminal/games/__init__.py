"""The games that this terminal can show, by their name in the protocol."""

from teahouse_client.terminal.games.bobing import BobingDisplay
from teahouse_client.terminal.games.display import GameDisplay
from teahouse_client.terminal.games.doudizhu import DoudizhuDisplay

DISPLAYS: dict[str, GameDisplay] = {"doudizhu": DoudizhuDisplay(), "bobing": BobingDisplay()}
GAME_NAMES = {"斗地主": "doudizhu", "ddz": "doudizhu", "博饼": "bobing"}
"""What else players call them."""
