"""Improves the weights from a round of play: PPO, with advantages from a critic that sees every hand."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from teahouse_server.games.landlord.weighing import inputs
from teahouse_server.games.landlord.weighing.batch import Floats
from teahouse_server.games.landlord.weighing.model import (
    COUNTS_GUESSED,
    NOT_AN_OPTION,
    Sheet,
    guesses,
    network,
)
from teahouse_server.games.landlord.weighing.weights import Weights, has_network
from teahouse_training.self_play import Round

_SEEN, _JOINED, _HIDDEN = 256, 192, 96
"""The widths of the network's layers."""
_LAYERS = "seen", "option", "join", "hidden"
_CRITIC_WIDTHS = 384, 192
_CLIP = 0.2
_LAMBDA = 0.6
"""How much of a move's advantage comes from the moves after it, and not from the critic's next judgement."""
_CRITICS_LAMBDA = 0.85
_EPOCHS = 2
_DECISIONS_A_STEP = 1800
_NETWORK_RATE, _LINEAR_RATE = 2.5e-3, 5e-2
_FIRST_ENTROPY_BONUS = 0.02
_GUESSING_WEIGHT = 0.3
_AVERAGING = 0.02
"""The weights that play are a running average, which each round moves this far."""


def with_network(linear: Floats, sheet: Sheet) -> Weights:
    """A new network, whose output begins at zero. Any sheet of the game gives the sizes of its inputs."""
    positions = inputs.of_positions(sheet.batch, sheet.counting).shape[1]
    options = inputs.of_options(
        sheet.options, np.arange(1), sheet.features, sheet.counting.bodies.copies
    ).shape[1]
    guessed = COUNTS_GUESSED * sheet.batch.known[0, 1:].size
    shapes = {
        "seen": (positions, _SEEN),
        "option": (options, _JOINED),
        "join": (_SEEN, _JOINED),
        "hidden": (_JOINED, _HIDDEN),
    }
    zeros = {"seen_bias": _SEEN, "join_bias": _JOINED, "hidden_bias": _HIDDEN, "out": _HIDDEN}
    weights = {name: (torch.randn(shape) * (2 / shape[0]) ** 0.5).numpy() for name, shape in shapes.items()}
    weights |= {name: np.zeros(size, np.float32) for name, size in zeros.items()}
    return weights | {"linear": linear, "guess": np.zeros((_SEEN, guessed), np.float32)}


