"""The commands' names, in both languages, with their completion and help. commands.toml lists them."""

from importlib.resources import files
from typing import Literal

import msgspec

from teahouse_terminal.i18n.language import Language, current_language


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    also: str
    """Its other names, whatever the current language. The first is its Chinese name."""
    runs_on: bool = False
    """Chinese may follow it with no space. Any other could begin a remark: 公告栏 must announce nothing."""
    offers: str = ""
    """What Tab offers after it. A word in capitals stands for a list that the dispatcher has."""
    takes: Literal["", "name, value", "name, options"] = ""
    """A player's name comes first, and must or may be followed by more."""
    help: list[str] = []
    """For each row: its use and meaning in English, then in Chinese. If none, a neighbour's has it."""


PAGES = msgspec.toml.decode(
    files("teahouse_terminal.typed").joinpath("commands.toml").read_bytes(), type=dict[str, dict[str, Entry]]
)
COMMANDS = {name: entry for page in PAGES.values() for name, entry in page.items()}
ALIASES = {alias: name for name, entry in COMMANDS.items() for alias in entry.also.split()}


def command_word(command: str) -> str:
    """What a hint calls a command."""
    return COMMANDS[command].also.split()[0] if current_language() is Language.CHINESE else command


def help_rows(page: str) -> list[tuple[str, str]]:
    cells = [cell for entry in PAGES[page].values() for cell in entry.help]
    first = 2 if current_language() is Language.CHINESE else 0
    return list(zip(cells[first::4], cells[first + 1 :: 4], strict=True))
