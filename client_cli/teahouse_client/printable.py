"""Others' text, made safe to print."""

import unicodedata


def sanitised(text: str) -> str:
    """Others' text, without the characters that move a terminal's cursor or reorder its line."""
    if text.isprintable():
        return text
    return "".join("?" if unicodedata.category(c) in ("Cc", "Cf", "Cs", "Zl", "Zp") else c for c in text)
