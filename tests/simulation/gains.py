"""The auditor's own count of gains. An episode lasts under a day, and everyone in it has the same address."""

from collections import Counter
from itertools import permutations

from teahouse_protocol import pb
from tests.simulation.complaint import require


class Gains:
    def __init__(self, limit):
        self._limit = limit
        self._net = Counter()
        """By account, source and currency."""
        self._won = Counter()
        """By account, with no loss taken off."""

    def check(self, result, room):
        if not self._limit or result.ending == pb.ENDING_VOID or room.stakes == pb.STAKES_NONE:
            require(not result.for_nothing, "a game was for nothing where no limit applies")
            return
        accounts = {each.seat: each.account_id for each in result.game.participants}
        currencies = ("points", "coins") if room.stakes == pb.STAKES_COINS else ("points",)
        pairs = [
            (mine, theirs, (accounts[mine.seat], source, currency))
            for mine, theirs in permutations(result.shares, 2)
            if accounts[mine.seat]
            for source in ((accounts[theirs.seat], "people") if accounts[theirs.seat] else ("bots",))
            for currency in currencies
        ]
        if result.for_nothing:
            earned = any(self._won[each] >= self._limit for each in accounts.values() if each)
            require(earned, "a game was for nothing before anyone had gained the limit")
            return
        require(all(self._net[key] < self._limit for *_, key in pairs), "a game moved points past the limit")
        pot = sum(max(0, share.points) for share in result.shares)
        for mine, theirs, key in pairs:
            if mine.points * theirs.points < 0:
                self._net[key] += mine.points * abs(theirs.points) // pot
        self._won.update({accounts[share.seat]: max(0, share.points) for share in result.shares})
