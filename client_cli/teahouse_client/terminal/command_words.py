"""What a hint calls a command."""

from teahouse_client.i18n.language import Language, current_language
from teahouse_client.terminal.parsing import ALIASES


def command_word(command: str) -> str:
    if current_language() is not Language.CHINESE:
        return command
    return next((word for word, meant in ALIASES.items() if meant == command and not word.isascii()), command)
