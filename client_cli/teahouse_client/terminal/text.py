"""Fits text to the terminal's columns and encoding."""

from rich.text import Text

from teahouse_client.i18n import sanitised
from teahouse_client.i18n.language import can_show, has_symbols


def column(content: str | Text, width: int) -> Text:
    """Cut or padded to exactly this many of the terminal's columns."""
    fitted = Text.assemble(content)
    fitted.truncate(width, overflow="ellipsis" if has_symbols() else "crop", pad=True)
    return fitted


def legible(name: str, instead: str = "") -> str:
    """A name of the server's, or what stands in for it on a terminal that cannot show it."""
    return sanitised(name if can_show(name) else instead)
