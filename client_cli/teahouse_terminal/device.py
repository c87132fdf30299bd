"""Keeps the process and its terminal usable, however the one is started or ended."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

_INPUT = 0
_PLAIN_MODES = b"\x1b[0m\x1b[?7h\x1b[?25h\x1b[?2004l"  # no colour, wrapping, a cursor, unmarked pastes
_MAIN_SCREEN = b"\x1b[?1049l"


def prepare_device() -> None:
    _open_closed_streams()
    if os.isatty(_INPUT):
        _restore_when_killed()


def _open_closed_streams() -> None:
    """In this order each gets its own descriptor back, which a socket would otherwise be given."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115


def _restore_when_killed() -> None:
    """The process still dies of the signal, so its seat is kept as for any lost connection."""
    if sys.platform == "win32":
        return
    import termios

    settings = termios.tcgetattr(_INPUT)

    def die(number: int, _: object) -> None:
        with suppress(OSError, termios.error):  # after a hang-up there may be no terminal
            if os.tcgetpgrp(_INPUT) == os.getpgrp():  # or else it is the shell's by now
                termios.tcsetattr(_INPUT, termios.TCSANOW, settings)
                _undo_drawing()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:  # nohup has it ignored
            signal.signal(number, die)


def _undo_drawing() -> None:
    """Unbuffered, because the signal may have come in the middle of a frame."""
    from prompt_toolkit.application import get_app_or_none  # slow to load

    if app := get_app_or_none():
        os.write(sys.stdout.fileno(), (_MAIN_SCREEN if app.full_screen else b"\r\n") + _PLAIN_MODES)
