"""A sentence with fields, in whichever language is spoken."""

import re
import unicodedata
from enum import Enum

from teahouse_client.words.language import Language, catalogue, spoken

_GLOSS = re.compile(r" \([\u4e00-\u9fff]+\)")


def harmless(text: str) -> str:
    """Others' text, without the characters that move a terminal's cursor or reorder its line."""
    if text.isprintable():
        return text
    return "".join("?" if unicodedata.category(c) in ("Cc", "Cf", "Cs", "Zl", "Zp") else c for c in text)


def glossed(text: str) -> str:
    """Without the Chinese terms in brackets, where they would be question marks."""
    return _GLOSS.sub("", text) if spoken() is Language.ASCII else text


class Sentence(Enum):
    """A member's value is its English. A catalogue is named after the subclass."""

    def __call__(self, **fields: object) -> str:
        """The sentence with its fields filled in. Whatever they hold stays plain text."""
        template: str = catalogue(spoken(), type(self).__name__).get(self.name, self.value)
        return glossed(template.format_map({name: harmless(str(value)) for name, value in fields.items()}))
