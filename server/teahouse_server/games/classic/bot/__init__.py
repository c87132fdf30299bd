"""The bots. Each move is a function of the seat's view alone: they have no state and no randomness."""

from teahouse_protocol import pb
from teahouse_server.games.classic.bot import easy
from teahouse_server.games.classic.bot.position import Position, ranks_held


def move(view: pb.Classic.View, seat: int, level: pb.BotLevel.ValueType) -> pb.GameMove:
    if view.phase == pb.Classic.PHASE_BID:
        bid = easy.bid(ranks_held(view, seat))
        return pb.GameMove(classic=pb.Classic.Move(bid=bid if bid > view.bid else 0))
    ranks = easy.choose(Position.seen_in(view, seat))
    if not ranks:
        return pb.GameMove(classic=pb.Classic.Move(pass_turn=pb.Doudizhu.Pass()))
    return pb.GameMove(classic=pb.Classic.Move(play=pb.Doudizhu.Selection(ranks=ranks)))
