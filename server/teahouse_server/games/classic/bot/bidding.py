"""The normal bot's bid (叫分), from the odds that its hand wins as landlord."""

from collections.abc import Sequence

from teahouse_protocol.cards import ACE, BIG_JOKER, SMALL_JOKER, TWO
from teahouse_server.games.classic.bot.plan import PLANNER
from teahouse_server.games.landlord.search.packed import pack

# A logistic regression of the landlord's wins on its 17 cards, in games of the bot against itself.
_BASE_LOG_ODDS = -0.74
_COST_WEIGHT = -0.26
_CARD_WEIGHTS = {ACE: 0.19, TWO: 0.31, SMALL_JOKER: 0.76, BIG_JOKER: 1.17}

_LOG_ODDS_TO_BID = (-0.2, 0.1, 0.4)
"""For bids of 1, 2 and 3. A bid of 1 stands only if the others are weak, so it needs less than even odds."""


def bid(hand: Sequence[int]) -> int:
    """The most that the hand is worth, from 0 to 3."""
    high_cards = sum(_CARD_WEIGHTS.get(rank, 0.0) for rank in hand)
    log_odds = _BASE_LOG_ODDS + _COST_WEIGHT * PLANNER.plan(pack(hand), False)[0] + high_cards
    return sum(log_odds >= least for least in _LOG_ODDS_TO_BID)
