"""Lengths of time, and the term of a ban or mute, in words."""

from teahouse_terminal.i18n.account import AccountSay
from teahouse_terminal.i18n.say import Say

_FOR_GOOD_S = 50 * 365 * 86_400
_MINUTE_S, _HOUR_S, _DAY_S = 60, 3600, 86_400


def describe_duration(seconds: int) -> str:
    """In two units at most, and rounded up, so that whoever waits this long has waited enough."""
    step_s = _HOUR_S if seconds > _DAY_S else _MINUTE_S if seconds > _HOUR_S else 1
    days, rest_s = divmod(seconds + -seconds % step_s, _DAY_S)
    counts = {
        AccountSay.ONE_DAY if days == 1 else AccountSay.DAYS: days,
        AccountSay.HOURS: rest_s // _HOUR_S,
        AccountSay.MINUTES: rest_s % _HOUR_S // _MINUTE_S,
        AccountSay.SECONDS: rest_s % _MINUTE_S,
    }
    said = " ".join(unit(count=count) for unit, count in counts.items() if count)
    return said or AccountSay.SECONDS(count=0)


def describe_term(seconds: int) -> str:
    return Say.FOR_GOOD() if seconds >= _FOR_GOOD_S else AccountSay.TERM(time=describe_duration(seconds))


def with_reason(sentence: str, reason: str) -> str:
    return AccountSay.WITH_REASON(sentence=sentence, reason=reason) if reason else sentence
