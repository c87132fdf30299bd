"""How each game's actions change its view. No rules: only what the .proto comments prescribe."""

from collections.abc import Callable
from typing import Any

from teahouse_client.games import bobing, doudizhu
from teahouse_protocol import pb

# By the game's field name in GameView and GameAction.
_APPLIERS: dict[str, Callable[[Any, Any], None]] = {
    "doudizhu": doudizhu.apply_action,
    "bobing": bobing.apply_action,
}


def apply_action(view: pb.GameView, action: pb.GameAction) -> None:
    """Changes the view in place. An action of a game unknown to this client is skipped."""
    if game := action.WhichOneof("game"):
        _APPLIERS[game](getattr(view, game), getattr(action, game))
