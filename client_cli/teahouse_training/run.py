"""One run of training, kept in a folder so that it can be stopped and resumed."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from typing import IO, Any

import numpy as np
import torch

from teahouse_arena.errors import ArenaError
from teahouse_arena.games import card_notation_of
from teahouse_server.games.landlord.weighing.features import SITUATIONS
from teahouse_server.games.landlord.weighing.model import Sheet
from teahouse_server.games.landlord.weighing.weights import Fitted, Weights, shipped
from teahouse_training.deals import Deal
from teahouse_training.learner import Learner, with_network
from teahouse_training.self_play import Side, critic_size, play_round

GAMES_A_ROUND = 400
_CRITIC_ONLY_ROUNDS = 6
"""A new critic's judgements would spoil good weights."""
_ROUNDS_TO_EARLIER_SELF = 10
_ROUNDS_TO_RENEW_IT = 250
_CACHED = 1 << 19


@dataclass(frozen=True)
class Recipe:
    """What a resumed run must agree on."""

    game: str
    level: str
    seed: int
    afresh: bool


@dataclass(frozen=True)
class Progress:
    games: int
    seconds: float
    """Of training, over all sittings."""
    wins: list[bool]
    """In the latest round's games against the shipped normal bot."""


class Run:
    def __init__(self, folder: Path, recipe: Recipe, *, bfloat16: bool) -> None:
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        torch.manual_seed(recipe.seed)
        self._recipe = recipe
        self.weights_file = folder / f"{recipe.game}-{recipe.level}.npz"
        self._state_file = self.weights_file.with_suffix(".state")
        self._planner = type(card_notation_of(recipe.game).planner)(_CACHED)
        deal = Deal.shuffled(self._planner, Random(0))
        first_choice = deal.next_choice()
        assert first_choice is not None
        position, options = first_choice
        sheet = Sheet([position], [options])
        self._features = sheet.names
        self._normal = self._aligned(shipped(recipe.game, "normal"))
        self._learner = Learner(self._first_weights(sheet), critic_size(deal, sheet), bfloat16=bfloat16)
        self._earlier = self._learner.average
        self.games, self._seconds, self._rounds = 0, 0.0, 0
        if self._state_file.exists():
            self._resume(torch.load(self._state_file))

    def rounds(self, games: int) -> Iterator[Progress]:
        """Trains until so many games have been played in all. It may be saved, or left, between rounds."""
        while self.games < games:
            started, count = time.monotonic(), min(GAMES_A_ROUND, games - self.games)
            seed = Random(f"{self._recipe.seed}/{self._rounds}").getrandbits(63)
            torch.manual_seed(seed)
            players = {Side.LEARNER: self._learner.weights, Side.NORMAL: self._normal}
            if self._rounds % _ROUNDS_TO_EARLIER_SELF == _ROUNDS_TO_EARLIER_SELF - 1:
                players[Side.EARLIER_SELF] = self._earlier
            with _uncollected():
                played = play_round(self._planner, players, count, seed)
                self._learner.learn(
                    played, 1 - self.games / games, critic_only=self._rounds < _CRITIC_ONLY_ROUNDS
                )
            self._rounds += 1
            if self._rounds % _ROUNDS_TO_RENEW_IT == 0:
                self._earlier = self._learner.average
            self.games += count
            self._seconds += time.monotonic() - started
            yield Progress(self.games, self._seconds, played.wins_against(Side.NORMAL))

    def save(self) -> None:
        state = {
            "recipe": asdict(self._recipe),
            "features": self._features,
            "counts": (self.games, self._seconds, self._rounds),
            "earlier": {name: torch.from_numpy(values) for name, values in self._earlier.items()},
            "learner": self._learner.state(),
        }
        _replace(self._state_file, lambda file: torch.save(state, file))
        _replace(self.weights_file, Fitted(self._recipe.game, self._features, self._learner.average).write)

    def _resume(self, state: dict[str, Any]) -> None:
        for name, value in asdict(self._recipe).items():
            if state["recipe"][name] != value:
                raise ArenaError(
                    f"{self._state_file} is of a run whose {name} was {state['recipe'][name]}, not {value}; "
                    "give the same flags to resume it, or another --folder"
                )
        if state["features"] != self._features:
            raise ArenaError(
                f"the features have changed since {self._state_file} was saved; give another --folder"
            )
        self.games, self._seconds, self._rounds = state["counts"]
        self._earlier = {name: values.numpy() for name, values in state["earlier"].items()}
        self._learner.restore(state["learner"])

    def _first_weights(self, sheet: Sheet) -> Weights:
        game, level, _, afresh = asdict(self._recipe).values()
        if level == "normal":
            return {"linear": 0 * self._normal["linear"]} if afresh else self._normal
        if afresh:
            return with_network(self._normal["linear"], sheet)
        if (expert := shipped(game, level)).features != self._features:
            raise ArenaError("the features have changed since the expert was fitted; give --afresh")
        return expert.weights

    def _aligned(self, fitted: Fitted) -> Weights:
        """A feature that is new begins with no weight."""
        columns = dict(zip(fitted.features, fitted.weights["linear"].T, strict=True))
        nothing = np.zeros(SITUATIONS, np.float32)
        return {"linear": np.stack([columns.get(name, nothing) for name in self._features], axis=1)}


def _replace(path: Path, write: Callable[[IO[bytes]], object]) -> None:
    """A run that is killed meanwhile leaves the file as it was."""
    draft = path.with_name(path.name + ".part")
    with draft.open("wb") as file:
        write(file)
    draft.replace(path)


@contextmanager
def _uncollected() -> Iterator[None]:
    """The caches hold a million objects, which the collector would visit again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.collect(0)
        gc.freeze()
        gc.enable()
