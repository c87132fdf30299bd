"""The normal bot's turn: what to lead, and whether and how to follow.

It minimises the cost of its hand: the turns that the hand needs, less the leads that it can win.
A winner is a play that is expected to win its trick; any other play is a loser.
"""

from functools import cached_property

from teahouse_protocol import pb
from teahouse_protocol.plays.candidates import Candidate, Damage, weakest_bomb
from teahouse_protocol.plays.doudizhu import Kind, Play, classify
from teahouse_protocol.plays.holding import Holding, play_to_beat
from teahouse_server.games.doudizhu.bot.plan import PlannedPlay, plan
from teahouse_server.games.doudizhu.bot.threats import Threats

_WINNER_BELOW = 0.3
"""A play is a winner if the opponents are expected to hold fewer higher plays than this."""
_NEARLY_OUT = 8
"""With this few cards, a hand may go out in a play or two."""
_PASS_COST = 0.2
"""The cost of leaving a trick to an opponent."""
_URGENT_PASS_COST = 2.0
"""The same, when that opponent is nearly out."""
_BOMB_COST = -1.5
"""A bomb wins the lead whatever was played, so it is worth more than any other winner."""
_CHANCE_TO_FOLLOW = {Kind.SINGLE: 1.0, Kind.PAIR: 1.0, Kind.TRIPLE: 0.5, Kind.TRIPLE_PAIR: 0.5}
"""How likely a winner of each kind is to find a trick to follow. A run seldom does."""
_EVEN_CHANCE_AT = 0.6
"""A play with this many higher plays expected is as likely to be beaten as not."""
_CARDS_PER_BOMB = 10
"""A bomb still held at the end was wasted, so one is kept per this many cards of an opponent."""
_LEAST_SAVING_OVER_PARTNER = 0.3
"""The least cost that a play over a partner's must save."""


