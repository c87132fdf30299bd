"""Two-deck Dou Dizhu as text."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from types import MappingProxyType
from typing import Any

from teahouse_arena.games.notation import (
    PASS,
    PLAY,
    CardNotation,
    Step,
    scripted_hands,
    write_held,
    write_play,
    write_selection,
)
from teahouse_protocol import pb
from teahouse_protocol.cards import read_ranks
from teahouse_server.games.doudizhu import RULES, moves
from teahouse_server.games.doudizhu.holding import Candidate, Holding, play_to_beat
from teahouse_server.games.doudizhu.plays import Kind, classify

_GRAB = ("decline", "grab")
_YIELD = ("keep", "yield")


class DoudizhuNotation(CardNotation):
    rules = RULES
    plain_options: Mapping[str, int] = MappingProxyType({})

    def part(self, view: pb.GameView) -> pb.Doudizhu.View:
        return view.doudizhu

    def kind(self, ranks: tuple[int, ...]) -> str | None:
        return play.kind.name.lower() if (play := classify(ranks)) else None

    def legal(self, view: pb.GameView, seat: int) -> list[str]:
        part = view.doudizhu
        if part.phase != pb.Doudizhu.PHASE_PLAY:
            return list(_GRAB if part.phase == pb.Doudizhu.PHASE_GRAB else _YIELD)
        holding, to_beat = Holding.seen_in(part, seat), play_to_beat(part)
        plays = [
            write_play(ranks)
            for hint in holding.candidates(to_beat)
            for ranks in _with_any_pairs(hint, holding)
        ]
        return plays if to_beat is None else [*plays, PASS]

    def read(self, answer: str) -> pb.GameMove:
        if answer in _GRAB:
            return moves.grab(answer == "grab")
        if answer in _YIELD:
            return moves.yield_role(answer == "yield")
        return moves.pass_turn() if answer == PASS else moves.play(read_ranks(answer))

    def write(self, move: pb.GameMove) -> str:
        match move.doudizhu.WhichOneof("choice"):
            case "grab":
                return _GRAB[move.doudizhu.grab]
            case "yield_role":
                return _YIELD[move.doudizhu.yield_role]
            case "pass_turn":
                return PASS
        return write_selection(move.doudizhu.play)

    def steps(self, view: pb.GameView) -> list[Step]:
        return [_step(action) for action in view.doudizhu.history]

    def seen(self, view: pb.GameView, seat: int) -> dict[str, Any]:
        part = view.doudizhu
        return {
            "phase": pb.Doudizhu.Phase.Name(part.phase).removeprefix("PHASE_").lower(),
            **super().seen(view, seat),
            "marked_seat": part.marked_seat,
            "yielder": part.yielder,
            "open_hand": write_held(part.hands[part.landlord - 1].cards) if part.open else "",
        }

    def script(
        self, hands: Mapping[int, Sequence[int]], kitty: Sequence[int], landlord: int
    ) -> pb.GameScript:
        script = pb.Doudizhu.Script(hands=scripted_hands(hands), kitty=kitty, marked_seat=landlord)
        return pb.GameScript(doudizhu=script)

    def usual_landlord(self, view: pb.GameView) -> int:
        return view.doudizhu.marked_seat

    def plain_answer(self, view: pb.GameView, seat: int, landlord: int) -> str:
        return "keep" if seat == landlord else "decline"


def _with_any_pairs(hint: Candidate, holding: Holding) -> Iterator[tuple[int, ...]]:
    """A hint attaches only the cheapest pairs to its triples, but any that the hand holds will do."""
    if hint.play.kind not in (Kind.TRIPLE_PAIR, Kind.PLANE):
        yield hint.ranks
        return
    length = hint.play.size // 5
    triples = hint.ranks[: 3 * length]
    spare = [rank for rank, count in holding.counts.items() if count >= 2 and rank not in triples]
    for pairs in combinations(spare, length):
        yield tuple(sorted(triples + pairs * 2))


def _step(action: pb.Doudizhu.Action) -> Step:
    match action.WhichOneof("deed"):
        case "grabbed":
            return Step(action.seat, "grab", _GRAB[action.grabbed])
        case "yielded":
            return Step(action.seat, "yield", _YIELD[action.yielded])
    return Step(action.seat, PLAY, write_held(action.played.cards) or PASS)


NOTATION = DoudizhuNotation()
