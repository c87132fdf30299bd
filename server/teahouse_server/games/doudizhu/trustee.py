"""The trustee (托管), who moves for an absent player. Unlike a bot, it never tries to win."""

from collections.abc import Sequence

from teahouse_protocol import pb
from teahouse_protocol.plays.candidates import weakest_bomb
from teahouse_protocol.plays.doudizhu import SMALLEST_BOMB
from teahouse_protocol.plays.holding import Holding
from teahouse_server.games.doudizhu import moves


def move(view: pb.Doudizhu.View, seat: int) -> pb.GameMove:
    if view.phase == pb.Doudizhu.PHASE_GRAB:
        return moves.grab(False)
    if view.phase == pb.Doudizhu.PHASE_YIELD:
        return moves.yield_role(False)
    if view.HasField("to_beat"):
        return moves.pass_turn()
    return moves.play(_lead(Holding.seen_in(view, seat)))


def _lead(holding: Holding) -> Sequence[int]:
    for rank, count in holding.counts.items():
        if not holding.in_bomb(rank):
            return [rank] * count
    if bomb := weakest_bomb(holding.candidates(None)):
        return bomb.ranks
    lowest = min(holding.counts)  # only void bombs are left
    return [lowest] * min(holding.counts[lowest], SMALLEST_BOMB - 1)
