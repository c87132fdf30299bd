"""A review, as notes on the steps of a replay."""

from collections.abc import Iterable

from rich.text import Text

from teahouse_protocol import pb
from teahouse_terminal.games.card_faces import main_part_first
from teahouse_terminal.games.display import Names
from teahouse_terminal.i18n.study import StudySay
from teahouse_terminal.text.columns import listed
from teahouse_terminal.text.marks import name_of

FIRST_MOVES_STEP = 2
"""A replay counts from 1, and its first step is the deal."""


def cards_of(ply: pb.Ply) -> str:
    return main_part_first(list(ply.ranks)) or StudySay.PASS()


def line_of(plies: Iterable[pb.Ply], names: Names) -> str:
    return listed(f"{names(ply.seat)} {cards_of(ply)}" for ply in plies)


def add_review(steps: list[list[Text]], result: pb.GameResult, review: pb.Review) -> None:
    """The first step and the last get its summary."""
    names = {each.seat: name_of(each) for each in result.game.participants}.__getitem__
    history = getattr(result.view, result.view.WhichOneof("game") or "").history
    for advice in review.advice:
        sentence = StudySay.CERTAIN if advice.certain else StudySay.ADVICE
        steps[advice.step + 1].append(
            Text(sentence(name=names(review.seat), cards=cards_of(advice.better)), "yellow")
        )
    for turn in review.turns:
        steps[turn.step + 1].append(Text(StudySay.TURN(name=names(history[turn.step].seat)), "cyan"))
        if turn.line:
            steps[turn.step + 1].append(Text(StudySay.LINE(line=line_of(turn.line, names)), "cyan"))
    summary = [
        Text(StudySay.HEADING(name=names(review.seat)), "bold"),
        *map(Text, _summary(review, len(history))),
    ]
    steps[0] += summary
    steps[-1] += [*summary, Text(StudySay.TRY(id=result.game.id), "dim")]


def _summary(review: pb.Review, moves: int) -> list[str]:
    def numbers(steps: Iterable[int]) -> str:
        return listed(str(step + FIRST_MOVES_STEP) for step in steps)

    advised = numbers(each.step for each in review.advice)
    lines = [StudySay.ADVICE_AT(steps=advised) if advised else StudySay.NO_ADVICE()]
    if review.solved_from >= moves:
        return [*lines, StudySay.NOT_SOLVED()]
    winner = StudySay.LANDLORD_WINS() if review.landlord_wins else StudySay.FARMERS_WIN()
    lines.append(StudySay.SOLVED(step=numbers([review.solved_from]), winner=winner))
    if review.cut_off:
        lines.append(StudySay.CUT_OFF())
    if review.turns:
        lines.append(StudySay.TURNS_AT(steps=numbers(turn.step for turn in review.turns)))
    return lines
