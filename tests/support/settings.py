"""Settings from the text of a file."""

from importlib.resources import files

from teahouse_server.app import DEFAULT_ROOMS, GAMES
from teahouse_server.settings import load

EXAMPLE = files("teahouse_server.settings").joinpath("example.toml").read_text("utf-8")


def parse(text):
    return load.parse(text if isinstance(text, bytes) else text.encode(), GAMES, DEFAULT_ROOMS)
