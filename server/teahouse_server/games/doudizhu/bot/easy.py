"""The easy bot: a few rules of thumb, with no plan for its hand and no memory of what has been played."""

from teahouse_protocol import pb
from teahouse_protocol.cards import ACE, TWO
from teahouse_protocol.plays.candidates import Candidate, Damage, weakest_bomb
from teahouse_protocol.plays.doudizhu import Kind, Play, classify
from teahouse_protocol.plays.holding import Holding, play_to_beat
from teahouse_server.games.doudizhu import moves

_NEARLY_OUT = 6
"""With this few cards, a hand may go out in a play or two."""
_GRAB_STRENGTH = 0.6
_KEEP_STRENGTH = 0.2


def move(view: pb.Doudizhu.View, seat: int) -> pb.GameMove:
    holding = Holding.seen_in(view, seat)
    if view.phase == pb.Doudizhu.PHASE_GRAB:
        return moves.grab(_strength(holding) >= _GRAB_STRENGTH)
    if view.phase == pb.Doudizhu.PHASE_YIELD:
        return moves.yield_role(_strength(holding) < _KEEP_STRENGTH)
    candidate = _Turn(view, seat, holding).choose()
    return moves.play(candidate.ranks) if candidate else moves.pass_turn()


def _strength(holding: Holding) -> float:
    """The share of the hand that wins tricks: bombs, 2s and jokers."""
    strong = sum(count for rank, count in holding.counts.items() if rank >= TWO or holding.in_bomb(rank))
    return strong / holding.counts.total()


class _Turn:
    def __init__(self, view: pb.Doudizhu.View, seat: int, holding: Holding) -> None:
        self.view = view
        self.holding = holding
        self.cards_left = {hand.seat: hand.count for hand in view.hands}
        self.next_seat = seat % len(view.hands) + 1
        self.opponents = self.cards_left.keys() - {seat} if seat == view.landlord else {view.landlord}
        self.shortest_opponent = min(self.cards_left[other] for other in self.opponents)

    def choose(self) -> Candidate | None:
        to_beat = play_to_beat(self.view)
        candidates = self.holding.candidates(to_beat)
        for candidate in candidates:
            if candidate.play.size == self.holding.counts.total():
                return candidate
        if to_beat is None:
            return self._lead(candidates)
        if self.view.to_beat.seat not in self.opponents:
            return None
        return self._follow(candidates, to_beat)

    def _lead(self, candidates: list[Candidate]) -> Candidate:
        non_bombs = [
            each for each in candidates if not each.play.is_bomb and each.damage is not Damage.BREAKS_BOMB
        ]
        if not non_bombs:
            return weakest_bomb(candidates) or candidates[0]
        if self.next_seat not in self.opponents and self.cards_left[self.next_seat] == 1:
            return next(each for each in non_bombs if each.play.kind is Kind.SINGLE)
        whole = [each for each in non_bombs if each.damage is Damage.NONE] or non_bombs
        preferred = [each for each in whole if not self._wastes_high_pair(each)] or whole
        # An opponent cannot go out on a play of another size than their hand.
        sizes = {self.cards_left[other] for other in self.opponents} & {1, 2}
        return next((each for each in preferred if each.play.size not in sizes), preferred[-1])

    def _follow(self, candidates: list[Candidate], to_beat: Play) -> Candidate | None:
        urgent = self.cards_left[self.view.to_beat.seat] <= _NEARLY_OUT
        non_bombs = [
            each for each in candidates if not each.play.is_bomb and each.damage is not Damage.BREAKS_BOMB
        ]
        if non_bombs and self.shortest_opponent == to_beat.size:
            return max(non_bombs, key=lambda each: each.play.rank)
        for each in non_bombs:
            if urgent or each.damage is Damage.NONE or each.play.rank >= ACE or self.holding.void_bombs:
                return each
        bomb = weakest_bomb(candidates)
        return bomb if bomb and (urgent or self._one_play_besides_bombs()) else None

    def _wastes_high_pair(self, candidate: Candidate) -> bool:
        has_pairs = candidate.play.kind in (Kind.TRIPLE_PAIR, Kind.PLANE)
        left = self.holding.counts.total() - candidate.play.size
        return has_pairs and candidate.ranks[-1] >= ACE and left > _NEARLY_OUT

    def _one_play_besides_bombs(self) -> bool:
        rest = [rank for rank in self.holding.counts.elements() if not self.holding.in_bomb(rank)]
        return not rest or classify(rest) is not None
