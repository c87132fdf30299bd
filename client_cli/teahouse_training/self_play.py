"""Plays a round of deals side by side, and keeps what there is to learn from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from random import Random

import numpy as np
from numpy.typing import NDArray

from teahouse_protocol.cards import THREE
from teahouse_server.games.landlord.bot.planner import Planner
from teahouse_server.games.landlord.bot.worth import worth
from teahouse_server.games.landlord.search.course import LANDLORD
from teahouse_server.games.landlord.weighing.batch import Floats, Ints, counts_array
from teahouse_server.games.landlord.weighing.model import COUNTS_GUESSED, Scores, Sheet
from teahouse_server.games.landlord.weighing.weights import Weights, has_network
from teahouse_training.critic import critic_inputs
from teahouse_training.deals import Deal


class Side(IntEnum):
    """Who plays the landlord, or all the farmers."""

    LEARNER = 0
    EARLIER_SELF = 1
    NORMAL = 2
    HASTY = 3
    """Leads its lowest cards, and beats whatever it can, as a beginner does."""


_OPPONENT_SHARES = {Side.LEARNER: 6, Side.EARLIER_SELF: 8, Side.NORMAL: 3, Side.HASTY: 1}
"""Among those that a round has."""

Columns = dict[str, NDArray[np.generic]]


@dataclass
class Round:
    deals: list[Deal]
    sides: Ints
    """By deal: who is the landlord, and who the farmers."""
    steps: dict[str, list[NDArray[np.generic]]] = field(default_factory=lambda: defaultdict(list))

    def keep(self, **columns: NDArray[np.generic]) -> None:
        for name, column in columns.items():
            self.steps[name].append(column)

    def columns(self) -> Columns:
        return {name: np.concatenate(parts) for name, parts in self.steps.items()}

    def worth(self) -> Floats:
        """Of each deal, to its landlord."""
        worths = [worth(deal.planner.variant, deal.course, deal.landlord_won) for deal in self.deals]
        return np.array(worths, np.float32)

    def wins_against(self, opponent: Side) -> list[bool]:
        return [
            deal.landlord_won == (sides[0] == Side.LEARNER)
            for deal, sides in zip(self.deals, self.sides.tolist(), strict=True)
            if opponent in sides
        ]


def play_round(planner: Planner, players: dict[Side, Weights], games: int, seed: int) -> Round:
    chance, draws = Random(seed), np.random.default_rng(seed)
    present = [*players, Side.HASTY]
    opponents = chance.choices(present, [_OPPONENT_SHARES[side] for side in present], k=games)
    sides = np.array([chance.sample([Side.LEARNER, opponent], 2) for opponent in opponents])
    played = Round([Deal.shuffled(planner, chance) for _ in range(games)], sides)
    numbers: Sequence[int] = range(games)
    while choices := [
        (number, *choice) for number in numbers if (choice := played.deals[number].next_choice())
    ]:
        numbers, positions, options = zip(*choices, strict=True)
        picks = _pick(played, np.array(numbers), Sheet(positions, options), players, draws)
        for number, some, pick in zip(numbers, options, picks.tolist(), strict=True):
            played.deals[number].play(some[pick][0])
    return played


def _pick(
    played: Round, numbers: Ints, sheet: Sheet, players: dict[Side, Weights], draws: np.random.Generator
) -> Ints:
    """The learner draws its moves by their scores. The others make their best."""
    batch, rows = sheet.batch, np.arange(len(numbers))
    is_farmer = (batch.place != LANDLORD).astype(np.intp)
    own, other = played.sides[numbers, is_farmer], played.sides[numbers, 1 - is_farmer]
    scores = Scores(sheet, players[Side.LEARNER])
    drawn = (scores.total + draws.gumbel(size=scores.total.shape)).argmax(1)
    picks: Ints = scores.option[rows, drawn]
    for side in players.keys() - {Side.LEARNER}:
        best = Scores(sheet, players[side])
        picks = np.where(own == side, best.option[rows, best.total.argmax(1)], picks)
    picks = np.where(own == Side.HASTY, _hasty(sheet), picks)

    deals = [played.deals[number] for number in numbers]
    who = [side[:, None] == np.arange(len(Side)) for side in (own, other)]
    played.keep(
        deal=numbers,
        sign=(1 - 2 * is_farmer).astype(np.float32),
        learns=own == Side.LEARNER,
        critic=np.concatenate([critic_inputs(deals, batch), *who], axis=1, dtype=np.float32),
        valid=scores.valid,
        linear=scores.linear,
        scores=scores.total,
        drawn=drawn,
    )
    if has_network(players[Side.LEARNER]):
        played.keep(
            positions=scores.position_inputs, options=scores.option_inputs, **_hidden_cards(deals, sheet)
        )
    else:
        played.keep(situation=sheet.situations, options=sheet.features[scores.chosen])
    return picks


def critic_size(deal: Deal, sheet: Sheet) -> int:
    """It is also told who plays each side."""
    return int(critic_inputs([deal], sheet.batch).shape[1]) + 2 * len(Side)


def _hasty(sheet: Sheet) -> Ints:
    options = sheet.options
    width, length, top, size = options.outlines
    follows = sheet.batch.follows[options.rows]
    lowest = top - length + 1 - THREE
    reluctance = (
        np.where(follows, top, lowest + options.plans.cost * 4 - size / 8)
        + 40 * (width > 3)
        + 30 * (size == 0)
    )
    first: Ints = np.lexsort((reluctance, options.rows))[options.starts] - options.starts
    return first


def _hidden_cards(deals: Sequence[Deal], sheet: Sheet) -> Columns:
    """What the other seats hold of each rank, and the odds of each count by chance alone."""
    others = sheet.batch.places[:, 1:]
    hands = [
        (*deal.hands, 0)[place]
        for deal, places in zip(deals, others.tolist(), strict=True)
        for place in places
    ]
    held = counts_array(hands).reshape(*others.shape, -1)
    at_least = sheet.counting.at_least[:, :, : COUNTS_GUESSED - 1]
    by_chance = -np.diff(at_least, axis=2, prepend=np.float32(1), append=np.float32(0))
    return {"held": np.minimum(held, COUNTS_GUESSED - 1), "by_chance": np.log(np.maximum(by_chance, 1e-6))}
