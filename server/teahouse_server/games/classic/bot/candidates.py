"""Which of the legal plays the normal bot weighs. Planning the rest of the hand is most of its work."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import nsmallest

from teahouse_protocol.plays.classic import SHAPES, Play, classify, legal_plays
from teahouse_server.games.classic.bot.plan import Packed, Plan, pack, plan, runs, unpack
from teahouse_server.games.classic.bot.position import Position

_LONG_HAND = 12
"""A hand of this many cards leads without breaking up the runs of its plan."""
_WING_CHOICES = 2
"""How many sets of wings are weighed for one body."""


def candidates(position: Position) -> Iterator[tuple[Play, Plan]]:
    """Plays, each with a plan for the cards that it leaves."""
    hand = pack(position.hand)
    if position.to_beat or len(position.hand) < _LONG_HAND:
        for play in _with_cheap_wings(legal_plays(position.hand, position.to_beat), hand):
            yield play, plan(hand - pack(play.ranks))
        return
    for *_, cards in runs(hand):
        if run := classify(unpack(cards)):
            yield run, plan(hand - cards)
    whole = plan(hand)
    kept = tuple((pattern, top) for pattern, top in whole.plays if pattern.length > 1 and pattern.width < 3)
    loose = hand - sum(width * pack(range(top - length + 1, top + 1)) for (width, length, _), top in kept)
    kept_cost = whole.cost - plan(loose).cost
    for play in _with_cheap_wings(legal_plays(unpack(loose), None), loose):
        rest = plan(loose - pack(play.ranks))
        yield play, Plan(rest.cost + kept_cost, rest.plays + kept)


def _with_cheap_wings(plays: list[Play], hand: Packed) -> Iterator[Play]:
    """Of the plays that share a body, those whose wings the hand misses least."""
    by_body = defaultdict(list)
    for play in plays:
        by_body[play.kind, play.rank, len(play.ranks)].append(play)
    for alike in by_body.values():
        if len(alike) <= _WING_CHOICES:
            yield from alike
            continue
        wing = SHAPES[alike[0].kind].wing_width
        ranks = {rank for play in alike for rank in play.ranks}
        without = {rank: plan(hand - pack([rank] * wing)).cost for rank in ranks}
        costs = {play: sum([without[rank] for rank in play.ranks]) for play in alike}
        yield from nsmallest(_WING_CHOICES, costs, key=costs.__getitem__)
