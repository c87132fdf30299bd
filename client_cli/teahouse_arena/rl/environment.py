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
from teahouse_arena.rl.layout import Bits, layout_of
from teahouse_arena.rl.observer import Observer

REWARDS = ("points", "win")
RENDER_MODES = ("ansi", "human")
_DEAL_OPTIONS = ("landlord", "hands", "kitty")


class Environment(AECEnv[str, Any, Any]):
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
        self._game = game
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
        self._observer: Observer | None = None
        self._nothing_legal = self._actions.info(())
        self._legal = self._nothing_legal["legal_actions"]

    @property
    def game(self) -> Game:
        """A copy of the game as it stands."""
        return self._game.copy()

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
            self._game = self._copy_of(options["game"], fixed)
        else:
            self._game.reset(f"{seed}/{deals}", **fixed)
            deals += 1
        self._seed, self._deals = seed, deals
        self._read_views()
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: self._nothing_legal.copy() for agent in self.agents}
        self._ask(self._game.seat)

    def step(self, action: Any) -> None:
        """An illegal action raises `IllegalMove`, and changes nothing."""
        observer = self._dealt()
        if not self.agents:
            raise IllegalMove("the game is over; reset() deals another")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        number = self._actions.number(action)
        following = self._game.advance(self._actions.answers[number])
        if observer.landlord:
            observer.follow(self._seats[agent], self._actions.cards[number])
        else:
            self._read_views()
        self.infos[agent] = self._nothing_legal.copy()
        if not following:
            self._pay()
        self._ask(following)

    def observe(self, agent: str) -> dict[str, Bits]:
        observation = self._dealt().observe(self._seats[agent])
        legal = self._legal if agent == self.agent_selection else self._legal[:0]
        return {"observation": observation, "action_mask": self._actions.mask(legal)}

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
        text = "\n".join(map(self._line, self._game.seats))
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """It holds nothing that must be freed."""

    def _line(self, seat: int) -> str:
        turn = self._game.view(seat)
        state, steps = turn.state, turn.notation.steps(turn.view)
        role = "landlord" if seat == state["landlord"] else "farmer" if state["landlord"] else ""
        latest = next((f"  last: {step.move}" for step in reversed(steps) if step.seat == seat), "")
        return (
            f"{'>' if seat == self._game.seat else ' '} seat_{seat} {role:8} {state['hand'] or '-'}{latest}"
        )

    def _read_views(self) -> None:
        self._observer = Observer([self._game.view(seat) for seat in self._game.seats])

    def _ask(self, seat: int) -> None:
        """Seat 0, at the end, is nobody."""
        observer, actions, info = self._dealt(), self._actions, self._nothing_legal
        if seat:
            if observer.landlord:
                info = actions.info([actions.numbers_by_cards[cards] for cards in observer.legal(seat)])
            else:
                info = actions.info(actions.numbers[answer] for answer in self._game.view(seat).legal)
            self.agent_selection = self.possible_agents[seat - 1]
            self.infos[self.agent_selection] = info
        self._legal = info["legal_actions"].copy()  # a learner may shuffle its own
        if self.render_mode == "human":
            self.render()

    def _pay(self) -> None:
        scores, winners = self._game.scores, self._game.winners
        if self._reward == "win":
            scores = {seat: 1 if seat in winners else -bool(winners) for seat in scores}
        self.rewards = {agent: float(scores[seat]) for agent, seat in self._seats.items()}
        self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()

    def _copy_of(self, game: object, fixed: Mapping[str, Any]) -> Game:
        own = self._game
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
