"""CSV that a spreadsheet reads as it was written."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable

from teahouse_protocol import facts
from teahouse_terminal.i18n import sanitised

Row = list[str | int]

_PATTERNS = {name: re.compile(text, re.IGNORECASE) for name, text in facts.read("spreadsheet").items()}


def as_text(name: str) -> str:
    """With an apostrophe before it, if a spreadsheet could take it for a formula, number or date."""
    name = _PATTERNS["inner_formula"].sub(";'", sanitised(name))  # Excel may split lines at semicolons
    narrow = unicodedata.normalize("NFKC", name)
    found = {kind for kind, pattern in _PATTERNS.items() if pattern.search(narrow)}
    misread = "formula" in found or {"figure", "value"} <= found
    return f"'{name}" if misread else name


def as_csv(rows: Iterable[Row]) -> bytes:
    """With the byte order mark and line ends that Excel needs."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\r\n").writerows(rows)
    return text.getvalue().encode("utf-8-sig")
