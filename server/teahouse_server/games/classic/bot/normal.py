"""The normal bot: it makes the move whose features weigh most."""

from teahouse_protocol.plays.classic import beats, classify
from teahouse_server.games.classic.bot.candidates import candidates
from teahouse_server.games.classic.bot.features import Features, Outlook
from teahouse_server.games.classic.bot.position import Position, Ranks
from teahouse_server.games.classic.bot.weights import WEIGHTS, Situation

_WEIGHTS_IN = {situation: {name: row[situation] for name, row in WEIGHTS.items()} for situation in Situation}


def choose(position: Position) -> Ranks:
    last = classify(position.hand)
    if last and (not position.to_beat or beats(last, position.to_beat)):
        return position.hand
    plays = list(candidates(position))
    if not plays:
        return ()
    outlook, weights = Outlook(position), _WEIGHTS_IN[_situation(position)]

    def score(features: Features) -> float:
        return sum([weights[name] * value for name, value in features.items()])

    scores = {play.ranks: score(outlook.of_play(play, rest)) for play, rest in plays}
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
