"""From the bytes of a settings file, as an editor saved it, to TOML tables."""

import re
import tomllib
from typing import Any

import webencodings

from teahouse_server.settings.errors import SettingsError

Toml = dict[str, Any]

LARGEST_FILE_BYTES = 2**20
_WIDE = "it is UTF-32, or UTF-16 with no byte-order mark"
_SAVE_AS_UTF_8 = "save it as UTF-8 (in Notepad: Save as, then Encoding; 记事本：另存为，编码选 UTF-8)"


def read_toml(data: bytes) -> Toml:
    text = _decode(data)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise SettingsError("the file is nested too deeply") from None
    except ValueError as error:
        raise SettingsError(f"not valid TOML: {error}{_syntax_advice(text, error)}") from None


def _decode(data: bytes) -> str:
    if len(data) > LARGEST_FILE_BYTES:
        raise SettingsError(f"the file is larger than {LARGEST_FILE_BYTES} bytes")
    try:
        text, _ = webencodings.decode(data, "utf-8", "strict")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = _WIDE if b"\0" in data else f"line {line} is not UTF-8, so the file may be GBK (ANSI)"
        raise SettingsError(f"{cause}; {_SAVE_AS_UTF_8}") from None
    if "\0" in text:
        raise SettingsError(f"{_WIDE}; {_SAVE_AS_UTF_8}")
    return re.sub("\r\n?", "\n", text)


def _syntax_advice(text: str, error: ValueError) -> str:
    # Before Python 3.14, tomllib's error has its line number only in its message.
    if where := re.search(r"line (\d+)", str(error)):
        line = text.split("\n")[int(where[1]) - 1]
        if odd := re.search("[“”‘’＝，［］＃\u3000\u00a0\ufeff]", line):
            return f"; it has U+{ord(odd[0]):04X}, where TOML needs plain ASCII quotes, spaces and signs"
        if "\\" in line:
            return "; put a Windows path in 'single quotes'"
    return ""
