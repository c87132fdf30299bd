"""The rules as an offline referee: the kind of `CARDS`, or for `A over B` whether A beats B."""

import re
from collections.abc import Callable
from typing import TypeVar

from teahouse_protocol.cards import Unreadable, read_ranks
from teahouse_protocol.refusal import Refusal

PlayT = TypeVar("PlayT")

_OVER = re.compile("over", re.IGNORECASE)


def judge_case(
    case: str,
    play_of: Callable[[list[int]], PlayT],
    kind_of: Callable[[PlayT], str],
    why_not_over: Callable[[PlayT, PlayT], Refusal | None],
) -> tuple[str, str]:
    """The verdict, and a reason or an empty string. `play_of` raises `Refusal` for ranks that are no play."""
    try:
        sides = [read_ranks(side) for side in _OVER.split(case)]
    except Unreadable as error:
        return "unreadable", f"{error}."
    if len(sides) > 2 or not all(sides):
        return "unreadable", "A case is CARDS, or CARDS over CARDS."
    try:
        play, *others = [play_of(ranks) for ranks in sides]
    except Refusal as refusal:
        return "illegal", refusal.message
    if not others:
        return kind_of(play), ""
    objection = why_not_over(play, others[0])
    return ("does-not-beat", objection.message) if objection else ("beats", "")
