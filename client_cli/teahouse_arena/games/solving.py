"""The exact solver, in the arena's notation."""

from collections.abc import Mapping
from typing import NamedTuple

from teahouse_arena.errors import ArenaError
from teahouse_arena.games import card_notation_of
from teahouse_arena.games.notation import PASS
from teahouse_arena.games.positions import Position
from teahouse_protocol.cards import write_ranks
from teahouse_server.games.landlord.search.course import NO_PLACE
from teahouse_server.games.landlord.search.packed import unpack
from teahouse_server.games.landlord.search.solver import CutOff, Solver

DEFAULT_STEPS = 5_000_000


class Solution(NamedTuple):
    winner: str
    """With best play on both sides: "landlord" or "farmers"."""
    winning_moves: list[str]
    """Every answer that wins for the side on turn."""


def solve(
    game: str,
    hands: Mapping[int, str],
    *,
    landlord: int,
    turn: int,
    to_beat: str = "",
    by: int | None = None,
    yielder: int | None = None,
    steps: int = DEFAULT_STEPS,
) -> Solution:
    """With every hand open. Raises `ArenaError` for an impossible position, or if the steps run out."""
    variant, seats = card_notation_of(game).planner.variant, len(hands)
    layout = Position(hands, landlord, turn, to_beat, by, yielder).layout(variant)
    solver = Solver(variant, steps, (yielder - landlord) % seats if yielder else NO_PLACE)
    try:
        winning = solver.winning_moves(layout)
    except CutOff:
        raise ArenaError(
            f"the search was cut off after {steps:,} steps; allow more, or give fewer cards"
        ) from None
    winner = "landlord" if bool(winning) == (turn == landlord) else "farmers"
    return Solution(winner, [write_ranks(unpack(move.cards)) or PASS for move in winning])
