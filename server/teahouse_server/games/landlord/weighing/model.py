"""The scores that a bot's weights give.

A move's score is a weighted sum of its features, with other weights in each situation. The expert adds the
output of a network to the scores of the best few. The same network guesses the hidden cards.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from teahouse_protocol.cards import RANKS
from teahouse_server.games.landlord.bot.planner import Option
from teahouse_server.games.landlord.bot.position import Position
from teahouse_server.games.landlord.weighing import inputs
from teahouse_server.games.landlord.weighing.batch import Batch, Floats, Ints, Options
from teahouse_server.games.landlord.weighing.features import count_others, features_of, situations, stacked
from teahouse_server.games.landlord.weighing.weights import Weights, has_network

Array = TypeVar("Array", bound=Any)
"""numpy's in play, and torch's in training."""


SHORTLIST = 8
"""How many of a position's options the network weighs."""
COUNTS_GUESSED = 5
"""A seat holds 0, 1, 2, 3, or 4 and more of a rank."""
NOT_AN_OPTION = -1e4


class Sheet:
    """All that is worked out about some positions' options before any weight is used."""

    def __init__(self, positions: Sequence[Position], options: Sequence[Sequence[Option]]) -> None:
        self.batch = Batch(positions)
        self.options = Options(self.batch, options)
        self.counting = count_others(self.batch)
        named = features_of(self.batch, self.counting, self.options)
        self.names = list(named)
        self.features = stacked(named)
        self.situations = situations(self.batch)


class Scores:
    """Arrays by position and then by shortlisted option. A score is the logarithm of a relative chance."""

    def __init__(self, sheet: Sheet, weights: Weights) -> None:
        options = sheet.options
        sums = (sheet.features * weights["linear"][sheet.situations[options.rows]]).sum(1)
        steps = np.arange(SHORTLIST)
        self.valid = steps < options.counts[:, None]
        best_first = np.lexsort((-sums, options.rows))
        listed: Ints = best_first[np.where(self.valid, options.starts[:, None] + steps, 0)]
        self.option = listed - options.starts[:, None]
        """Its number among the position's own."""
        self.chosen = listed[self.valid]
        self.linear = np.where(self.valid, sums[listed], np.float32(NOT_AN_OPTION))
        self.total = self.linear
        if has_network(weights):
            self.position_inputs = inputs.of_positions(sheet.batch, sheet.counting)
            copies = sheet.counting.bodies.copies
            self.option_inputs = inputs.of_options(options, self.chosen, sheet.features, copies)
            rows = options.rows[self.chosen]
            added, self.seen = network(weights, self.position_inputs, self.option_inputs, rows, _relu)
            self.total = self.linear.copy()
            self.total[self.valid] += added


def network(
    weights: Mapping[str, Array], positions: Array, options: Array, rows: Any, relu: Callable[[Array], Array]
) -> tuple[Array, Array]:
    """What is added to each option's score, and what the network has made of each position."""
    seen = relu(positions @ weights["seen"] + weights["seen_bias"])
    joined = relu(options @ weights["option"] + (seen @ weights["join"] + weights["join_bias"])[rows])
    hidden = relu(joined @ weights["hidden"] + weights["hidden_bias"])
    return hidden @ weights["out"], seen


def guesses(weights: Mapping[str, Array], seen: Array) -> Array:
    """By position, other seat, count and rank: the logarithm of how much likelier it is than by chance."""
    guessed: Array = (seen @ weights["guess"]).reshape(len(seen), -1, COUNTS_GUESSED, len(RANKS))
    return guessed


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0)
