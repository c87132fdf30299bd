"""The bell that tells a player of their turn, and the command that switches it."""

import sys

from rich.text import Text

from teahouse_terminal.i18n.screen import ScreenSay
from teahouse_terminal.typed.parsing import switched


class Bell:
    def __init__(self, *, on: bool) -> None:
        self._on = on

    def ring(self) -> None:
        if self._on and sys.stdin.isatty() and sys.stdout.isatty():
            print("\a", end="", flush=True)

    def switch(self, setting: str) -> Text:
        """Returns the answer to show."""
        if (on := switched(setting, self._on)) is None:
            return Text(ScreenSay.USAGE_BELL(), "red")
        self._on = on
        return Text(ScreenSay.BELL_ON() if on else ScreenSay.BELL_OFF())
