"""The registry of games. Shared code finds a game here, and never names one."""

from google.protobuf.message import Message

from teahouse_client.errors import ClientError
from teahouse_client.games import bobing, classic, doudizhu
from teahouse_client.games.game_api import Game
from teahouse_protocol import pb

_REGISTERED: list[Game] = [
    doudizhu.Doudizhu(),
    bobing.Bobing(),
    classic.Classic(),
]
GAMES = {game.name: game for game in _REGISTERED}


def game_named(name: str) -> Game:
    if name not in GAMES:
        raise ClientError(f"this client does not know the game {name!r}")
    return GAMES[name]


def game_of(message: pb.GameView | pb.GameAction) -> Game | None:
    """None if the message is empty, or belongs to a game that this client does not know."""
    return GAMES.get(message.WhichOneof("game") or "")


def apply_action(view: pb.GameView, action: pb.GameAction) -> None:
    """Changes the view in place. An action of a game that this client does not know is skipped."""
    if game := game_of(action):
        game.apply_action(view, action)


def wrap_script(script: Message) -> pb.GameScript:
    for game in GAMES.values():
        if isinstance(script, game.script_type):
            wrapped = pb.GameScript()
            getattr(wrapped, game.name).CopyFrom(script)
            return wrapped
    raise TypeError(f"{type(script).__name__} is not the script of a game that this client knows")
