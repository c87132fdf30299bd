"""The registry of games. Each is loaded when it is first asked for."""

from functools import cache
from importlib import import_module

from teahouse_arena.errors import ArenaError
from teahouse_arena.games.notation import CardNotation, Notation

NAMES = ("doudizhu", "classic", "bobing")


@cache
def notation_of(game: str) -> Notation:
    if game not in NAMES:
        raise ArenaError(f"there is no game {game!r}; the games are {', '.join(NAMES)}")
    notation: Notation = import_module(f"{__name__}.{game}").NOTATION
    return notation


def card_notation_of(game: str) -> CardNotation:
    if not isinstance(notation := notation_of(game), CardNotation):
        raise ArenaError(
            f"{game} has no cards and no choices: every turn is a roll, so no player is better than another. "
            f"`teahouse bot {game}` plays it on a server"
        )
    return notation
