"""A sentence with fields, in the current language."""

import re
from enum import Enum

from teahouse_client.printable import sanitised
from teahouse_terminal.i18n.language import Language, catalogue, current_language

_GLOSS = re.compile(r" \([\u4e00-\u9fff]+\)")


def strip_glosses(text: str) -> str:
    """Without the Chinese terms in brackets, where they would be question marks."""
    return _GLOSS.sub("", text) if current_language() is Language.ASCII else text


class Sentence(Enum):
    """A member's value is its English. A catalogue is named after the subclass."""

    def __call__(self, **fields: object) -> str:
        """The sentence with its fields filled in. Whatever they hold stays plain text."""
        template: str = catalogue(current_language(), type(self).__name__).get(self.name, self.value)
        return strip_glosses(
            template.format_map({name: sanitised(str(value)) for name, value in fields.items()})
        )
