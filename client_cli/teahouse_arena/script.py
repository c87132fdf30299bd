"""A player that is a Python file with `choose(table, hints)`. Its process runs `script_host`."""

import json
import pickle
import sys
from math import inf
from pathlib import Path

from teahouse_arena.errors import ArenaError, PlayerFailed
from teahouse_arena.outside import QUOTED_CHARS, OutsidePlayer, is_done_by
from teahouse_arena.pipes import bequeath, open_pipe, write_all
from teahouse_arena.turn import Turn
from teahouse_protocol import pb

EXIT_WAIT_S = 10
"""Long enough to save a model in `atexit`."""
_READ_BYTES = 1 << 16
_STANDARD_ERROR = 2


class Script(OutsidePlayer):
    """It has our standard input and error, and prints where `sys.stdout` now leads."""

    def __init__(self, path: Path, timeout_s: float) -> None:
        super().__init__(str(path), timeout_s)
        self._exit_wait_s = 0  # while it loads, it does not look at its questions
        questions, self._questions = open_pipe()
        self._answers, answers = open_pipe()
        with questions, answers:
            numbers, options = bequeath(questions, answers)
            host = [sys.executable, "-P", "-m", "teahouse_arena.script_host"]
            self._start([*host, str(path), *map(str, numbers)], stdout=_output(), **options)

    def await_loading(self) -> None:
        """For however long that takes."""
        is_done_by(loading := self._thinker.submit(self._receive), inf)
        try:
            loading.result()
        except PlayerFailed as failure:
            raise ArenaError(str(failure)) from None
        self._exit_wait_s = EXIT_WAIT_S

    def _ask(self, turn: Turn, deadline: float) -> str:
        hints = turn.notation.rules.hints(turn.view, turn.seat)
        hints.decision_id = turn.table.decision.id
        question = turn.table.SerializeToString(), hints.SerializeToString()
        try:
            write_all(self._questions, pickle.dumps(question))
        except OSError:
            raise self._ended() from None
        if "answer" in (reply := self._receive()):
            return reply["answer"]
        move = pb.GameMove.FromString(bytes.fromhex(reply.get("move", "")))
        if "move" in reply and (answer := turn.notation.write(move)):
            return answer
        returned = " ".join(reply.get("other", repr(move)).split())[:QUOTED_CHARS] or "an empty GameMove"
        raise PlayerFailed(f"{self.name}: choose returned {returned}, which is no move in {turn.game}")

    def _receive(self) -> dict[str, str]:
        line = b""
        while not line.endswith(b"\n"):
            if not (more := self._answers.read(_READ_BYTES)):
                raise self._ended()
            line += more
        reply: dict[str, str] = json.loads(line)
        if "failure" in reply:
            raise PlayerFailed(reply["failure"])
        return reply


def _output() -> int:
    try:
        return sys.stdout.fileno()
    except (AttributeError, OSError, ValueError):  # it is no file
        return _STANDARD_ERROR
