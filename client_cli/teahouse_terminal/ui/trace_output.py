"""Where the lines of `--trace` go."""

import sys
from pathlib import Path

from rich.text import Text

from teahouse_terminal.i18n import sanitised
from teahouse_terminal.ui.screen import Screen

STANDARD_ERROR = Path("-")


class TraceOutput:
    def __init__(self, path: Path) -> None:
        self.screen: Screen | None = None
        """A full screen, which standard error would scribble over if it is the same terminal."""
        self._path = path
        if path != STANDARD_ERROR:
            path.open("a").close()  # a path that cannot be written fails before the game, not in it

    def __call__(self, line: str) -> None:
        line = sanitised(line)
        if self._path != STANDARD_ERROR:
            with self._path.open("a", encoding="utf-8") as file:
                print(line, file=file)
        elif self.screen and sys.stderr.isatty():
            self.screen.show(Text(line, "dim"))
        else:
            print(line, file=sys.stderr, flush=True)
