"""A typed line, and the commands that it may name."""

import unicodedata
from collections.abc import Awaitable, Callable

Command = Callable[[str], Awaitable[None]]
"""Is given the rest of the line as it was typed. It fails by raising `ClientError` or `Refusal`."""


def normalised(line: str) -> str:
    """Lower case, single spaces, and ASCII for the full-width forms that a Chinese keyboard gives."""
    narrow = (unicodedata.normalize("NFKC", c) if "！" <= c <= "～" else c for c in line)
    return " ".join("".join(narrow).lower().split())


def split_command(line: str) -> tuple[str, str]:
    """The first word, normalised, and the rest untouched: it may be a name, a post or a file."""
    word, rest, *_ = *line.split(maxsplit=1), "", ""
    return normalised(word), rest.strip()
