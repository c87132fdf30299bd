"""The bots. Each move is a function of the seat's view alone: they have no state and no randomness."""

from teahouse_protocol import pb
from teahouse_server.games.classic.bot import bidding, easy, normal
from teahouse_server.games.classic.bot.position import Position, ranks_held


def move(view: pb.Classic.View, seat: int, level: pb.BotLevel.ValueType) -> pb.GameMove:
    if view.phase == pb.Classic.PHASE_BID:
        hand = ranks_held(view, seat)
        bid = easy.bid(hand) if level == pb.BOT_LEVEL_EASY else bidding.bid(hand)
        return pb.GameMove(classic=pb.Classic.Move(bid=bid if bid > view.bid else 0))
    choose = easy.choose if level == pb.BOT_LEVEL_EASY else normal.choose
    ranks = choose(Position.seen_in(view, seat))
    if not ranks:
        return pb.GameMove(classic=pb.Classic.Move(pass_turn=pb.Doudizhu.Pass()))
    return pb.GameMove(classic=pb.Classic.Move(play=pb.Doudizhu.Selection(ranks=ranks)))
