"""The rules as an offline referee: the kind of `CARDS`, or for `A over B` whether A beats B."""

import re

from teahouse_protocol.cards import Unreadable, read_ranks
from teahouse_protocol.refusal import Refusal
from teahouse_server.games.doudizhu import refusals
from teahouse_server.games.doudizhu.plays import Play, classify

_OVER = re.compile("over", re.IGNORECASE)


def judge(case: str) -> tuple[str, str]:
    """The verdict, and a reason or an empty string."""
    try:
        sides = [read_ranks(side) for side in _OVER.split(case)]
    except Unreadable as error:
        return "unreadable", f"{error}."
    if len(sides) > 2 or not all(sides):
        return "unreadable", "A case is CARDS, or CARDS over CARDS."
    try:
        play, *others = [_play(ranks) for ranks in sides]
    except Refusal as refusal:
        return "illegal", refusal.message
    if not others:
        return play.kind.name.lower(), ""
    if play.beats(others[0]):
        return "beats", ""
    return "does-not-beat", refusals.does_not_beat(play, others[0]).message


def _play(ranks: list[int]) -> Play:
    play = classify(ranks)
    if play is None:
        raise refusals.one_deck_play(ranks) or refusals.not_a_play(ranks)
    return play
