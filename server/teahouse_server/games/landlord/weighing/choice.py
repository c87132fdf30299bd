"""A bot's move in play, by its weights."""

from collections.abc import Sequence

import numpy as np

from teahouse_server.games.landlord.bot.planner import Option, Planner
from teahouse_server.games.landlord.bot.position import Position
from teahouse_server.games.landlord.bot.sense import sensible_options
from teahouse_server.games.landlord.search.move import Move
from teahouse_server.games.landlord.weighing import look_ahead
from teahouse_server.games.landlord.weighing.model import Scores, Sheet, guesses
from teahouse_server.games.landlord.weighing.weights import Fitted, has_network

NORMALS_CERTAINTY_STEPS, EXPERTS_CERTAINTY_STEPS = 150, 1500
"""For the search for a certain win."""
_MOST_SEARCHED, _FURTHEST_BEHIND = 4, 6
"""The expert looks ahead from this many moves at most, which score within this much of the best."""
_TRUST_IN_SCORES = 0.04
"""The worth of a unit of score. Solved layouts alone would take everyone to see all the cards."""


class OtherFeatures(Exception):
    """The weights were fitted to features that are not today's."""


def choose(planner: Planner, position: Position, fitted: Fitted) -> Move:
    is_expert = has_network(fitted.weights)
    options = sensible_options(
        planner, position, EXPERTS_CERTAINTY_STEPS if is_expert else NORMALS_CERTAINTY_STEPS
    )
    if len(options) == 1:
        return options[0][0]
    scores = _scores(position, options, fitted)
    ranked = _ranked(scores, options)
    close = {move: score for move, score in ranked[:_MOST_SEARCHED] if score > -_FURTHEST_BEHIND}
    if not is_expert or len(close) == 1 or sum(position.course.sizes) > look_ahead.MOST_CARDS:
        return ranked[0][0]
    worths = look_ahead.expected_worths(position, guesses(fitted.weights, scores.seen)[0], list(close))
    judged = {move: worth + _TRUST_IN_SCORES * close[move] for move, worth in zip(close, worths, strict=True)}
    return max(judged, key=judged.__getitem__)


def favourite(planner: Planner, position: Position, fitted: Fitted) -> Move:
    """The move that scores highest, with no search."""
    options = sensible_options(planner, position, 0)
    return options[0][0] if len(options) == 1 else _ranked(_scores(position, options, fitted), options)[0][0]


def preference(planner: Planner, position: Position, fitted: Fitted, move: Move, other: Move) -> float:
    """How much higher the one scores. Neither may empty the hand."""
    if move == other:
        return 0
    options = [(each, planner.plan(position.hand - each.cards, position.void)) for each in (move, other)]
    scores = dict(_ranked(_scores(position, options, fitted), options))
    return scores[move] - scores[other]


def _scores(position: Position, options: Sequence[Option], fitted: Fitted) -> Scores:
    sheet = Sheet([position], [options])
    if sheet.names != fitted.features:
        raise OtherFeatures("the bot must be trained again")
    return Scores(sheet, fitted.weights)


def _ranked(scores: Scores, options: Sequence[Option]) -> list[tuple[Move, float]]:
    """The shortlist, from the best, which scores 0."""
    totals = scores.total[0, scores.valid[0]]
    totals -= totals.max()
    return [
        (options[scores.option[0, index]][0], float(totals[index]))
        for index in np.argsort(-totals, kind="stable")
    ]
