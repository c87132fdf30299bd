"""The named facts about a move that a bot weighs.

A play *holds* if no opponent beats it in kind. A hand *runs out* if all its plays but one hold.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from teahouse_protocol.cards import ACE, BIG_JOKER, SMALL_JOKER, THREE, TWO
from teahouse_protocol.plays.doudizhu import SMALLEST_BOMB
from teahouse_server.games.landlord.weighing.batch import Batch, Flags, Floats, Ints, Options, Plans
from teahouse_server.games.landlord.weighing.counting import NO_PLAY, Counting, Hands, bodies_of

Features = dict[str, NDArray[Any]]
"""By name, a value for each option."""

_TINY = np.float32(1e-4)
_NO_SEAT = 99
"""The size of a hand that does not count."""

ROLES = 7
"""The landlord and each farmer, at a table of three and at a table of four."""
SITUATIONS = 3 * ROLES


def situations(batch: Batch) -> Ints:
    """A role's three: it leads, follows an opponent, or follows a partner."""
    over_partner = batch.follows & (batch.place > 0) & ~(batch.is_owner & batch.is_landlord).any(1)
    situation: Ints = 3 * (batch.place + 3 * (batch.seats - 3)) + batch.follows + over_partner
    return situation


def count_others(batch: Batch) -> Counting:
    others = np.s_[:, 1:]
    hands = Hands(
        batch.sizes[others], batch.known[others], batch.unseen, batch.passes[others], batch.is_void[others]
    )
    return Counting(bodies_of(batch.variant), hands)


def stacked(features: Features) -> Floats:
    """A row for each option."""
    return np.array(list(features.values()), np.float32).T


class Outlook:
    """How some hands fare against the counted seats. `rows` says which position each hand is in."""

    def __init__(self, counting: Counting, rows: Ints, opponents: Flags) -> None:
        """`opponents` is by seat and hand."""
        self._counting, self._rows, self._opponents = counting, rows, opponents
        self.shortest = np.where(opponents, counting.sizes[:, rows], _NO_SEAT).min(0)

    def chances(self, outlines: Ints, hands: Ints | slice = np.s_[:]) -> tuple[Floats, Floats]:
        """That each play holds, and that an opponent goes out on it."""
        beats, goes_out = self._counting.of(self._rows[hands], outlines)
        opponents = self._opponents[:, hands]
        return (1 - beats * opponents).prod(0), 1 - (1 - goes_out * opponents).prod(0)

    def of_hands(self, cards: Ints, plans: Plans) -> tuple[Features, Floats]:
        """Also, for each planned play, the chance that it holds."""
        holds, lets_out = self.chances(plans.outlines, plans.plan_of)
        width, _, _, size = plans.outlines
        starts, turns, beaten = plans.starts, plans.turns, 1 - holds
        bomb = width >= SMALLEST_BOMB
        log_holds = np.log(np.maximum(holds, _TINY))
        parts = [beaten, holds**3, beaten * (size == 1), beaten * (size == 2), lets_out, log_holds]
        parts += [bomb, bomb * holds, bomb * (np.minimum(width, 7) - SMALLEST_BOMB)]
        losers, winners, weak_singles, weak_pairs, risk, log_all, bombs, bombs_hold, extra = np.add.reduceat(
            np.array(parts, np.float32), starts, axis=1
        )
        log_weakest = np.minimum.reduceat(log_holds, starts)
        weakest = np.exp(log_weakest)
        margin = winners - losers + 1 - weakest
        top, ones = BIG_JOKER - (cards[:, ::-1] > 0).argmax(1), np.ones_like(turns)
        features: Features = {
            "cost": plans.cost,
            "cost_urgently": plans.cost / self.shortest,
            "turns": turns,
            "root_of_turns": np.sqrt(turns),
            "losers": losers,
            "winners": winners,
            "weak_singles": weak_singles,
            "weak_pairs": weak_pairs,
            "control": margin / (1 + abs(margin)),
            "runs_out": np.exp(log_all - log_weakest),
            "one_play_left": turns == 1,
            "last_play_holds": (turns == 1) * weakest,
            "stranded": risk - np.maximum.reduceat(lets_out, starts),
            "top_card_holds": self.chances(np.array([ones, ones, top, ones]))[0],
            "bombs": bombs,
            "bombs_hold": bombs_hold,
            "bombs_urgently": bombs / self.shortest,
            "extra_bomb_cards": extra,
            "aces": cards[:, ACE - THREE],
            "twos": cards[:, TWO - THREE],
            "small_jokers": cards[:, SMALL_JOKER - THREE],
            "big_jokers": cards[:, BIG_JOKER - THREE],
        }
        return features, holds


