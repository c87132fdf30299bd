"""The plays that are offered as hints, in their order."""

from teahouse_protocol import pb
from teahouse_protocol.plays.candidates import Candidate, Damage
from teahouse_protocol.plays.doudizhu import LARGEST_HAND
from teahouse_protocol.plays.holding import Holding, play_to_beat
from teahouse_server.games.doudizhu import moves
from teahouse_server.games.landlord.hints import HintWriter, follows_partner

_WRITER = HintWriter(moves.play, moves.pass_turn(), LARGEST_HAND)


def hints(view: pb.Doudizhu.View, seat: int) -> pb.Hints:
    if view.phase == pb.Doudizhu.PHASE_GRAB:
        return pb.Hints(moves=[moves.grab(False), moves.grab(True)])
    if view.phase == pb.Doudizhu.PHASE_YIELD:
        return pb.Hints(moves=[moves.yield_role(False), moves.yield_role(True)])
    to_beat, size = play_to_beat(view), view.hands[seat - 1].count
    plays = offered = Holding.seen_in(view, seat).candidates(to_beat)
    if follows_partner(view, seat):
        offered = [each for each in plays if not _spends_bomb(each) or each.play.size == size]
    elif to_beat is None and _spends_bomb(plays[0]):  # there are only bombs
        offered.sort(key=lambda each: not each.play.is_bomb)
    ranks = [each.sorted_ranks for each in offered]
    if size in map(len, ranks):
        ranks.sort(key=lambda play: len(play) < size)
    return _WRITER.hints(ranks, following=to_beat is not None, nothing_beats=not plays)


def _spends_bomb(candidate: Candidate) -> bool:
    return candidate.damage is Damage.BREAKS_BOMB or candidate.play.is_bomb
