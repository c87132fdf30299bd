"""One line of a terminal that is written over and over."""

import shutil
import sys


def redraw(line: str) -> None:
    width = shutil.get_terminal_size().columns - 1
    print(f"\r{line[:width]:<{width}}\r", end="", file=sys.stderr, flush=True)
