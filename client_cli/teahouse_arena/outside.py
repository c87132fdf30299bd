"""Players that users write: each answer is awaited for a limited time, and checked."""

import asyncio
import inspect
import threading
from abc import ABC, abstractmethod
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from time import monotonic

from teahouse_arena.cards import read_cards, write_cards
from teahouse_arena.errors import ArenaError, PlayerFailed, TooSlow
from teahouse_arena.turn import Player, Turn
from teahouse_client.errors import ClientError
from teahouse_client.strategy import describe_error, load_strategy
from teahouse_protocol import pb
from teahouse_protocol.cards import Unreadable

DEFAULT_TIMEOUT_S = 10.0
MAX_TIMEOUT_S = 3600
_QUOTED_CHARS = 60
_QUOTED_ANSWERS = 8


def ask_in_thread(player: Player, turn: Turn) -> Future[str]:
    """Not in an executor, whose threads would keep the process from ending."""
    answer: Future[str] = Future()
    answer.set_running_or_notify_cancel()

    def ask() -> None:
        try:
            answer.set_result(player(turn))
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    return answer


class OutsidePlayer(ABC):
    def __init__(self, name: str, timeout_s: float) -> None:
        self.name = name
        self.timeout_s = timeout_s
        self._asking: Future[str] | None = None

    @abstractmethod
    def _ask(self, turn: Turn) -> str:
        """May take for ever. Raises `PlayerFailed`."""

    def __call__(self, turn: Turn) -> str:
        """A late answer to an earlier turn is awaited first and dropped, so that it answers no other."""
        deadline = monotonic() + self.timeout_s
        if self._asking is None or wait([self._asking], self.timeout_s).done:
            self._asking = asking = ask_in_thread(self._ask, turn)
            if wait([asking], deadline - monotonic()).done:
                return self._checked(asking.result(), turn)
        raise TooSlow(self._why_slow())

    def _why_slow(self) -> str:
        return f"{self.name} did not answer within {round(self.timeout_s, 3):g} s"

    def _checked(self, answer: str, turn: Turn) -> str:
        if answer in turn.legal:
            return answer
        with suppress(Unreadable):
            if (cards := write_cards(read_cards(answer))) in turn.legal:
                return cards
        legal = ", ".join(turn.legal[:_QUOTED_ANSWERS])
        if (more := len(turn.legal) - _QUOTED_ANSWERS) > 0:
            legal += f" and {more} more"
        raise PlayerFailed(
            f"{self.name} answered {answer[:_QUOTED_CHARS]!r} for seat {turn.seat}, "
            f"where the legal answers are {legal}"
        )


class Script(OutsidePlayer):
    """A file with `choose(table, hints)`."""

    def __init__(self, path: Path, timeout_s: float) -> None:
        super().__init__(str(path), timeout_s)
        self._path = path
        try:
            self._choose = load_strategy(path)
        except ClientError as error:
            raise ArenaError(str(error)) from None

    def _ask(self, turn: Turn) -> str:
        hints = turn.notation.rules.hints(turn.view, turn.seat)
        hints.decision_id = turn.table.decision.id
        try:
            move: object = self._choose(turn.table, hints)
            if inspect.iscoroutine(move):  # this is a thread of its own, with no loop
                move = asyncio.run(move)
        except (Exception, SystemExit) as error:
            raise PlayerFailed(describe_error(error, self._path)) from None
        if isinstance(move, str):
            return move
        if isinstance(move, pb.GameMove) and (answer := turn.notation.write(move)):
            return answer
        returned = " ".join(repr(move).split())[:_QUOTED_CHARS] or "an empty GameMove"
        raise PlayerFailed(f"{self.name}: choose returned {returned}, which is no move in {turn.game}")
