"""Fits text to the terminal's columns and encoding."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from teahouse_terminal.i18n import sanitised
from teahouse_terminal.i18n.language import Language, can_show, current_language, has_symbols


def column(content: str | Text, width: int) -> Text:
    """Cut or padded to exactly this many of the terminal's columns."""
    fitted = Text.assemble(content)
    fitted.truncate(width, overflow="ellipsis" if has_symbols() else "crop", pad=True)
    return fitted


def legible(name: str, instead: str = "") -> str:
    """A name of the server's, or what stands in for it on a terminal that cannot show it."""
    return sanitised(name if can_show(name) else instead)


def listed(items: Iterable[str]) -> str:
    """With the current language's comma between them."""
    return ("、" if current_language() is Language.CHINESE else ", ").join(items)


def aligned(rows: Sequence[Sequence[str | Text]], gap: str = "  ") -> list[Text]:
    """Each column is as wide as its widest cell, so none is cut short."""
    cells = [[Text(sanitised(cell)) if isinstance(cell, str) else cell for cell in row] for row in rows]
    widths = [max(cell.cell_len for cell in each) for each in zip(*cells, strict=True)]
    lines = [Text(gap).join(map(column, row, widths)) for row in cells]
    for line in lines:
        line.rstrip()
    return lines


def in_columns(heading: str, rows: Sequence[Sequence[str | Text]], gap: str = "  ") -> list[Text]:
    """The heading's cells are separated by commas."""
    lines = aligned([heading.split(","), *rows], gap)
    lines[0].stylize("bold")
    return lines
