"""Bo Bing's dice: how they are written, and how they follow from a game's draw."""

import unicodedata

from teahouse_protocol.draw import Draw

DICE = 6


class NoRoll(ValueError):
    """The text is not six dice."""


def read_dice(text: str) -> list[int]:
    """Six faces from 1 to 6, in any width; spaces and commas are ignored."""
    faces = [each for each in unicodedata.normalize("NFKC", text) if not each.isspace() and each not in ",、"]
    if stray := next((each for each in faces if each not in "123456"), None):
        raise NoRoll(f"{stray!r} is no face of a die")
    if len(faces) != DICE:
        raise NoRoll(f"A roll has {DICE} dice, not {len(faces)}")
    return [int(each) for each in faces]


def opening_throw(draw: Draw) -> list[int]:
    """The two dice that choose who starts."""
    return _throw(draw, "opening", 2)


def roll(draw: Draw, seat: int, number: int) -> list[int]:
    """A seat's first roll is number 1. Each has its own stream, so a skip or a kick reassigns nothing."""
    return _throw(draw, f"roll/{seat}/{number}", DICE)


def _throw(draw: Draw, label: str, dice: int) -> list[int]:
    stream = draw.stream(label)
    return [stream.below(6) + 1 for _ in range(dice)]
