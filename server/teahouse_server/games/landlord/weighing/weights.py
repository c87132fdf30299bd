"""A bot's weights, and their file. `teahouse train` writes it."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import IO, NamedTuple

import numpy as np

from teahouse_server.games.landlord.weighing.batch import Floats

Weights = Mapping[str, Floats]
"""`linear` is by situation and feature. The others, if any, are the network's."""


class Fitted(NamedTuple):
    game: str
    features: Sequence[str]
    """The names of the columns of `linear`."""
    weights: Weights

    @classmethod
    def read(cls, file: IO[bytes]) -> "Fitted":
        with np.load(file) as stored:
            arrays = dict(stored)
        game, features = str(arrays.pop("game")), arrays.pop("features").tolist()
        return cls(game, features, {name: values.astype(np.float32) for name, values in arrays.items()})

    def write(self, file: IO[bytes]) -> None:
        halved = {name: values.astype(np.float16) for name, values in self.weights.items()}
        np.savez(file, allow_pickle=False, game=self.game, features=self.features, **halved)


def has_network(weights: Mapping[str, object]) -> bool:
    return "seen" in weights


@cache
def shipped(game: str, level: str) -> Fitted:
    with (files(__package__) / "fitted" / f"{game}-{level}.npz").open("rb") as file:
        return Fitted.read(file)
