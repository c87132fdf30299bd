"""Ways to ask and to warn."""

import sys

from teahouse_terminal.players.identity import Ask
from teahouse_terminal.ui.screen import at_terminal


def asker() -> Ask | None:
    if not at_terminal():
        return None
    from teahouse_terminal.ui import fullscreen  # slow to load

    return fullscreen.ask


def warn(line: str) -> None:
    print(line, file=sys.stderr)
