"""How the terminal shows each game of `teahouse_client.games`, under the same names."""

from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_terminal.games import bobing, classic, doudizhu
from teahouse_terminal.games.display import GameDisplay
from teahouse_terminal.i18n import Say

DISPLAYS: dict[str, GameDisplay] = {
    "doudizhu": doudizhu.DoudizhuDisplay(),
    "bobing": bobing.BobingDisplay(),
    "classic": classic.ClassicDisplay(),
}
"""The first that a server offers is the default."""

GAME_ALIASES = {alias: game for game, display in DISPLAYS.items() for alias in display.aliases}


def display_for(game: str) -> GameDisplay:
    if game not in DISPLAYS:
        raise ClientError(Say.CANNOT_SHOW(game=game))
    return DISPLAYS[game]


def display_of(view: pb.GameView) -> GameDisplay | None:
    """None if the view is empty, or belongs to a game that this client does not know."""
    return DISPLAYS.get(view.WhichOneof("game") or "")


def plays_for_rewards(room: pb.Room) -> bool:
    """False for a game that this client does not know, whose room is described by its stake."""
    return room.game in DISPLAYS and DISPLAYS[room.game].plays_for_rewards
