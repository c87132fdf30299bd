"""Bo Bing as text."""

from typing import Any

from teahouse_arena.games.notation import EVENT, Notation, Step
from teahouse_protocol import pb
from teahouse_server.games.bobing import RULES

_ROLL = "roll"


class BobingNotation(Notation):
    rules = RULES

    def legal(self, view: pb.GameView, seat: int) -> list[str]:
        return [_ROLL]

    def read(self, answer: str) -> pb.GameMove:
        return pb.GameMove(bobing=pb.Bobing.Move()) if answer == _ROLL else pb.GameMove()

    def write(self, move: pb.GameMove) -> str:
        return _ROLL if move.HasField("bobing") else ""

    def steps(self, view: pb.GameView) -> list[Step]:
        return [_step(deed) for deed in view.bobing.history]

    def seen(self, view: pb.GameView, seat: int) -> dict[str, Any]:
        return {
            "phase": _ROLL,
            "history": [[step.seat, step.dice or step.move] for step in self.steps(view)],
            **self.summary(view),
        }

    def summary(self, final: pb.GameView) -> dict[str, Any]:
        cakes = {str(player.seat): _counts(player.cakes) for player in final.bobing.players}
        return {"stock": _counts(final.bobing.stock), "leader": final.bobing.leader, "cakes": cakes}


def _step(deed: pb.Bobing.Deed) -> Step:
    match deed.WhichOneof("what"):
        case "rolled":
            return Step(deed.seat, _ROLL, _ROLL, "".join(map(str, deed.rolled.dice)))
        case "skipped":
            return Step(deed.seat, _ROLL, "skip")
    return Step(deed.seat, EVENT, "out" if deed.went_out else "join")


def _counts(cakes: pb.Bobing.Cakes) -> dict[str, int]:
    return {field.name: getattr(cakes, field.name) for field in cakes.DESCRIPTOR.fields}


NOTATION = BobingNotation()
