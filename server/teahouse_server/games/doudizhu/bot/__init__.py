"""The bots. Each move is a function of the seat's view alone."""

from teahouse_protocol import pb
from teahouse_protocol.cards import ranks_of
from teahouse_server.games.doudizhu import moves
from teahouse_server.games.doudizhu.bot import easy, role
from teahouse_server.games.doudizhu.bot.plan import PLANNER
from teahouse_server.games.landlord.bots import ranks_to_play
from teahouse_server.games.landlord.search.packed import pack


def move(view: pb.Doudizhu.View, seat: int, level: pb.BotLevel.ValueType) -> pb.GameMove:
    if level == pb.BOT_LEVEL_EASY:
        return easy.move(view, seat)
    if view.phase == pb.Doudizhu.PHASE_PLAY:
        ranks = ranks_to_play(PLANNER, view, level)
        return moves.play(ranks) if ranks else moves.pass_turn()
    hand = pack(ranks_of(view.hands[seat - 1].cards))
    if view.phase == pb.Doudizhu.PHASE_GRAB:
        return moves.grab(role.grabs(hand, len(view.hands)))
    return moves.yield_role(role.yields(hand, len(view.hands)))
