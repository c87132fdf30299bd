"""What reviews and puzzles need of the classic game."""

from collections.abc import Sequence

from teahouse_protocol import pb
from teahouse_protocol.classic_deal import Deal
from teahouse_server.games.classic import advice, moves
from teahouse_server.games.classic.bot.plan import PLANNER
from teahouse_server.games.classic.game import ClassicGame
from teahouse_server.games.classic.scoring import NO_CAP, Contract
from teahouse_server.games.landlord.study.card_study import CardStudy
from teahouse_server.games.landlord.study.replay import Hands


class ClassicStudy(CardStudy):
    planner = PLANNER

    def part(self, view: pb.GameView) -> pb.Classic.View:
        return view.classic

    def message(self, ranks: Sequence[int]) -> pb.GameMove:
        return moves.play(ranks) if ranks else moves.pass_turn()

    def hints(self, view: pb.GameView, seat: int) -> pb.Hints:
        return advice.hints(view.classic, seat)

    def begin(self, hands: Hands, landlord: int, like: pb.GameView | None) -> ClassicGame:
        deal = Deal(hands, tuple(like.classic.kitty) if like else ())
        return ClassicGame(deal, None, landlord, Contract(1, NO_CAP), plain=True)