def features_of(batch: Batch, counting: Counting, options: Options) -> Features:
    """A pass has only those of the hand that it leaves; its others are 0."""
    rows = options.rows
    seated = (batch.sizes > 0).T[1:, rows]
    opponents = (batch.is_landlord != batch.is_landlord[:, :1]).T[1:, rows] & seated
    outlook = Outlook(counting, rows, opponents)
    rest, planned_holds = outlook.of_hands(options.rest, options.plans)
    holds, lets_out = outlook.chances(options.outlines)
    unbombed = (1 - counting.beats[rows, :, NO_PLAY].T * opponents).prod(0)
    of_play = (
        _of_play(options, rest, holds, unbombed, planned_holds)
        | _of_stopping(batch, options, outlook, holds, lets_out)
        | _of_helping(batch, counting, options, seated & ~opponents, holds)
    )
    plays = options.outlines[0] > 0
    return rest | {"plays": plays} | {name: values * plays for name, values in of_play.items()}


def _height(options: Options) -> Floats:
    height: Floats = (options.outlines[2] - THREE).astype(np.float32) / (BIG_JOKER - THREE)
    return height


def _is_bomb(options: Options) -> Flags:
    width, _, _, size = options.outlines
    is_bomb: Flags = (width >= SMALLEST_BOMB) & (size <= width)
    return is_bomb


def _of_play(
    options: Options, rest: Features, holds: Floats, unbombed: Floats, planned_holds: Floats
) -> Features:
    """The play itself, and keeping the lead."""
    width, length, _, size = options.outlines
    height, bomb, plans = _height(options), _is_bomb(options), options.plans
    own, planned = options.outlines[:, plans.plan_of], plans.outlines
    alike = (own[0] == planned[0]) & (own[3] == planned[3]) & (own[2] < planned[2])
    control, runs_out = rest["control"], rest["runs_out"]
    return {
        "height": height,
        "height_squared": height * height,
        "size": size / 5,
        "single": size == 1,
        "single_height": (size == 1) * height,
        "pair": (width == 2) & (length == 1),
        "triple": width == 3,
        "run": length > 1,
        "bomb": bomb,
        "four_with_wings": (width == SMALLEST_BOMB) & ~bomb,
        "holds": holds,
        "retakes": np.maximum.reduceat(planned_holds * alike, plans.starts) * (1 - holds),
        "followers": np.add.reduceat(alike.astype(np.float32), plans.starts),
        "plays_with_control": control,
        "plays_and_runs_out": runs_out,
        "holds_with_control": holds * control,
        "holds_and_runs_out": holds * runs_out,
        "holds_and_goes_out": holds * rest["one_play_left"],
        "runs_out_unbombed": holds * runs_out * unbombed,
        "bomb_with_control": bomb * control,
        "bomb_with_losers": bomb * (rest["losers"] - rest["bombs"]) / 4,
    }


def _of_stopping(
    batch: Batch, options: Options, outlook: Outlook, holds: Floats, lets_out: Floats
) -> Features:
    """Stopping an opponent, and the play that stands."""
    rows, height, shortest = options.rows, _height(options), outlook.shortest
    single, pair = options.outlines[3] == 1, (options.outlines[3] == 2) & (options.outlines[0] == 2)
    follows, next_size = batch.follows[rows], batch.sizes[rows, 1]
    leader_near = (batch.is_owner / np.maximum(batch.sizes, 1)).sum(1)[rows]
    standing_holds, standing_lets_out = outlook.chances(batch.to_beat[:, rows])
    return {
        "urgency": 1 / shortest,
        "holds_urgently": holds / shortest,
        "bomb_urgently": _is_bomb(options) / shortest,
        "bomb_early": _is_bomb(options) * shortest / 20,
        "height_urgently": height / shortest,
        "lets_out": lets_out,
        "single_to_one_card": single & (shortest == 1),
        "single_to_two_cards": single & (shortest == 2),
        "pair_to_two_cards": pair & (shortest == 2),
        "next_near": 1 / next_size,
        "single_to_next_near": single * (1 - height) / next_size,
        "leader_near": leader_near,
        "holds_over_leader_near": holds * leader_near,
        "last_chance": batch.is_owner[rows, 1],
        "standing_holds": standing_holds * follows,
        "standing_holds_near": standing_holds * leader_near,
        "standing_lets_out": standing_lets_out * follows,
    }


def _of_helping(
    batch: Batch, counting: Counting, options: Options, partners: Flags, holds: Floats
) -> Features:
    rows = options.rows
    near = (partners / np.maximum(counting.sizes[:, rows], 1)).max(0)
    beats, goes_out, _, standing_fits = (
        1 - (1 - chance * partners).prod(0)
        for outlines in (options.outlines, batch.to_beat[:, rows])
        for chance in counting.of(rows, outlines)
    )
    return {
        "standing_fits_partner": standing_fits * batch.follows[rows],
        "partner_near": near,
        "holds_for_partner": holds * near,
        "partner_beats": beats,
        "partner_near_beats": beats * near,
        "partner_goes_out": goes_out,
    }