class Turn:
    def __init__(self, view: pb.Doudizhu.View, seat: int) -> None:
        self.view = view
        self.seat = seat
        self.holding = Holding.seen_in(view, seat)
        self.cards_left = {hand.seat: hand.count for hand in view.hands}
        self.next_seat = seat % len(view.hands) + 1
        self.opponents = self.cards_left.keys() - {seat} if seat == view.landlord else {view.landlord}
        self.opponents_sizes = {self.cards_left[other] for other in self.opponents}

    def choose(self) -> tuple[int, ...] | None:
        """The ranks to play, or None to pass."""
        to_beat = play_to_beat(self.view)
        hand = tuple(self.holding.counts.elements())
        last = classify(hand)
        if last and not (last.is_bomb and self.holding.void_bombs) and (not to_beat or last.beats(to_beat)):
            return hand
        if to_beat is None:
            return self._lead()
        candidates = self.holding.candidates(to_beat)
        candidate = self._follow(candidates, to_beat) if candidates else None
        return candidate.ranks if candidate else None

    @cached_property
    def threats(self) -> Threats:
        return Threats(self.view, self.opponents)

    @cached_property
    def planned_plays(self) -> list[PlannedPlay]:
        return plan(self.holding.counts, self.holding.void_bombs)

    def _lead(self) -> tuple[int, ...]:
        non_bombs = [planned for planned in self.planned_plays if not planned.play.is_bomb]
        losers = self._losers(non_bombs)
        if self._partner_is_next_with_one_card() and len(losers) > 1:
            return (min(self.holding.counts),)
        if not non_bombs:
            return min(self.planned_plays, key=lambda planned: planned.play.bomb_order).ranks
        if len(losers) <= 1 and len(non_bombs) > len(losers):
            # The last play need not win its trick, so the winners go first.
            return min((planned for planned in non_bombs if planned not in losers), key=_lowest).ranks
        # An opponent can go out only on a play of the size of their hand.
        if harmless := [planned for planned in losers if not self._lets_opponent_out(planned.play)]:
            return min(harmless, key=_lowest).ranks
        return self._lead_against_last_play(non_bombs)

    def _lead_against_last_play(self, non_bombs: list[PlannedPlay]) -> tuple[int, ...]:
        """Every loser could let an opponent out: break a pair against a pair, or lead from the top."""
        bombs = [planned for planned in self.planned_plays if planned.play.is_bomb]
        if len(non_bombs) == 1 and bombs:
            return min(bombs, key=lambda planned: planned.play.bomb_order).ranks
        pairs = [planned for planned in non_bombs if planned.play.kind is Kind.PAIR]
        if pairs and 1 not in self.opponents_sizes:
            return min(pairs, key=_lowest).ranks[:1]
        return max(non_bombs, key=lambda planned: (planned.play.size, planned.play.rank)).ranks

    def _follow(self, candidates: list[Candidate], to_beat: Play) -> Candidate | None:
        non_bombs = [candidate for candidate in candidates if not candidate.play.is_bomb]
        player = self.view.to_beat.seat
        if player not in self.opponents:
            return self._follow_partner(non_bombs, to_beat)
        if self._must_block(to_beat) and (candidate := _highest(non_bombs)):
            return candidate
        urgent = self.cards_left[player] <= _NEARLY_OUT
        bomb = weakest_bomb(candidates)
        if bomb or not urgent:
            non_bombs = [candidate for candidate in non_bombs if candidate.damage is not Damage.BREAKS_BOMB]
        if candidate := self._best(non_bombs, _URGENT_PASS_COST if urgent else _PASS_COST):
            return candidate
        return bomb if bomb and (urgent or self._time_to_bomb(player)) else None

    def _follow_partner(self, non_bombs: list[Candidate], to_beat: Play) -> Candidate | None:
        """Discard a loser, or cover a weak play against the landlord. Take the trick only to go out."""
        non_bombs = [candidate for candidate in non_bombs if candidate.damage is not Damage.BREAKS_BOMB]
        if not non_bombs:
            return None
        for candidate in non_bombs:
            if self._is_winner(candidate.play) and len(self._losers(self._plan_after(candidate))) <= 1:
                return candidate
        if self._is_winner(to_beat) or not self._opponent_plays_before(self.view.to_beat.seat):
            return None
        if self._must_block(to_beat):
            return _highest(non_bombs)
        return self._best(
            [candidate for candidate in non_bombs if self._cost(candidate.play) > 0],
            -_LEAST_SAVING_OVER_PARTNER,
        )

    def _best(self, candidates: list[Candidate], pass_cost: float) -> Candidate | None:
        """The candidate that leaves the cheapest hand, or None if passing is cheaper."""
        if not candidates:
            return None
        best, least = None, self._total_cost(self.planned_plays) + pass_cost
        for candidate in candidates:
            planned_plays = self._plan_after(candidate)
            if self._is_winner(candidate.play) and len(self._losers(planned_plays)) <= 1:
                return candidate
            cost = self._total_cost(planned_plays) - self._win_chance(candidate.play)
            if cost < least:
                best, least = candidate, cost
        return best

    def _plan_after(self, candidate: Candidate) -> list[PlannedPlay]:
        counts = dict(self.holding.counts)
        for rank in candidate.ranks:
            counts[rank] -= 1
        return plan(counts, self.holding.void_bombs)

    def _win_chance(self, play: Play) -> float:
        """From 1 for a play that only a bomb can beat, down towards 0."""
        return _EVEN_CHANCE_AT / (_EVEN_CHANCE_AT + self.threats.higher_plays(play))

    def _cost(self, play: Play) -> float:
        """A loser costs a turn; a winner costs none, and earns one for another play."""
        if play.is_bomb:
            return _BOMB_COST
        return 1 - self._win_chance(play) * (1 + _CHANCE_TO_FOLLOW.get(play.kind, 0))

    def _total_cost(self, planned_plays: list[PlannedPlay]) -> float:
        return sum(self._cost(planned.play) for planned in planned_plays)

    def _is_winner(self, play: Play) -> bool:
        return self.threats.higher_plays(play) < _WINNER_BELOW

    def _losers(self, planned_plays: list[PlannedPlay]) -> list[PlannedPlay]:
        return [planned for planned in planned_plays if not self._is_winner(planned.play)]

    def _time_to_bomb(self, opponent: int) -> bool:
        """With a bomb for every loser, or more bombs than the opponent will leave time for."""
        bombs = sum(planned.play.is_bomb for planned in self.planned_plays)
        return (
            len(self._losers(self.planned_plays)) <= bombs
            or self.cards_left[opponent] <= _CARDS_PER_BOMB * bombs
        )

    def _lets_opponent_out(self, play: Play) -> bool:
        return play.size in self.opponents_sizes and play.kind in (Kind.SINGLE, Kind.PAIR)

    def _must_block(self, to_beat: Play) -> bool:
        return self._lets_opponent_out(to_beat) and self.next_seat in self.opponents

    def _partner_is_next_with_one_card(self) -> bool:
        return self.next_seat not in self.opponents and self.cards_left[self.next_seat] == 1

    def _opponent_plays_before(self, partner: int) -> bool:
        seats = len(self.cards_left)
        return (self.view.landlord - self.seat) % seats < (partner - self.seat) % seats


def _lowest(planned: PlannedPlay) -> int:
    return planned.ranks[0]


def _highest(candidates: list[Candidate]) -> Candidate | None:
    whole = (candidate for candidate in candidates if candidate.damage is not Damage.BREAKS_BOMB)
    return max(whole, key=lambda candidate: candidate.play.rank, default=None)
