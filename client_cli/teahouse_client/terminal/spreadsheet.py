"""CSV that a spreadsheet reads as it was written."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable

from teahouse_client.i18n import sanitised

Row = list[str | int]

_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_NUMERAL = "[〇零一二三四五六七八九十]"
# What numbers, dates and times are written with. A name that holds anything else is none of them.
_VALUE = re.compile(
    rf"(?:[\d\W]|{_NUMERAL}|[年月日时分秒]|[上下]午|(?<![a-z])(?:{_MONTH})(?![a-z])"
    r"|(?:(?<=[\d.])|(?<=\d ))(?:[ap]m?|[etz])(?![a-z]))+",
    re.IGNORECASE,
)
_FIGURE = re.compile(rf"\d|{_NUMERAL}[年月时]")
_FORMULA_OR_CONSTANT = re.compile(r"""[-=+@'"\s]|(true|false|#n/a|#[\w/]+[!?])\s*$""", re.IGNORECASE)
# Where Excel splits lines at semicolons, one inside a name begins a cell.
_INNER_FORMULA = re.compile(r'(?<=;)(?=[\s"]*[-=+@－＝＋＠])')


def as_text(name: str) -> str:
    """With an apostrophe before it, if a spreadsheet could take it for a formula, number or date."""
    name = _INNER_FORMULA.sub("'", sanitised(name))
    narrow = unicodedata.normalize("NFKC", name)
    misread = _FORMULA_OR_CONSTANT.match(narrow) or (_FIGURE.search(narrow) and _VALUE.fullmatch(narrow))
    return f"'{name}" if misread else name


def as_csv(rows: Iterable[Row]) -> bytes:
    """With the byte order mark and line ends that Excel needs."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\r\n").writerows(rows)
    return text.getvalue().encode("utf-8-sig")
