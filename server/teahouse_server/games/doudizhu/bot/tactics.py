"""The normal bot's turn: what to lead, and whether and how to follow.

Its one measure is the burden of a hand: the turns that it needs, less the leads that it can win.
"""

from functools import cached_property

from teahouse_protocol import pb
from teahouse_server.games.doudizhu.bot.plan import Step, plan
from teahouse_server.games.doudizhu.bot.threats import Threats
from teahouse_server.games.doudizhu.holding import Damage, Holding, Option, play_to_beat, weakest_bomb
from teahouse_server.games.doudizhu.plays import Kind, Play, classify

_SAFE = 0.3
"""A play with fewer answers expected than this is counted on to win its trick."""
_NEARLY_OUT = 8
"""With this few cards, a hand may go out in a play or two."""
_TEMPO = 0.2
"""The burden worth taking on so as not to leave a trick to an opponent."""
_URGENT_TEMPO = 2.0
"""The same, when that opponent is nearly out."""
_BOMB_BURDEN = -1.5
"""A bomb wins the lead whatever was played, so it is worth more than any other winner."""
_OPENINGS = {Kind.SINGLE: 1.0, Kind.PAIR: 1.0, Kind.TRIPLE: 0.5, Kind.TRIPLE_PAIR: 0.5}
"""How surely a winner of each kind gets a trick to take. A run seldom does: it only keeps the lead."""
_EVEN_GRIP = 0.6
"""A play with this many answers expected is as likely to be beaten as not."""
_CARDS_PER_BOMB = 10
"""A bomb still held at the end was wasted, so one is kept for each so many of an opponent's cards."""
_SLIP_GAIN = 0.3
"""The least burden that a play over a partner's must shed."""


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
        options = self.holding.options(to_beat)
        option = self._follow(options, to_beat) if options else None
        return option.ranks if option else None

    @cached_property
    def threats(self) -> Threats:
        return Threats(self.view, self.opponents)

    @cached_property
    def steps(self) -> list[Step]:
        return plan(self.holding.counts, self.holding.void_bombs)

    def _lead(self) -> tuple[int, ...]:
        plain = [step for step in self.steps if not step.play.is_bomb]
        losers = self._losers(plain)
        if self._partner_is_next_with_one_card() and len(losers) > 1:
            return (min(self.holding.counts),)
        if not plain:
            return min(self.steps, key=lambda step: step.play.firepower).ranks
        if len(losers) <= 1 and len(plain) > len(losers):
            # The last play need not win its trick, so the winners go first.
            return min((step for step in plain if step not in losers), key=_lowest).ranks
        # An opponent can go out only on a play of the size of their hand.
        if harmless := [step for step in losers if not self._lets_out(step.play)]:
            return min(harmless, key=_lowest).ranks
        return self._lead_past_last_play(plain)

    def _lead_past_last_play(self, plain: list[Step]) -> tuple[int, ...]:
        """Every loser could let an opponent out: split a pair against a pair, or lead from the top."""
        bombs = [step for step in self.steps if step.play.is_bomb]
        if len(plain) == 1 and bombs:
            return min(bombs, key=lambda step: step.play.firepower).ranks
        pairs = [step for step in plain if step.play.kind is Kind.PAIR]
        if pairs and 1 not in self.opponents_sizes:
            return min(pairs, key=_lowest).ranks[:1]
        return max(plain, key=lambda step: (step.play.size, step.play.rank)).ranks

    def _follow(self, options: list[Option], to_beat: Play) -> Option | None:
        plain = [option for option in options if not option.play.is_bomb]
        player = self.view.to_beat.seat
        if player not in self.opponents:
            return self._follow_partner(plain, to_beat)
        if self._must_block(to_beat) and (option := _highest(plain)):
            return option
        urgent = self.cards_left[player] <= _NEARLY_OUT
        bomb = weakest_bomb(options)
        if bomb or not urgent:
            plain = [option for option in plain if option.damage is not Damage.SPLITS_BOMB]
        if option := self._best(plain, _URGENT_TEMPO if urgent else _TEMPO):
            return option
        return bomb if bomb and (urgent or self._time_to_bomb(player)) else None

    def _follow_partner(self, plain: list[Option], to_beat: Play) -> Option | None:
        """Slip a loser in, or shield a weak play from the landlord. Take the trick only to go out."""
        plain = [option for option in plain if option.damage is not Damage.SPLITS_BOMB]
        if not plain:
            return None
        for option in plain:
            if self._wins(option.play) and len(self._losers(self._after(option))) <= 1:
                return option
        if self._wins(to_beat) or not self._opponent_plays_before(self.view.to_beat.seat):
            return None
        if self._must_block(to_beat):
            return _highest(plain)
        return self._best([option for option in plain if self._burden(option.play) > 0], -_SLIP_GAIN)

    def _best(self, options: list[Option], tempo: float) -> Option | None:
        """The option that lightens the hand most, unless passing is better even after the tempo."""
        if not options:
            return None
        best, least = None, self._total_burden(self.steps) + tempo
        for option in options:
            steps = self._after(option)
            if self._wins(option.play) and len(self._losers(steps)) <= 1:
                return option
            burden = self._total_burden(steps) - self._grip(option.play)
            if burden < least:
                best, least = option, burden
        return best

    def _after(self, option: Option) -> list[Step]:
        counts = dict(self.holding.counts)
        for rank in option.ranks:
            counts[rank] -= 1
        return plan(counts, self.holding.void_bombs)

    def _grip(self, play: Play) -> float:
        """From 1 for a play that only a bomb can beat, down towards 0."""
        return _EVEN_GRIP / (_EVEN_GRIP + self.threats.answers(play))

    def _burden(self, play: Play) -> float:
        """A loser costs a turn; a winner costs none, and earns one for another play."""
        if play.is_bomb:
            return _BOMB_BURDEN
        return 1 - self._grip(play) * (1 + _OPENINGS.get(play.kind, 0))

    def _total_burden(self, steps: list[Step]) -> float:
        return sum(self._burden(step.play) for step in steps)

    def _wins(self, play: Play) -> bool:
        return self.threats.answers(play) < _SAFE

    def _losers(self, steps: list[Step]) -> list[Step]:
        return [step for step in steps if not self._wins(step.play)]

    def _time_to_bomb(self, opponent: int) -> bool:
        """With a bomb for every loser, or more bombs than the opponent will leave time for."""
        bombs = sum(step.play.is_bomb for step in self.steps)
        return len(self._losers(self.steps)) <= bombs or self.cards_left[opponent] <= _CARDS_PER_BOMB * bombs

    def _lets_out(self, play: Play) -> bool:
        return play.size in self.opponents_sizes and play.kind in (Kind.SINGLE, Kind.PAIR)

    def _must_block(self, to_beat: Play) -> bool:
        return self._lets_out(to_beat) and self.next_seat in self.opponents

    def _partner_is_next_with_one_card(self) -> bool:
        return self.next_seat not in self.opponents and self.cards_left[self.next_seat] == 1

    def _opponent_plays_before(self, partner: int) -> bool:
        seats = len(self.cards_left)
        return (self.view.landlord - self.seat) % seats < (partner - self.seat) % seats


def _lowest(step: Step) -> int:
    return step.ranks[0]


def _highest(options: list[Option]) -> Option | None:
    whole = (option for option in options if option.damage is not Damage.SPLITS_BOMB)
    return max(whole, key=lambda option: option.play.rank, default=None)
