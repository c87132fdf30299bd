"""Reinforcement learning: a PettingZoo environment, and its policies as players.

What is slow to load, or optional, is loaded on first use.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from teahouse_arena.errors import ArenaError
from teahouse_arena.game import Game
from teahouse_arena.turn import Player

if TYPE_CHECKING:
    from teahouse_arena.rl.environment import Environment

_EXTRA = ("pettingzoo", "gymnasium")


def env(
    game: str,
    *,
    seats: int | None = None,
    roles: bool = False,
    reward: str = "points",
    render_mode: str | None = None,
) -> "Environment":
    """`seats` and `roles` are as for `Game`. `reward` is "points" or "win"."""
    try:
        from teahouse_arena.rl.environment import Environment
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _EXTRA:
            raise
        raise ArenaError(
            "the environment needs PettingZoo: in Teahouse's folder, run pip install '.[rl]'"
        ) from None
    return Environment(Game(game, seats=seats, roles=roles), reward, render_mode)


def player(policy: Callable[[dict[str, Any], dict[str, Any]], int]) -> Player:
    """For a `Match` or a server. The policy is given an observation and an info, as by the environment."""
    from teahouse_arena.rl.policy import PolicyPlayer

    return PolicyPlayer(policy)
