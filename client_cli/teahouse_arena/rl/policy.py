"""A policy that was trained in the environment, as a player."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from teahouse_arena.rl.actions import actions_of
from teahouse_arena.rl.observer import Observer
from teahouse_arena.turn import Turn


@dataclass(frozen=True)
class PolicyPlayer:
    policy: Callable[[dict[str, Any], dict[str, Any]], int]

    def __call__(self, turn: Turn) -> str:
        actions = actions_of(turn.game)
        info = actions.info(actions.numbers[answer] for answer in turn.legal)
        seen = {
            "observation": Observer([turn]).observe(turn.seat),
            "action_mask": actions.mask(info["legal_actions"]),
        }
        return actions.answers[actions.number(self.policy(seen, info))]
