"""The exact solver, in the arena's notation."""

from collections.abc import Mapping
from typing import NamedTuple

from teahouse_arena.errors import ArenaError
from teahouse_arena.games import card_notation_of
from teahouse_arena.games.notation import PASS
from teahouse_protocol.cards import DECK, read_ranks, write_ranks
from teahouse_server.games.landlord.search.course import NO_PLACE
from teahouse_server.games.landlord.search.move import BOMB, Move
from teahouse_server.games.landlord.search.packed import Packed, pack, unpack, without
from teahouse_server.games.landlord.search.solver import CutOff, Layout, Solver
from teahouse_server.games.landlord.search.variant import Variant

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
    if seats not in variant.seat_counts or sorted(hands) != list(range(1, seats + 1)):
        counts = " or ".join(f"1 to {count}" for count in variant.seat_counts)
        raise ArenaError(f"{game} needs a hand for each of the seats {counts}")
    named = {"landlord": landlord, "turn": turn, "by": by, "yielder": yielder}
    for name, seat in named.items():
        if seat is not None and seat not in hands:
            raise ArenaError(f"{name} must be a seat from 1 to {seats}, not {seat}")
    if yielder and (game != "doudizhu" or yielder == landlord):
        raise ArenaError("only a farmer in doudizhu can have yielded")
    cards = _cards(variant, [*(hands[(landlord - 1 + place) % seats + 1] for place in range(seats)), to_beat])
    if not all(cards[:-1]):
        raise ArenaError("a hand is empty, so the deal is over")
    standing = _standing(variant, cards[-1], by, turn, yielder)
    layout = Layout(tuple(cards[:-1]), (turn - landlord) % seats, standing, ((by or turn) - landlord) % seats)
    solver = Solver(variant, steps, (yielder - landlord) % seats if yielder else NO_PLACE)
    try:
        winning = solver.winning_moves(layout)
    except CutOff:
        raise ArenaError(
            f"the search was cut off after {steps:,} steps; allow more, or give fewer cards"
        ) from None
    winner = "landlord" if bool(winning) == (turn == landlord) else "farmers"
    return Solution(winner, [write_ranks(unpack(move.cards)) or PASS for move in winning])


def _cards(variant: Variant, texts: list[str]) -> list[Packed]:
    ranks = [read_ranks(text) for text in texts]
    if sum(map(len, ranks)) > len(DECK):
        raise ArenaError("those are more cards than the game has")
    cards = list(map(pack, ranks))
    if surplus := without(sum(cards), variant.deck):
        raise ArenaError(
            f"{variant.name} does not have that many cards: {write_ranks(unpack(surplus))} too many"
        )
    return cards


def _standing(variant: Variant, cards: Packed, by: int | None, turn: int, yielder: int | None) -> Move | None:
    if bool(cards) != (by is not None):
        raise ArenaError("give both the cards to beat and the seat that played them, or neither")
    if not cards:
        return None
    if by == turn:
        raise ArenaError("a seat does not beat its own play; on lead, give no cards to beat")
    move = variant.move_of(cards)
    if move is None or (move.pattern == BOMB and by == yielder):
        raise ArenaError(
            f"{write_ranks(unpack(cards))} is not a play that seat {by} can make in {variant.name}"
        )
    return move
