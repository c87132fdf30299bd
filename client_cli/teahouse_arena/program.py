"""A player that is a program: it reads a line of JSON for each decision, and writes a line."""

import json
import os
import shlex
import signal
import subprocess
import sys
from contextlib import suppress

from teahouse_arena.errors import ArenaError, PlayerEnded
from teahouse_arena.outside import OutsidePlayer
from teahouse_arena.turn import Turn

MAX_LINE_BYTES = 1024
EXIT_WAIT_S = 2


class Program(OutsidePlayer):
    def __init__(self, name: str, command: str, timeout_s: float) -> None:
        super().__init__(name, timeout_s)
        self._has_answered = False
        try:
            if not (words := shlex.split(command)):
                raise ValueError("it names no command")
            # In a session of its own, so that Ctrl-C is ours to handle and its children end with it.
            self._process = subprocess.Popen(
                command if sys.platform == "win32" else words,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise ArenaError(f"{name} cannot be started: {cause}") from None
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout

    def close(self) -> None:
        """The end of its input tells it to exit. One that does not, or is still thinking, is killed."""
        try:
            if self._asking is None or self._asking.done():
                with suppress(OSError):
                    self._input.close()
                self._output.close()
                self._exit_status()
        finally:
            if sys.platform == "win32":
                self._process.kill()
            else:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def _ask(self, turn: Turn) -> str:
        try:
            self._input.write(json.dumps(turn.state).encode() + b"\n")
            self._input.flush()
        except OSError:
            raise self._ended("closed its input") from None
        if not (line := self._output.readline(MAX_LINE_BYTES + 1)):
            raise self._ended("closed its output")
        if len(line) > MAX_LINE_BYTES:
            raise PlayerEnded(f"{self.name} wrote a line of more than {MAX_LINE_BYTES} bytes")
        self._has_answered = True
        return line.decode(errors="replace").strip()

    def _why_slow(self) -> str:
        advice = (
            "" if self._has_answered else "; it must end each answer with a newline, and flush its output"
        )
        return super()._why_slow() + advice

    def _ended(self, otherwise: str) -> PlayerEnded:
        if (status := self._exit_status()) is None:
            how = otherwise
        else:
            how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        return PlayerEnded(f"{self.name} {how} before it answered")

    def _exit_status(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(EXIT_WAIT_S)
        return None
