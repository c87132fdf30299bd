"""Which language is in use, and what the terminal is able to show."""

import codecs
import io
import locale
import os
import sys
import tomllib
from enum import Enum
from functools import cache
from importlib.resources import files

from rich.cells import cell_len

_KEEP_COLUMNS = "teahouse.columns"


class Language(Enum):
    """The value names its folder of catalogues."""

    ENGLISH = "en"
    CHINESE = "zh"
    ASCII = "ascii"
    """English, for a terminal that cannot show even the games' Chinese terms."""


_current = Language.ENGLISH


def current_language() -> Language:
    return _current


def set_language(requested: str | None) -> Language:
    """Chooses "en", "zh" or with None the locale's language, as far as the terminal can show it."""
    global _current
    if not can_show("状元"):
        _current = Language.ASCII
    elif (requested or _locale()).lower().startswith(("zh", "chinese")):
        _current = Language.CHINESE
    else:
        _current = Language.ENGLISH
    return _current


@cache
def catalogue(language: Language, name: str) -> dict[str, str]:
    """What replaces the English, by the sentences' names."""
    source = files("teahouse_terminal.i18n") / language.value / f"{name}.toml"
    return tomllib.loads(source.read_text(encoding="utf-8")) if source.is_file() else {}


def prepare_streams() -> None:
    """After this no character is an error, whatever the locale."""
    # Python takes the C locale for UTF-8. That suits a locale that is unset, but not one that was chosen.
    chosen = {"PYTHONIOENCODING", "PYTHONUTF8"}.isdisjoint(os.environ)
    only_ascii = chosen and os.environ.get("LC_ALL") in ("C", "POSIX")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="ascii" if only_ascii else None, errors=_KEEP_COLUMNS)


def can_show(text: str) -> bool:
    return showable(text) == text


def showable(text: str) -> str:
    """With a ? for each column of whatever the terminal's encoding lacks."""
    return text.encode(sys.stdout.encoding, _KEEP_COLUMNS).decode(sys.stdout.encoding)


def has_symbols() -> bool:
    """Suits and dice need Unicode. GBK has a few such signs, but draws them two columns wide."""
    return sys.stdout.encoding.lower().startswith("utf")


def _locale() -> str:
    named = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    try:
        return next(filter(None, named), None) or locale.getlocale()[0] or ""  # Windows sets none of them
    except ValueError:
        return ""


def _question_marks(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "?" * cell_len(error.object[error.start : error.end]), error.end


codecs.register_error(_KEEP_COLUMNS, _question_marks)
