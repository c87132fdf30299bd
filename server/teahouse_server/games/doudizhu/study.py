"""What reviews and puzzles need of the two-deck game."""

from collections.abc import Sequence

from teahouse_protocol import pb
from teahouse_protocol.deal import Deal
from teahouse_server.games.doudizhu import moves
from teahouse_server.games.doudizhu.bot.plan import PLANNER
from teahouse_server.games.doudizhu.game import DoudizhuGame
from teahouse_server.games.doudizhu.hints import hints
from teahouse_server.games.landlord.study.card_study import CardStudy
from teahouse_server.games.landlord.study.replay import Hands


class DoudizhuStudy(CardStudy):
    planner = PLANNER

    def part(self, view: pb.GameView) -> pb.Doudizhu.View:
        return view.doudizhu

    def message(self, ranks: Sequence[int]) -> pb.GameMove:
        return moves.play(ranks) if ranks else moves.pass_turn()

    def hints(self, view: pb.GameView, seat: int) -> pb.Hints:
        return hints(view.doudizhu, seat)

    def begin(self, hands: Hands, landlord: int, like: pb.GameView | None) -> DoudizhuGame:
        if like is None:
            return DoudizhuGame(Deal(landlord, hands, (), hands[landlord][0], landlord), 1, plain=True)
        view = like.doudizhu
        deal = Deal(view.first_drawer, hands, tuple(view.kitty), view.marked_card, view.marked_seat)
        game = DoudizhuGame(deal, 1, plain=view.history[0].HasField("played"))
        for action in view.history:
            if action.HasField("grabbed"):
                game.move(action.seat, moves.grab(action.grabbed))
            elif action.HasField("yielded"):
                game.move(action.seat, moves.yield_role(action.yielded))
        return game