class Learner:
    def __init__(self, weights: Weights, critic_inputs: int, *, bfloat16: bool) -> None:
        """With a network, the linear weights stay as they are."""
        self._bfloat16 = bfloat16
        self._has_network = has_network(weights)
        self._weights = {
            name: torch.tensor(values, requires_grad=(name == "linear") != self._has_network)
            for name, values in weights.items()
        }
        self._average = {name: values.detach().clone() for name, values in self._weights.items()}
        first, second = _CRITIC_WIDTHS
        self._critic = nn.Sequential(
            nn.Linear(critic_inputs, first),
            nn.ReLU(),
            nn.Linear(first, second),
            nn.ReLU(),
            nn.Linear(second, 1),
        )
        layers = [self._weights[name] for name in _LAYERS if self._has_network]
        layers += [self._critic.get_parameter(name) for name in ("0.weight", "2.weight")]
        every = [*self._weights.values(), *self._critic.parameters()]
        linear = self._weights["linear"]
        others = [each for each in every if all(each is not taken for taken in (linear, *layers))]
        self._optimisers: list[tuple[torch.optim.Optimizer, float]] = [
            (
                torch.optim.Muon(layers, weight_decay=0.1, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
                _NETWORK_RATE,
            ),
            (torch.optim.Adam(others), _NETWORK_RATE),
            (torch.optim.Adam([linear]), _LINEAR_RATE),
        ]

    @property
    def weights(self) -> Weights:
        """They change as it learns."""
        return {name: values.detach().numpy() for name, values in self._weights.items()}

    @property
    def average(self) -> Weights:
        return {name: values.numpy().copy() for name, values in self._average.items()}

    def state(self) -> dict[str, Any]:
        optimisers = [optimiser.state_dict() for optimiser, _ in self._optimisers]
        return {
            "weights": self._weights,
            "average": self._average,
            "critic": self._critic.state_dict(),
            "optimisers": optimisers,
        }

    def restore(self, state: dict[str, Any]) -> None:
        for name, values in self._weights.items():
            values.data.copy_(state["weights"][name])
        self._average = state["average"]
        self._critic.load_state_dict(state["critic"])
        for (optimiser, _), saved in zip(self._optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)

    def learn(self, played: Round, left: float, *, critic_only: bool) -> None:
        """`left` falls from 1 to 0 over the run, and the steps shrink with it."""
        for optimiser, rate in self._optimisers:
            optimiser.param_groups[0]["lr"] = rate * (0.05 + 0.95 * left)
        data = self._prepare(played)
        count = len(data["deal"])
        for _ in range(_EPOCHS):
            for rows in torch.randperm(count).chunk(max(1, round(count / _DECISIONS_A_STEP))):
                with torch.autocast("cpu", enabled=self._bfloat16):
                    loss = nn.functional.mse_loss(
                        self._critic(data["critic"][rows])[:, 0].float(), data["target"][rows]
                    )
                    if not critic_only:
                        loss = loss + self._players_loss(data, rows[data["learns"][rows]], left)
                torch.autograd.backward(loss)
                for optimiser, _ in self._optimisers:
                    optimiser.step()
                    optimiser.zero_grad()
        for name, values in self._weights.items():
            self._average[name].lerp_(values.detach(), _AVERAGING)

    def _prepare(self, played: Round) -> dict[str, Tensor]:
        data = {name: torch.from_numpy(column) for name, column in played.columns().items()}
        if self._bfloat16:
            narrowed = ("critic", "positions", "options") if self._has_network else ("critic",)
            data |= {name: data[name].bfloat16() for name in narrowed}
        with torch.no_grad(), torch.autocast("cpu", enabled=self._bfloat16):
            values = self._critic(data["critic"])[:, 0].float() * data["sign"]
        data["advantage"] = (_returns(played, values.numpy(), _LAMBDA) - values) * data["sign"]
        data["advantage"] /= data["advantage"].std() + 1e-6
        data["target"] = _returns(played, values.numpy(), _CRITICS_LAMBDA) * data["sign"]
        data["option"] = data["valid"].flatten().cumsum(0).view_as(data["valid"]) - 1
        data["before"] = data["scores"].log_softmax(1).gather(1, data["drawn"][:, None])[:, 0]
        return data

    def _players_loss(self, data: dict[str, Tensor], rows: Tensor, left: float) -> Tensor:
        valid, weights = data["valid"][rows], self._weights
        options, of_row = data["options"][data["option"][rows][valid]], valid.nonzero()[:, 0]
        if self._has_network:
            added, seen = network(weights, data["positions"][rows], options, of_row, torch.relu)
            scores = data["linear"][rows] + torch.zeros(valid.shape).masked_scatter(valid, added.float())
            guessed = (guesses(weights, seen).float() + data["by_chance"][rows]).transpose(1, 2)
            guessing = nn.functional.cross_entropy(guessed, data["held"][rows])
        else:
            sums = (options * weights["linear"][data["situation"][rows][of_row]]).sum(1)
            scores, guessing = (
                torch.full(valid.shape, NOT_AN_OPTION).masked_scatter(valid, sums),
                torch.zeros(()),
            )
        log_chances = scores.log_softmax(1)
        ratio = (log_chances.gather(1, data["drawn"][rows, None])[:, 0] - data["before"][rows]).exp()
        advantage = data["advantage"][rows]
        gain = torch.minimum(ratio * advantage, ratio.clamp(1 - _CLIP, 1 + _CLIP) * advantage).mean()
        entropy = -(log_chances.exp() * log_chances).sum(1).mean()
        return _GUESSING_WEIGHT * guessing - gain - _FIRST_ENTROPY_BONUS * left * entropy


def _returns(played: Round, values: Floats, share: float) -> Tensor:
    """For each decision, the landlord's λ-return. Each step of a round has one for each open deal."""
    following, returns, end = played.worth(), np.empty_like(values), len(values)
    for deals in reversed(played.steps["deal"]):
        step = slice(end - len(deals), end)
        returns[step] = following[deals]
        following[deals] = share * returns[step] + (1 - share) * values[step]
        end = step.start
    return torch.from_numpy(returns)
