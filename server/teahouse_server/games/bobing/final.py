"""The final (王中王): whole rounds, until one ends with a claim to 状元 standing."""

from collections.abc import Sequence

from teahouse_protocol import pb
from teahouse_server.games.bobing.game import BobingGame
from teahouse_server.games.bobing.player import Claim, Player
from teahouse_server.games.bobing.rolls import Cake, Kind, RollValue
from teahouse_server.table.game_api import Question


class FinalGame(BobingGame):
    _CAKES = (Cake.ZHUANGYUAN,)

    __slots__ = ()

    def _play(self, player: Player, dice: Sequence[int], value: RollValue, turn: Question) -> list[Player]:
        if value.kind is Kind.SIX_BLACK:
            self._put_out(player, pb.Bobing.OUT_SIX_BLACK)
        elif value.is_claim:
            player.claim = Claim(value, -turn.serial, dice)
        self._pass_turn(turn)
        return [player]

    def _pass_turn(self, turn: Question) -> None:
        if self._leader() and self._ends_round(turn.seats[0]):
            self._end(pb.ENDING_PLAYED)
        else:
            super()._pass_turn(turn)

    def _ends_round(self, seat: int) -> bool:
        """A round starts at the first seat's place, even once its player is out."""
        order = list(self._players)
        first = order.index(self._first_seat)
        round_order = order[first:] + order[:first]
        return not any(later in self.playing for later in round_order[round_order.index(seat) + 1 :])
