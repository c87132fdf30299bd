"""The bots. Each move is a function of the seat's view alone: they have no state and no randomness."""

from teahouse_protocol import pb
from teahouse_server.games.classic import moves
from teahouse_server.games.classic.bot import bidding, easy, normal
from teahouse_server.games.classic.bot.position import Position, ranks_held


def move(view: pb.Classic.View, seat: int, level: pb.BotLevel.ValueType) -> pb.GameMove:
    is_easy = level == pb.BOT_LEVEL_EASY
    if view.phase == pb.Classic.PHASE_BID:
        worth = (easy.bid if is_easy else bidding.bid)(ranks_held(view, seat))
        return moves.bid(worth if worth > view.bid else 0)
    ranks = (easy.choose if is_easy else normal.choose)(Position.seen_in(view, seat))
    return moves.play(ranks) if ranks else moves.pass_turn()
