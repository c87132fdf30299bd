"""A `Game` as PettingZoo's turn-based environment."""

import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from teahouse_arena.errors import ArenaError, IllegalMove
from teahouse_arena.game import Game
from teahouse_arena.rl.actions import actions_of
from teahouse_arena.rl.card_rows import Bits
from teahouse_arena.rl.observations import Observer, layout_of
from teahouse_arena.turn import Turn

REWARDS = ("points", "win")
RENDER_MODES = ("ansi", "human")
_DEAL_OPTIONS = ("landlord", "hands", "kitty")


class Environment(AECEnv[str, dict[str, Bits], Any]):
    """It checks the order of calls itself, which is quicker than PettingZoo's wrappers."""

    def __init__(self, game: Game, reward: str, render_mode: str | None) -> None:
        if reward not in REWARDS:
            raise ArenaError(f"the rewards are {' and '.join(REWARDS)}, not {reward!r}")
        if render_mode not in (None, *RENDER_MODES):
            raise ArenaError(f"the render modes are {' and '.join(RENDER_MODES)}, not {render_mode!r}")
        self.metadata = {
            "name": f"teahouse_{game.name}_v0",
            "render_modes": list(RENDER_MODES),
            "is_parallelizable": False,
        }
        self.game = game
        self.render_mode = render_mode
        self._reward = reward
        self._actions = actions_of(game.name)
        self._layout = layout_of(game.name, len(game.seats))
        self._seats = {f"seat_{seat}": seat for seat in game.seats}
        self.possible_agents = list(self._seats)
        self.action_spaces = {agent: spaces.Discrete(len(self.answers)) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(observation=_bits(self._layout.size), action_mask=_bits(len(self.answers)))
            for agent in self._seats
        }
        self.state_space = _bits(self._layout.size * len(game.seats))
        self._seed, self._deals = secrets.randbits(64), 0
        self._turn: Turn | None = None
        self._observer: Observer | None = None
        self._nothing_legal = self._actions.info(())

    @property
    def answers(self) -> tuple[str, ...]:
        """Each action in the arena's notation."""
        return self._actions.answers

    @property
    def action_numbers(self) -> Mapping[str, int]:
        return self._actions.numbers

    @property
    def action_features(self) -> Bits:
        return self._actions.features

    @property
    def layout(self) -> Mapping[str, slice]:
        """Each field's columns in an observation."""
        return self._layout.fields

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals the arena's deal 0 of the seed, or without one the next deal."""
        seed, deals = (self._seed, self._deals) if seed is None else (seed, 0)
        options = options or {}
        fixed = {name: options[name] for name in _DEAL_OPTIONS if name in options}
        if "game" in options:
            self.game = self._copy_of(options["game"], fixed)
            turn = self.game.view(self.game.seat)
        else:
            game = self.game.copy()  # so that whoever kept the last game still has it
            turn, self.game = game.reset(f"{seed}/{deals}", **fixed), game
            deals += 1
        self._seed, self._deals = seed, deals
        self._observer = Observer(turn)
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: self._nothing_legal.copy() for agent in self.agents}
        self._ask(turn)

    def step(self, action: Any) -> None:
        """An illegal action raises `IllegalMove`, and changes nothing."""
        self._dealt()
        if not self.agents:
            raise IllegalMove("the game is over; reset() deals another")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        turn = self.game.step(self._actions.answer(action))
        self.infos[agent] = self._nothing_legal.copy()
        if turn is None:
            self._pay()
        self._ask(turn)

    def observe(self, agent: str) -> dict[str, Bits]:
        observer, turn, seat = self._dealt(), self._turn, self._seats[agent]
        if turn is None or turn.seat != seat:
            turn, legal = self.game.view(seat), self._nothing_legal["legal_actions"]
        else:
            legal = self._legal
        return {"observation": observer.observe(turn), "action_mask": self._actions.mask(legal)}

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self._dealt()
        return super().last(observe)

    def state(self) -> Bits:
        """Every seat's observation, from seat 1's, for a critic that sees all the hands."""
        return np.concatenate([self.observe(agent)["observation"] for agent in self.possible_agents])

    def render(self) -> str | None:
        """With all hands open."""
        if self.render_mode is None:
            raise ArenaError(f"to render, give env() a render_mode: {' or '.join(RENDER_MODES)}")
        text = "\n".join(map(self._line, self.game.seats))
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """It holds nothing that must be freed."""

    def _line(self, seat: int) -> str:
        state = self.game.view(seat).state
        role = "landlord" if seat == state["landlord"] else "farmer" if state["landlord"] else ""
        steps = self.game.view(seat).notation.steps(self.game.view(seat).view)
        latest = next((f"  last: {step.move}" for step in reversed(steps) if step.seat == seat), "")
        return f"{'>' if seat == self.game.seat else ' '} seat_{seat} {role:8} {state['hand'] or '-'}{latest}"

    def _ask(self, turn: Turn | None) -> None:
        self._turn = turn
        if turn:
            self.agent_selection = self.possible_agents[turn.seat - 1]
            info = self.infos[self.agent_selection] = self._actions.info(turn.legal)
            self._legal = info["legal_actions"]
        if self.render_mode == "human":
            self.render()

    def _pay(self) -> None:
        scores, winners = self.game.scores, self.game.winners
        if self._reward == "win":
            scores = {seat: 1 if seat in winners else -bool(winners) for seat in scores}
        self.rewards = {agent: float(scores[seat]) for agent, seat in self._seats.items()}
        self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()

    def _copy_of(self, game: object, fixed: Mapping[str, Any]) -> Game:
        own = self.game
        if not isinstance(game, Game) or (game.name, game.seats) != (own.name, own.seats):
            raise ArenaError(f"the option `game` must be a Game of {own.name} with {len(own.seats)} seats")
        if fixed:
            raise ArenaError(f"the option `game` fixes all the cards, so {', '.join(fixed)} cannot be given")
        if not game.seat:
            raise ArenaError("that game is over; Game.load(record, moves=N) stops before the end")
        twin = game.copy()
        twin.roles = own.roles  # for the deals after it
        return twin

    def _dealt(self) -> Observer:
        if self._observer is None:
            raise ArenaError("no cards are dealt yet; call reset() first")
        return self._observer


def _bits(size: int) -> spaces.Box:
    return spaces.Box(0, 1, (size,), np.int8)
