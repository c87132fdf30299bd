"""A bot whose weights come from a file."""

from pathlib import Path
from zipfile import BadZipFile

from teahouse_arena.errors import ArenaError
from teahouse_arena.games import card_notation_of
from teahouse_arena.games.notation import PASS
from teahouse_protocol import pb
from teahouse_protocol.cards import write_ranks
from teahouse_server.games.landlord.bot.position import position_in
from teahouse_server.games.landlord.search.packed import unpack
from teahouse_server.games.landlord.weighing.choice import OtherFeatures, choose
from teahouse_server.games.landlord.weighing.weights import Fitted


class FittedBot:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            with path.open("rb") as file:
                self._fitted = Fitted.read(file)
        except (ValueError, KeyError, EOFError, BadZipFile):
            raise ArenaError(f"{path} is not a file of weights from `teahouse train`") from None

    def play(self, game: str, view: pb.GameView) -> str | None:
        """None until there is a landlord."""
        if game != self._fitted.game:
            raise ArenaError(f"{self._path} has weights for {self._fitted.game}, not for {game}")
        notation = card_notation_of(game)
        planner, part = notation.planner, notation.part(view)
        if not part.landlord:
            return None
        try:
            move = choose(planner, position_in(part, planner.variant), self._fitted)
        except OtherFeatures:
            raise ArenaError(f"the features have changed since {self._path} was fitted") from None
        return write_ranks(unpack(move.cards)) or PASS
