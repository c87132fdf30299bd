"""Makes puzzles (残局) from bots' games: `python -m teahouse_training.puzzles GAME COUNT > FILE`.

A puzzle is a position with open hands that has one winning move, which is not the obvious one. Its
difficulty goes by the steps that the solver takes, and by how many of the later moves are the only ones too.
"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from math import log2
from random import Random

from teahouse_arena.games import card_notation_of
from teahouse_protocol import pb
from teahouse_protocol.cards import write_ranks
from teahouse_server.games.landlord.bot.position import Position
from teahouse_server.games.landlord.search.course import LANDLORD, NO_PLACE
from teahouse_server.games.landlord.search.packed import SIZE, Packed, unpack
from teahouse_server.games.landlord.search.solver import CutOff, Layout, Solver
from teahouse_server.games.landlord.search.variant import Variant
from teahouse_server.games.landlord.study.puzzles import LANDLORDS_SEAT, Puzzle
from teahouse_server.games.landlord.weighing.choice import choose
from teahouse_server.games.landlord.weighing.weights import shipped
from teahouse_training.deals import Deal

_ALL_CARDS = range(10, 27)
_OWN_CARDS = range(5, 15)
_FEWEST_MOVES = 4
_FEWEST_OWN_PLAYS = 3
_MOST_STEPS = 3000
_HARDER_FROM = 10.5, 13
"""The least hardness of the second and third difficulties."""


def puzzles(game: str, seed: int) -> Iterator[tuple[float, Puzzle]]:
    """At most one from each deal, with its hardness."""
    planner, chance = card_notation_of(game).planner, Random(seed)
    while True:
        deal = Deal.shuffled(planner, chance)
        if deal.course.void_place == NO_PLACE:
            yield from islice(_in_deal(deal), 1)


def _in_deal(deal: Deal) -> Iterator[tuple[float, Puzzle]]:
    variant = deal.planner.variant
    solver = Solver(variant, 0)
    for layout in _layouts(deal):
        solver.steps_left = _MOST_STEPS
        with suppress(CutOff):
            if _has_one_answer(solver, variant.name, layout) and (hardness := _hardness(variant, layout)):
                yield hardness, _puzzle(variant.name, layout, hardness)


def _layouts(deal: Deal) -> Iterator[Layout]:
    """After each play of the endgame: the position, and the same hands with each seat on lead."""
    planner, course = deal.planner, deal.course
    bot = shipped(planner.variant.name, "normal")
    while sum(course.sizes) >= _ALL_CARDS.start:
        move = choose(planner, Position(planner.variant, course, deal.hands[course.turn]), bot)
        deal.play(move)
        if course.is_over:
            return
        if move.cards and sum(course.sizes) in _ALL_CARDS:
            hands = tuple(deal.hands)
            layouts = [Layout(hands, course.turn, move, course.owner)]
            layouts += [Layout(hands, place, None, place) for place in range(course.seats)]
            yield from (layout for layout in layouts if hands[layout.turn] & SIZE in _OWN_CARDS)


def _has_one_answer(solver: Solver, game: str, layout: Layout) -> bool:
    moves = solver.moves(layout)
    if len(moves) < _FEWEST_MOVES or solver.landlord_wins(layout) != (layout.turn == LANDLORD):
        return False
    winning = list(islice((move for move in moves if solver.wins(layout, move)), 2))
    return len(winning) == 1 and unpack(winning[0].cards) not in _obvious(game, layout)


def _hardness(variant: Variant, layout: Layout) -> float:
    """0 if it is over too soon."""
    solver = Solver(variant, _MOST_STEPS)
    solver.winning_moves(layout)
    steps, place = _MOST_STEPS - solver.steps_left, layout.turn
    own_plays = only_moves = 0
    solver.steps_left = _MOST_STEPS
    for move in solver.best_line(layout):
        if layout.turn == place:
            own_plays += move.cards > 0
            only_moves += len(solver.moves(layout)) > 2 and len(solver.winning_moves(layout)) == 1
        layout = layout.after(move)
    return log2(steps + 1) + only_moves if own_plays >= _FEWEST_OWN_PLAYS else 0


def _obvious(game: str, layout: Layout) -> list[list[int]]:
    """The first hint, the easy bot's move, and the highest answer in kind."""
    replay = _puzzle(game, layout, 0).set_up(card_notation_of(game).kit)
    view, rules = replay.game.view(replay.seat), card_notation_of(game).rules
    moves = [*rules.hints(view, replay.seat).moves, rules.bot_move(view, replay.seat, pb.BOT_LEVEL_EASY)]
    first, *others = [list(getattr(move, game).play.ranks) for move in moves]
    alike = [ranks for ranks in (first, *others) if layout.to_beat and len(ranks) == len(first)]
    return [first, others[-1], max(alike, default=first)]


def _puzzle(game: str, layout: Layout, hardness: float) -> Puzzle:
    hands, turn, to_beat, owner = layout
    return Puzzle(
        game,
        1 + sum(hardness >= least for least in _HARDER_FROM),
        tuple(map(_written, hands)),
        LANDLORDS_SEAT + turn,
        _written(to_beat.cards) if to_beat else "",
        LANDLORDS_SEAT + (owner if to_beat else turn),
    )


def _written(cards: Packed) -> str:
    return write_ranks(unpack(cards))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game", choices=("classic", "doudizhu"))
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    found: dict[Puzzle, float] = {}
    for hardness, puzzle in islice(puzzles(args.game, args.seed), max(args.count, 0)):
        found[puzzle] = hardness
        print(f"\r{len(found)} of {args.count}", end="", file=sys.stderr)
    print(file=sys.stderr)
    for puzzle in sorted(found, key=found.__getitem__):
        print(puzzle.line())


if __name__ == "__main__":
    main()
