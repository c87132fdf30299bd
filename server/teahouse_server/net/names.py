"""What a player may be called."""

import unicodedata

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal

MAX_LENGTH = 16
_PUNCTUATION = " -_.·'"
_INVISIBLE = "\u115f\u1160\u3164\uffa0"  # Hangul fillers, which Unicode counts as letters


def clean_name(typed: str) -> str:
    """The name in its normal form, or `Refusal`."""
    name = " ".join(part for part in unicodedata.normalize("NFKC", typed).split(" ") if part)
    if not 1 <= len(name) <= MAX_LENGTH:
        raise _bad(f"A name has 1 to {MAX_LENGTH} characters.")
    for character in name:
        if not _is_allowed(character):
            raise _bad(f"A name has letters, digits, spaces and - _ . · ' only, not U+{ord(character):04X}.")
    if not name[0].isalnum():
        raise _bad("A name begins with a letter or a digit.")
    if name.casefold().startswith("bot ") and name[4:].isdigit():
        raise _bad("Names of that form are kept for bots.")
    return name


def _is_allowed(character: str) -> bool:
    if unicodedata.category(character) in ("Mn", "Mc"):  # vowel signs and accents, but nothing invisible
        return not any(word in unicodedata.name(character, "") for word in ("SELECTOR", "JOINER", "INHERENT"))
    return character in _PUNCTUATION or (character.isalnum() and character not in _INVISIBLE)


def _bad(message: str) -> Refusal:
    return Refusal(pb.ERROR_CODE_BAD_NAME, message)
