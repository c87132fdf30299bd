"""Shares a window's rows between the log, the table and the input line."""

from dataclasses import dataclass, field
from itertools import groupby

from rich.console import Console
from rich.text import Text

from teahouse_terminal.i18n.screen import ScreenSay
from teahouse_terminal.text.marks import wrap

MIN_COLUMNS = 20
_LOG_ROWS = 3  # that come before the table's details, since refusals are told there
_CONSOLE = Console()


class Essential(Text):
    """A line of a board that nobody can play without, such as the hand."""


class Aligned(Text):
    """A line that is read in columns with its neighbour, so it is left out rather than wrapped."""


@dataclass
class Frame:
    """How many rows each part has, from the top."""

    log: int = 0
    heading: int = 0
    table: list[Text] = field(default_factory=list)
    typing: int = 1
    keys: int = 0


def wrapped(line: Text, columns: int) -> list[Text]:
    line = line.copy()
    line.rstrip()
    return wrap(line, _CONSOLE, max(2, columns))


def fit(
    lines: list[Text],
    brief: list[Text],
    question: list[Text],
    *,
    columns: int,
    rows: int,
    typing: int = 1,
    reading: bool = False,
) -> Frame:
    """`lines` is the table under its heading, ending in its status line; those also in `brief` matter more.

    `question` stands over the input line, which would like `typing` rows. When `reading`, the log's place
    holds something that the player has asked for or must answer.
    """
    folded = [wrapped(line, columns) for line in lines]
    shown = {n for n, line in enumerate(lines) if isinstance(line, Essential)} | {len(lines) - 1}
    spare = rows - 1 - len(question) - sum(len(folded[n]) for n in shown)
    if spare < 0 or columns < MIN_COLUMNS:
        request = wrapped(Text(ScreenSay.TOO_SMALL(), "bold yellow"), columns)[:rows]
        return Frame(table=request, typing=int(rows > len(request)))

    def take(wanted: int) -> int:
        nonlocal spare
        given = min(spare, wanted)
        spare -= given
        return given

    def add(blocks: list[list[int]]) -> None:
        for block in blocks:
            if (needed := sum(len(folded[n]) for n in block)) > spare:
                return
            take(needed)
            shown.update(block)

    plain = [n for n, line in enumerate(lines) if n not in shown and not isinstance(line, Aligned)]
    frame = Frame(typing=1 + take(typing - 1))
    frame.log = take(_LOG_ROWS if reading else 0)
    add([[n] for n in plain if lines[n] in brief])
    frame.log += take(0 if reading else 1)
    frame.heading = take(1)
    frame.log += take(_LOG_ROWS - frame.log)
    add([[n] for n in plain if lines[n] not in brief])
    for block in reversed(_aligned_blocks(lines, columns)):
        add([block])
    frame.keys = take(1)
    frame.log += spare
    frame.table = [row for n in sorted(shown) for row in folded[n]] + question
    return frame


def _aligned_blocks(lines: list[Text], columns: int) -> list[list[int]]:
    """The places of each run of aligned lines that is narrow enough."""
    runs = groupby(range(len(lines)), lambda n: isinstance(lines[n], Aligned))
    blocks = [list(run) for aligned, run in runs if aligned]
    return [block for block in blocks if all(lines[n].cell_len <= columns for n in block)]
