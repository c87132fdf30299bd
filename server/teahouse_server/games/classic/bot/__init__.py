"""The bots. Each move is a function of the seat's view alone."""

from teahouse_protocol import pb
from teahouse_protocol.cards import ranks_of
from teahouse_server.games.classic import moves
from teahouse_server.games.classic.bot import bidding, easy
from teahouse_server.games.classic.bot.plan import PLANNER
from teahouse_server.games.landlord.bots import ranks_to_play


def move(view: pb.Classic.View, seat: int, level: pb.BotLevel.ValueType) -> pb.GameMove:
    is_easy, hand = level == pb.BOT_LEVEL_EASY, tuple(sorted(ranks_of(view.hands[seat - 1].cards)))
    if view.phase == pb.Classic.PHASE_BID:
        worth = (easy.bid if is_easy else bidding.bid)(hand)
        return moves.bid(worth if worth > view.bid else 0)
    ranks = easy.choose(view, seat, hand) if is_easy else ranks_to_play(PLANNER, view, level)
    return moves.play(ranks) if ranks else moves.pass_turn()
