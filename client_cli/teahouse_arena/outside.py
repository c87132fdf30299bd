"""Players that users write: each runs in its own process, and its answers are timed and checked."""

import os
import signal
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from time import monotonic
from typing import IO, Any

from teahouse_arena.cards import read_cards, write_cards
from teahouse_arena.errors import ArenaError, PlayerEnded, PlayerFailed, TooSlow
from teahouse_arena.turn import Turn
from teahouse_client.thinking import Thinker
from teahouse_protocol.cards import Unreadable

DEFAULT_TIMEOUT_S = 10.0
MAX_TIMEOUT_S = 3600
EXIT_WAIT_S = 2
QUOTED_CHARS = 60
MAX_NOTES = 10
WAKE_S = 0.1
"""The longest single wait. A signal that the system gives to another thread wakes no other."""
_QUOTED_ANSWERS = 8


def is_done_by(work: Future[Any], deadline: float) -> bool:
    while not wait([work], min(WAKE_S, deadline - monotonic())).done:
        if monotonic() >= deadline:
            return False
    return True


def legal_form(answer: str, turn: Turn) -> str | None:
    """The answer as `turn.legal` has it, if it does."""
    if answer in turn.legal:
        return answer
    with suppress(Unreadable):
        if (cards := write_cards(read_cards(answer))) in turn.legal:
            return cards
    return None


class OutsidePlayer(ABC):
    """A subclass opens `_questions` and `_answers`, and gives their other ends to `_start`."""

    _questions: IO[bytes]
    _answers: IO[bytes]
    _exit_wait_s: float = EXIT_WAIT_S

    def __init__(self, name: str, timeout_s: float) -> None:
        self.name = name
        self.timeout_s = timeout_s
        self._thinker = Thinker()
        self._asking: Future[str] | None = None
        """Until its answer has been taken."""
        self._notes = 0

    @abstractmethod
    def _ask(self, turn: Turn, deadline: float) -> str:
        """May take for ever. Raises `PlayerFailed`."""

    def __call__(self, turn: Turn) -> str:
        """A late answer to an earlier turn is awaited first and dropped, so that it answers no other."""
        deadline = monotonic() + self.timeout_s
        if (late := self._asking) is None or is_done_by(late, deadline):
            if late and isinstance(ended := late.exception(), PlayerEnded):
                raise ended
            if late and not late.exception():
                self._note_ignored(late.result(), "came too late")
            self._asking = asking = self._thinker.submit(self._ask, turn, deadline)
            if is_done_by(asking, deadline):
                self._asking = None
                if (answer := legal_form(asking.result(), turn)) is None:
                    raise PlayerFailed(self._why_illegal(asking.result(), turn))
                return answer
        if self._process.poll() is not None:  # and a child of its own holds the pipes open
            raise self._ended()
        raise TooSlow(self._why_slow(turn))

    def close(self) -> None:
        """The end of its input tells it to exit. One that does not, or is still thinking, is killed."""
        try:
            if self._asking is None or self._asking.done():
                self._close_pipes()
                self._exit_status(self._exit_wait_s)
        finally:
            if sys.platform == "win32":
                self._process.kill()
            else:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            # A read that is just beginning must not find another player's pipe under the same number.
            is_done_by(self._thinker.submit(lambda: None), monotonic() + EXIT_WAIT_S)
            self._thinker.rest()
            self._close_pipes()

    def _start(self, command: str | Sequence[str], **options: Any) -> None:
        """In a session of its own, so that Ctrl-C is ours to handle and its children end with it."""
        try:
            self._process = subprocess.Popen(command, start_new_session=True, **options)
        except OSError as error:
            self._close_pipes()
            raise ArenaError(f"{self.name} cannot be started: {error.strerror}") from None

    def _close_pipes(self) -> None:
        self._questions.close()
        self._answers.close()

    def _note_ignored(self, line: str, why: str) -> None:
        self._notes += 1
        if self._notes <= MAX_NOTES:
            last = " No more of these are reported." * (self._notes == MAX_NOTES)
            sys.stderr.write(f"Ignored {line[:QUOTED_CHARS]!r} from {self.name}: it {why}.{last}\n")

    def _why_slow(self, turn: Turn) -> str:
        return f"{self.name} did not answer within {round(self.timeout_s, 3):g} s"

    def _why_illegal(self, answer: str, turn: Turn) -> str:
        legal = ", ".join(turn.legal[:_QUOTED_ANSWERS])
        if (more := len(turn.legal) - _QUOTED_ANSWERS) > 0:
            legal += f" and {more} more"
        return (
            f"{self.name} answered {answer[:QUOTED_CHARS]!r} for seat {turn.seat}, "
            f"where the legal answers are {legal}"
        )

    def _ended(self) -> PlayerEnded:
        if (status := self._exit_status(EXIT_WAIT_S)) is None:
            how = "closed its output"
        else:
            how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        return PlayerEnded(f"{self.name} {how} before it answered")

    def _exit_status(self, wait_s: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(wait_s)
        return None
