"""A QR code on a terminal, in black on white whatever the terminal's own colours are."""

from itertools import zip_longest
from typing import TextIO

import segno
from rich.console import Console
from rich.style import Style
from rich.text import Text

_COLOURS = ("#ffffff", "#000000")
"""Of a light module and a dark one."""


def print_qr_code(link: str, terminal: TextIO) -> None:
    console = Console(file=terminal, no_color=False)
    if console.color_system is None:
        return
    rows = [list(row) for row in segno.make_qr(link).matrix_iter()]
    # Other encodings lack half blocks, or draw them twice as wide as a space.
    lines = _in_half_blocks(rows) if console.encoding.startswith("utf") else _in_spaces(rows)
    if len(lines[0]) <= console.width:
        console.print(Text("\n").join(lines), soft_wrap=True)


def _in_half_blocks(rows: list[list[int]]) -> list[Text]:
    return [
        Text().join(
            Text(" " if top == bottom else "▄", Style(color=_COLOURS[bottom], bgcolor=_COLOURS[top]))
            for top, bottom in zip(upper, lower, strict=True)
        )
        for upper, lower in zip_longest(rows[::2], rows[1::2], fillvalue=rows[0])
    ]


def _in_spaces(rows: list[list[int]]) -> list[Text]:
    return [Text().join(Text("  ", Style(bgcolor=_COLOURS[dark])) for dark in row) for row in rows]
