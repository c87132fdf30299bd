"""The verdicts of `teahouse-server judge doudizhu`."""

from teahouse_protocol.plays.doudizhu import Play, classify
from teahouse_protocol.refusal import Refusal
from teahouse_server.games.doudizhu import refusals
from teahouse_server.games.landlord.judge import judge_case


def judge(case: str) -> tuple[str, str]:
    return judge_case(case, _play, lambda play: play.kind.name.lower(), _why_not_over)


def _why_not_over(play: Play, other: Play) -> Refusal | None:
    return None if play.beats(other) else refusals.does_not_beat(play, other)


def _play(ranks: list[int]) -> Play:
    play = classify(ranks)
    if play is None:
        raise refusals.one_deck_play(ranks) or refusals.not_a_play(ranks)
    return play
