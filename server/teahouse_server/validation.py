"""What players may write: names, lines of text, and keys."""

import re
import unicodedata
from collections.abc import Iterable

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because

MAX_LENGTH = 16
MAX_KEY_LENGTH = 64
_JOINERS = "\u200c\u200d"  # emoji and several scripts need them
_PUNCTUATION = " -_.·'()"
_PLAIN_PUNCTUATION = str.maketrans("‘’・•‧‐–—", "''···---")
"""What phones and input methods give for the same marks."""
_REGION_FLAG = re.compile(
    "|".join(
        "\U0001f3f4" + "".join(chr(0xE0000 + ord(letter)) for letter in region) + "\U000e007f"
        for region in ("gbeng", "gbsct", "gbwls")
    )
)
"""Three flags are spelt in invisible tags, which could otherwise hide any text."""
_FLAG = re.compile(f"[\U0001f1e6-\U0001f1ff]{{2}}|{_REGION_FLAG.pattern}")
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"  # Hangul fillers


def visible(typed: str, *, keep_marks: bool = False) -> str:
    """Without the characters that nobody can see, which come along when text is pasted.

    The marks are those that only join, or choose a form of, their neighbours. Emoji need them.
    """
    if typed.isascii():
        return typed

    def shows(character: str) -> bool:
        category = unicodedata.category(character)
        name = unicodedata.name(character, "") if category == "Mn" else ""
        if character in _JOINERS or any(word in name for word in ("SELECTOR", "JOINER", "INHERENT")):
            return keep_marks
        return category != "Cf" and character not in _BLANK_LETTERS

    pieces = re.findall(f"(?s){_REGION_FLAG.pattern}|.", typed)
    return "".join(each for each in pieces if len(each) > 1 or shows(each))


def clean_name(typed: str) -> str:
    """The name in its normal form, or `Refusal`."""
    name = re.sub(" +", " ", unicodedata.normalize("NFKC", visible(typed))).strip()
    if not 1 <= len(name) <= MAX_LENGTH:
        raise _bad(f"A name has 1 to {MAX_LENGTH} characters.", limit=MAX_LENGTH if name else 0)
    plain = _FLAG.sub("x", name).translate(_PLAIN_PUNCTUATION)
    for character in plain:
        if not _is_allowed(character):
            shown = character if "!" <= character <= "~" else f"U+{ord(character):04X}"
            raise _bad(
                f"A name has letters, digits, flags, spaces and - _ . · ' ( ) only, not {shown}.",
                character=character,
            )
    if not plain[0].isalnum():
        raise because(pb.CAUSE_NAME_BEGINS_BADLY, character=name[0])
    if name.casefold().startswith("bot ") and name[4:].isdigit():
        raise because(pb.CAUSE_NAME_OF_A_BOT)
    return name


def name_key(name: str) -> str:
    """Equal for names that differ only in case, width, or the form of an apostrophe, dot or dash."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", visible(name)).casefold())
    return folded.translate(_PLAIN_PUNCTUATION).strip()


class ReservedNames:
    def __init__(self, names: Iterable[str]) -> None:
        words = "|".join(sorted(set(filter(None, map(_bare, names)))))
        self._pattern = re.compile(f"[0-9]*(?:(?:{words})[0-9]*)+") if words else None

    def check(self, name: str) -> None:
        if self._pattern and self._pattern.fullmatch(_bare(name)):
            raise Refusal(pb.ERROR_CODE_NAME_RESERVED, f"The name {name} is reserved; choose another.")


def _bare(name: str) -> str:
    """Its letters and digits, without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name_key(name))))


def _is_allowed(character: str) -> bool:
    is_accent = unicodedata.category(character) in ("Mn", "Mc")  # or a vowel sign
    return is_accent or character in _PUNCTUATION or character.isalnum()


def _bad(message: str, *, limit: int = 0, character: str = "") -> Refusal:
    return Refusal(pb.ERROR_CODE_BAD_NAME, message, limit=limit, character=character)


def clean_line(typed: str, longest: int) -> str:
    """What can be seen is kept as typed, so whatever could steer a terminal or forge a line is refused."""
    text = visible(typed, keep_marks=True).strip("\t\r\n")
    if not visible(text).strip() or len(text) > longest:
        raise Refusal(
            pb.ERROR_CODE_BAD_TEXT,
            f"The text must have 1 to {longest} characters.",
            limit=longest if len(text) > longest else 0,
        )
    for character in text:
        if unicodedata.category(character) in ("Cc", "Zl", "Zp"):
            raise Refusal(
                pb.ERROR_CODE_BAD_TEXT,
                f"The text has a control character, U+{ord(character):04X}.",
                character=character,
            )
    return text


def check_key(key: str, shortest: int = 1) -> None:
    if not (shortest <= len(key) <= MAX_KEY_LENGTH and key.isprintable()):
        raise because(pb.CAUSE_BAD_KEY, needed=shortest, limit=MAX_KEY_LENGTH)
