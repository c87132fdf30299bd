"""A player that is a program: it reads a line of JSON for each decision, and writes a line.

Nothing in an answer says which question it is for. So a question's first byte is sent alone, and the rest
once the program has taken that byte. It has then finished with all that went before, and whatever it has
written so far is no answer to this question.
"""

import json
import shlex
import sys
import time
from collections import deque

from teahouse_arena.errors import ArenaError, PlayerEnded, PlayerFailed, TooSlow
from teahouse_arena.outside import EXIT_WAIT_S, OutsidePlayer, legal_form
from teahouse_arena.pipes import is_readable, open_pipe, write_all
from teahouse_arena.turn import Turn
from teahouse_protocol.cards import Unreadable

MAX_LINE_BYTES = 1024
CORRECTION_WAIT_S = 0.25
"""For another move, after one that is in doubt. An illegal one may have been a print of the hand."""
LONGEST_SILENCE_S = 60
"""Past its deadline, for a question that it has read. No other can be put until that one is answered."""
_READ_BYTES = 1 << 16
_FIRST_POLL_S, _LONGEST_POLL_S = 0.00002, 0.01
_UNASKED = "answers no question"


class Program(OutsidePlayer):
    def __init__(self, name: str, command: str, timeout_s: float) -> None:
        super().__init__(name, timeout_s)
        self._has_answered = False
        self._unfinished = b""  # the beginning of a line
        self._lines: deque[str] = deque()
        self._stray: str | None = None  # the last line since a question that has had no legal answer
        try:
            if not (words := shlex.split(command)):
                raise ValueError("it names no command")
        except ValueError as error:
            raise ArenaError(f"{name} cannot be started: {error}") from None
        self._unread, self._questions = open_pipe()  # the program's end, kept to see what it has taken
        self._answers, output = open_pipe()
        with output:
            self._start(command if sys.platform == "win32" else words, stdin=self._unread, stdout=output)

    def _close_pipes(self) -> None:
        self._unread.close()
        super()._close_pipes()

    def _ask(self, turn: Turn, deadline: float) -> str:
        unanswered, self._stray = self._stray is not None, None
        question = json.dumps(turn.state).encode() + b"\n"
        write_all(self._questions, question[:1])
        self._await_reading()
        write_all(self._questions, question[1:])
        answer = self._await_move(turn, deadline)
        # A wrapper such as `docker run -i` takes input early, so the first move may be for the last turn.
        while unanswered or not legal_form(answer, turn):
            now = time.monotonic()
            if (later := self._next_move(turn, min(now + CORRECTION_WAIT_S, (now + deadline) / 2))) is None:
                break
            self._note_ignored(answer, "was followed by another move")
            answer, unanswered = later, False
        self._has_answered = True
        self._stray = None if legal_form(answer, turn) else answer
        if others := {legal_form(line, turn) for line in self._lines} - {None, legal_form(answer, turn)}:
            raise PlayerFailed(f"{self.name} answered both {answer!r} and {min(map(str, others))!r}")
        return answer

    def _await_reading(self) -> None:
        """Drops all that it writes until then. No system tells when a pipe is emptied, so this polls."""
        poll_s, reading = _FIRST_POLL_S, False
        while not reading:
            time.sleep(poll_s)
            poll_s = min(2 * poll_s, _LONGEST_POLL_S)
            reading = not is_readable(self._unread)
            while self._lines or is_readable(self._answers):
                if not self._lines:
                    self._read()
                elif line := self._lines.popleft():
                    self._note_ignored(line, _UNASKED)
        if line := _text(self._unfinished):
            self._note_ignored(line, _UNASKED)
        self._unfinished = b""

    def _await_move(self, turn: Turn, deadline: float) -> str:
        """A silent program still owes its answer. One that has written a line may have meant that."""
        while not self._lines:
            if not is_readable(self._answers, max(0, deadline + LONGEST_SILENCE_S - time.monotonic())):
                raise PlayerEnded(
                    f"{self.name} has left a question unanswered for over {LONGEST_SILENCE_S} s"
                )
            self._read()
        if (move := self._next_move(turn, deadline)) is not None:
            return move
        raise TooSlow(self._why_slow(turn)) if self._process.poll() is None else self._ended()

    def _next_move(self, turn: Turn, until: float) -> str | None:
        """The next line that is a move, legal or not, if one comes by then."""
        while True:
            while self._lines:
                if _is_move(line := self._lines.popleft(), turn):
                    return line
                self._stray = line or self._stray or ""
                if line:
                    self._note_ignored(line, "is no move")
            if (wait_s := until - time.monotonic()) <= 0 or not is_readable(self._answers, wait_s):
                return None
            if not self._take_output():
                self._exit_status(EXIT_WAIT_S)
                return None

    def _read(self) -> None:
        if not self._take_output():
            raise self._ended()

    def _take_output(self) -> bool:
        """Waits for some. False at its end."""
        if not (output := self._answers.read(_READ_BYTES)) and not self._unfinished:
            return False
        lines = (self._unfinished + (output or b"\n")).split(b"\n")
        if max(map(len, lines)) > MAX_LINE_BYTES:
            raise PlayerEnded(f"{self.name} wrote a line of more than {MAX_LINE_BYTES} bytes")
        self._unfinished = lines.pop()
        self._lines += map(_text, lines)
        return True

    def _why_slow(self, turn: Turn) -> str:
        if stray := self._stray:
            return self._why_illegal(stray, turn) + f"; none came within {round(self.timeout_s, 3):g} s"
        advice = "; it must end each answer with a newline, and flush its output"
        return super()._why_slow(turn) + ("" if self._has_answered else advice)


def _text(line: bytes) -> str:
    return line.decode(errors="replace").replace("\N{BYTE ORDER MARK}", "").strip()


def _is_move(line: str, turn: Turn) -> bool:
    try:
        return bool(line and turn.notation.write(turn.notation.read(line)))
    except Unreadable:
        return False
