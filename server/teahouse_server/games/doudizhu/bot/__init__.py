"""The bots. Each move is a function of the seat's view alone: they have no state and no randomness."""

from teahouse_protocol import pb
from teahouse_protocol.plays.holding import Holding
from teahouse_server.games.doudizhu import moves
from teahouse_server.games.doudizhu.bot import easy, role
from teahouse_server.games.doudizhu.bot.tactics import Turn


def move(view: pb.Doudizhu.View, seat: int, level: pb.BotLevel.ValueType) -> pb.GameMove:
    if level == pb.BOT_LEVEL_EASY:
        return easy.move(view, seat)
    if view.phase == pb.Doudizhu.PHASE_GRAB:
        return moves.grab(role.grabs(Holding.seen_in(view, seat), len(view.hands)))
    if view.phase == pb.Doudizhu.PHASE_YIELD:
        return moves.yield_role(role.yields(Holding.seen_in(view, seat), len(view.hands)))
    ranks = Turn(view, seat).choose()
    return moves.play(ranks) if ranks else moves.pass_turn()
