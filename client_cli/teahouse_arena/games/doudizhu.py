"""Two-deck Dou Dizhu as text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from teahouse_arena.errors import ArenaError
from teahouse_arena.games.exported import Export
from teahouse_arena.games.notation import (
    PASS,
    PLAY,
    CardGame,
    CardNotation,
    Dealt,
    Step,
    scripted_hands,
    write_held,
    write_play,
    write_selection,
)
from teahouse_protocol import pb
from teahouse_protocol.cards import DECK, ranks_of, read_ranks
from teahouse_protocol.deal import KITTY_SIZE, Deal
from teahouse_protocol.plays.doudizhu import classify
from teahouse_protocol.plays.holding import Holding, play_to_beat
from teahouse_server.games.doudizhu import RULES, moves
from teahouse_server.games.doudizhu.bot.plan import PLANNER
from teahouse_server.games.doudizhu.game import DoudizhuGame
from teahouse_server.games.doudizhu.study import DoudizhuStudy
from teahouse_server.table.game_api import NOBODY, Setup

_GRAB = ("decline", "grab")
_YIELD = ("keep", "yield")
_NO_CARD = 0


class DoudizhuNotation(CardNotation):
    rules = RULES
    planner = PLANNER
    kit = DoudizhuStudy()
    deck = DECK
    kitty_size = KITTY_SIZE
    role_answers = (*_GRAB, *_YIELD)

    def every_play(self) -> Iterable[Sequence[int]]:
        return Holding(ranks_of(DECK)).every_play(None)

    def begin(self, dealt: Dealt, setup: Setup) -> CardGame:
        return _begin(dealt, setup.landlord or self.usual_landlord(setup), plain=bool(setup.landlord))

    def begin_export(self, dealt: Dealt, export: Export) -> CardGame:
        if not export.has_roles:
            return self.begin(dealt, export.setup())
        asked = {move.seat for move in export.moves if move.phase == "grab"}
        unasked = min(set(dealt.hands) - asked, default=1)
        return _begin(dealt, export.marked_seat or unasked, plain=False)

    def begin_position(self, dealt: Dealt, setup: Setup, yielder: int | None) -> CardGame:
        if not yielder:
            return self.begin(dealt, setup)
        if yielder % len(setup.seats) + 1 != setup.landlord:
            raise ArenaError("only the seat before the landlord can have yielded")
        game = _begin(dealt, yielder, plain=False)
        for seat in setup.seats:
            if seat != yielder:
                game.move(seat, moves.grab(False))
        game.move(yielder, moves.yield_role(True))
        return game

    def part(self, view: pb.GameView) -> pb.Doudizhu.View:
        return view.doudizhu

    def kind(self, ranks: tuple[int, ...]) -> str | None:
        return play.kind.name.lower() if (play := classify(ranks)) else None

    def legal(self, view: pb.GameView, seat: int) -> list[str]:
        part = view.doudizhu
        if part.phase != pb.Doudizhu.PHASE_PLAY:
            return list(_GRAB if part.phase == pb.Doudizhu.PHASE_GRAB else _YIELD)
        holding, to_beat = Holding.seen_in(part, seat), play_to_beat(part)
        plays = [write_play(tuple(sorted(ranks))) for ranks in holding.every_play(to_beat)]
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

    def summary(self, final: pb.GameView) -> dict[str, Any]:
        return super().summary(final) | {"marked_seat": final.doudizhu.marked_seat}

    def script(self, hands: Mapping[int, Sequence[int]], kitty: Sequence[int]) -> pb.GameScript:
        script = pb.Doudizhu.Script(hands=scripted_hands(hands), kitty=kitty)
        return pb.GameScript(doudizhu=script)

    def usual_landlord(self, setup: Setup) -> int:
        return RULES.start(setup).view(NOBODY).doudizhu.marked_seat


def _begin(dealt: Dealt, marked_seat: int, *, plain: bool) -> CardGame:
    return DoudizhuGame(Deal(marked_seat, dealt.hands, dealt.kitty, _NO_CARD, marked_seat), 1, plain=plain)


def _step(action: pb.Doudizhu.Action) -> Step:
    match action.WhichOneof("deed"):
        case "grabbed":
            return Step(action.seat, "grab", _GRAB[action.grabbed])
        case "yielded":
            return Step(action.seat, "yield", _YIELD[action.yielded])
    return Step(action.seat, PLAY, write_held(action.played.cards) or PASS)


NOTATION = DoudizhuNotation()
