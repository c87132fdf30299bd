"""A policy that was trained in the environment, as a player."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from teahouse_arena.rl.actions import actions_of
from teahouse_arena.rl.observations import Observer
from teahouse_arena.turn import Turn


@dataclass(frozen=True)
class PolicyPlayer:
    policy: Callable[[dict[str, Any], dict[str, Any]], int]

    def __call__(self, turn: Turn) -> str:
        actions = actions_of(turn.game)
        info = actions.info(turn.legal)
        seen = {
            "observation": Observer(turn).observe(turn),
            "action_mask": actions.mask(info["legal_actions"]),
        }
        return actions.answer(self.policy(seen, info))
