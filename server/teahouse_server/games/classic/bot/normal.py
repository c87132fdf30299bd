"""The normal bot: it makes the move whose features weigh most."""

from collections import defaultdict
from heapq import nsmallest

from teahouse_server.games.classic.bot.features import Features, Outlook
from teahouse_server.games.classic.bot.plan import pack, plan
from teahouse_server.games.classic.bot.position import Position, Ranks
from teahouse_server.games.classic.bot.weights import WEIGHTS, Situation
from teahouse_server.games.classic.plays import SHAPES, Play, legal_plays

_WING_CHOICES = 2
"""How many sets of wings are weighed for one body."""
_WEIGHTS_IN = {situation: {name: row[situation] for name, row in WEIGHTS.items()} for situation in Situation}


def choose(position: Position) -> Ranks:
    plays = legal_plays(position.hand, position.to_beat)
    if not plays:
        return ()
    if any(play.ranks == position.hand for play in plays):
        return position.hand
    outlook, weights = Outlook(position), _WEIGHTS_IN[_situation(position)]

    def score(features: Features) -> float:
        return sum([weights[name] * value for name, value in features.items()])

    scores = {play.ranks: score(outlook.of_play(play)) for play in _with_cheap_wings(plays, position.hand)}
    if position.to_beat:
        scores[()] = score(outlook.of_pass())
    return max(scores, key=scores.__getitem__)


def _situation(position: Position) -> Situation:
    if position.seat == position.landlord:
        return Situation.LANDLORD_FOLLOWS if position.to_beat else Situation.LANDLORD_LEADS
    first = position.seat == position.landlord % 3 + 1
    if not position.to_beat:
        return Situation.FIRST_LEADS if first else Situation.SECOND_LEADS
    if position.to_beat_seat == position.landlord:
        return Situation.FIRST_OVER_LANDLORD if first else Situation.SECOND_OVER_LANDLORD
    return Situation.FIRST_OVER_PARTNER if first else Situation.SECOND_OVER_PARTNER


def _with_cheap_wings(plays: list[Play], ranks: Ranks) -> list[Play]:
    """Of the plays that share a body, those whose wings the hand misses least."""
    hand = pack(ranks)
    by_body = defaultdict(list)
    for play in plays:
        by_body[play.kind, play.rank, len(play.ranks)].append(play)
    kept = []
    for alike in by_body.values():
        if len(alike) <= _WING_CHOICES:
            kept += alike
            continue
        width = SHAPES[alike[0].kind].wing_width
        without = {rank: plan(hand - width * pack([rank])).cost for rank in ranks if ranks.count(rank) >= width}
        costs = {play: sum([without[rank] for rank in play.ranks]) for play in alike}
        kept += nsmallest(_WING_CHOICES, costs, key=costs.__getitem__)
    return kept
