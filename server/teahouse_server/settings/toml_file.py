"""From the bytes of a settings file, as an editor saved it, to TOML tables."""

import re
import tomllib
from typing import Any

import charset_normalizer

from teahouse_server.settings.errors import SettingsError

Toml = dict[str, Any]

LARGEST_FILE_BYTES = 2**20

# Without "ascii" here, the library goes on past plausible UTF-8, and may like GB18030's reading better.
_ENCODINGS = [
    "ascii",
    "utf_8",
    "utf_16",
    "utf_16_le",
    "utf_16_be",
    "utf_32",
    "utf_32_le",
    "utf_32_be",
    "gb18030",
]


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
    decoded = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS).best()
    if decoded is None:
        raise SettingsError("cannot read the text as UTF-8, UTF-16, UTF-32 or GBK; save the file as UTF-8")
    return re.sub("\r\n?", "\n", str(decoded))


def _syntax_advice(text: str, error: ValueError) -> str:
    # Before Python 3.14, tomllib's error has its line number only in its message.
    if where := re.search(r"line (\d+)", str(error)):
        line = text.split("\n")[int(where[1]) - 1]
        if odd := re.search("[“”‘’＝，［］＃\u3000\u00a0\ufeff]", line):
            return f"; it has U+{ord(odd[0]):04X}, where TOML needs plain ASCII quotes, spaces and signs"
        if "\\" in line:
            return "; put a Windows path in 'single quotes'"
    return ""
