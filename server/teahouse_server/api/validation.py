"""What players may write: names, lines of text, and keys."""

import unicodedata

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal

MAX_LENGTH = 16
MAX_KEY_LENGTH = 64
_JOINERS = "\u200c\u200d"  # emoji and several scripts need them
_PUNCTUATION = " -_.·'"
_INVISIBLE = "\u115f\u1160\u3164\uffa0"  # Hangul fillers, which Unicode counts as letters


def clean_name(typed: str) -> str:
    """The name in its normal form, or `Refusal`."""
    name = " ".join(part for part in unicodedata.normalize("NFKC", typed).split(" ") if part)
    if not 1 <= len(name) <= MAX_LENGTH:
        raise _bad(f"A name has 1 to {MAX_LENGTH} characters.", limit=MAX_LENGTH if name else 0)
    for character in name:
        if not _is_allowed(character):
            shown = character if "!" <= character <= "~" else f"U+{ord(character):04X}"
            raise _bad(
                f"A name has letters, digits, spaces and - _ . · ' only, not {shown}.", character=character
            )
    if not name[0].isalnum():
        raise _bad("A name begins with a letter or a digit.", character=name[0])
    if name.casefold().startswith("bot ") and name[4:].isdigit():
        raise _bad("Names of that form are kept for bots.")
    return name


def _is_allowed(character: str) -> bool:
    if unicodedata.category(character) in ("Mn", "Mc"):  # vowel signs and accents, but nothing invisible
        return not any(word in unicodedata.name(character, "") for word in ("SELECTOR", "JOINER", "INHERENT"))
    return character in _PUNCTUATION or (character.isalnum() and character not in _INVISIBLE)


def _bad(message: str, *, limit: int = 0, character: str = "") -> Refusal:
    return Refusal(pb.ERROR_CODE_BAD_NAME, message, limit=limit, character=character)


def check_line(text: str, longest: int) -> None:
    """Text is kept as typed, so whatever could steer a terminal or forge a line is refused."""
    if not text.strip() or len(text) > longest:
        raise Refusal(
            pb.ERROR_CODE_BAD_TEXT,
            f"The text must have 1 to {longest} characters.",
            limit=longest if len(text) > longest else 0,
        )
    for character in text:
        if unicodedata.category(character) in ("Cc", "Cf", "Zl", "Zp") and character not in _JOINERS:
            raise Refusal(
                pb.ERROR_CODE_BAD_TEXT,
                f"The text has a control character, U+{ord(character):04X}.",
                character=character,
            )


def check_key(key: str, shortest: int = 1) -> None:
    if not (shortest <= len(key) <= MAX_KEY_LENGTH and key.isprintable()):
        raise Refusal(
            pb.ERROR_CODE_INVALID_ARGUMENT,
            f"key must have {shortest} to {MAX_KEY_LENGTH} printable characters.",
        )
