"""A review of a finished deal: the expert's advice from what a seat could see, and the endgame solved."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from math import inf

from teahouse_protocol import pb
from teahouse_server.games.landlord.bot.endgame import is_certain_win
from teahouse_server.games.landlord.bot.hidden import Hidden
from teahouse_server.games.landlord.bot.position import Position
from teahouse_server.games.landlord.bot.sense import sure_win
from teahouse_server.games.landlord.search.move import Move
from teahouse_server.games.landlord.search.packed import unpack
from teahouse_server.games.landlord.search.solver import CutOff, Layout, Solver
from teahouse_server.games.landlord.study.replay import Kit, Replay
from teahouse_server.games.landlord.weighing.choice import (
    EXPERTS_CERTAINTY_STEPS,
    choose,
    favourite,
    preference,
)
from teahouse_server.games.landlord.weighing.weights import shipped

SOLVER_STEPS = 200_000
_LINE_STEPS = 50_000
"""For each winning line, most of which has been solved by then."""
_MOST_TURNS = 6
_MOST_ADVICE = 4
_MATTERS = 4.0
"""Advice is given where the expert scores its own move this much higher: e⁴ is 55 times as likely."""


def review(kit: Kit, final: pb.GameView, seat: int) -> pb.Review:
    replay, moves = Replay.of_finished(kit, final)
    first_step = len(kit.part(final).history) - len(moves)
    void_place = replay.position().course.void_place
    layouts, decisions = [replay.layout()], []
    for step, move in enumerate(moves, first_step):
        if replay.seat == seat:
            decisions.append((step, replay.position(), move))
        replay.play(unpack(move.cards))
        layouts.append(layouts[-1].after(move))
    outcome = replay.game.outcome
    lost = outcome is not None and not outcome.shares[seat].won
    found = pb.Review(seat=seat)
    solver = Solver(kit.planner.variant, SOLVER_STEPS, void_place)
    verdicts = _verdicts(solver, layouts)
    unsolved = len(layouts) - len(verdicts)
    found.solved_from = first_step + min(unsolved, len(moves))
    found.cut_off, found.landlord_wins = unsolved > 0, bool(verdicts and verdicts[0])
    changes = [index for index in range(len(verdicts) - 1) if verdicts[index] != verdicts[index + 1]]
    for index in changes:
        layout, line = layouts[unsolved + index], []
        if index in changes[-_MOST_TURNS:]:
            solver.steps_left = _LINE_STEPS
            with suppress(CutOff):
                line = solver.best_line(layout)
        found.turns.add(step=first_step + unsolved + index, line=replay.plies(layout.turn, line))
    found.advice.extend(_advice(kit, decisions, seat, {turn.step for turn in found.turns}, lost=lost))
    return found


def _verdicts(solver: Solver, layouts: Sequence[Layout]) -> list[bool]:
    """Whether the landlord wins, for as many of the last layouts as the solver can manage."""
    verdicts = []
    with suppress(CutOff):
        for layout in reversed(layouts):
            verdicts.append(solver.landlord_wins(layout))
    return verdicts[::-1]


def _advice(
    kit: Kit,
    decisions: Sequence[tuple[int, Position, Move]],
    seat: int,
    turns: Collection[int],
    *,
    lost: bool,
) -> list[pb.Review.Advice]:
    """The search for certainty can miss a way to win, so a miss also needs a turn or a lost deal as proof."""
    planner, expert = kit.planner, shipped(kit.planner.variant.name, "expert")
    weighed: list[tuple[float, int, Move]] = []
    passed_over: dict[int, Move] = {}
    last_chance = None
    for step, position, made in decisions:
        if better := sure_win(position, Hidden.of(position), EXPERTS_CERTAINTY_STEPS):
            last_chance = step
            if better == made or is_certain_win(position, made, EXPERTS_CERTAINTY_STEPS):
                continue
            passed_over[step] = better
        elif preference(planner, position, expert, favourite(planner, position, expert), made) >= _MATTERS:
            better = choose(planner, position, expert)
        else:
            continue
        gap = inf if better.cards == position.hand else preference(planner, position, expert, better, made)
        weighed.append((gap, step, better))
    missed = [step for step in passed_over if step in turns or (lost and step == last_chance)]
    weighed.sort(key=lambda each: -each[0])
    opinions = [
        _advise(step, seat, move) for gap, step, move in weighed if gap >= _MATTERS and step not in missed
    ]
    certain = [_advise(step, seat, passed_over[step], certain=True) for step in missed]
    return sorted(opinions[:_MOST_ADVICE] + certain[-_MOST_ADVICE:], key=lambda each: each.step)


def _advise(step: int, seat: int, move: Move, *, certain: bool = False) -> pb.Review.Advice:
    return pb.Review.Advice(step=step, better=pb.Ply(seat=seat, ranks=unpack(move.cards)), certain=certain)
