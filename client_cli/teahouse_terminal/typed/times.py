"""Times and lengths of time, as people type them and as lists show them."""

import re
from datetime import datetime, time, timedelta

from teahouse_client.errors import ClientError
from teahouse_terminal.i18n import Say
from teahouse_terminal.typed.parsing import normalised

_UNIT_S = {
    **dict.fromkeys(("s", "秒"), 1),
    **dict.fromkeys(("m", "min", "分钟"), 60),
    **dict.fromkeys(("h", "小时"), 3600),
    **dict.fromkeys(("d", "天"), 86_400),
    **dict.fromkeys(("w", "周"), 7 * 86_400),
}
_LENGTH = re.compile(f"([-+.0-9]+) ?({'|'.join(_UNIT_S)})")
_DAYS_BACK = {"today": 0, "今天": 0, "yesterday": 1, "昨天": 1}
_DAY_AND_CLOCK = re.compile(rf"({'|'.join(_DAYS_BACK)})? ?(?:(\d\d?):(\d\d))?")


def is_length(word: str) -> bool:
    """It is meant as a length of time, valid or not."""
    return bool(_LENGTH.fullmatch(normalised(word)))


def read_length_s(word: str) -> int:
    length = _LENGTH.fullmatch(word := normalised(word))
    if not (length and re.fullmatch("[0-9]{1,9}", length[1]) and int(length[1])):
        raise ClientError(Say.BAD_TERM(text=word[:40]))
    return int(length[1]) * _UNIT_S[length[2]]


def read_since(text: str, now: datetime) -> datetime:
    """`18:00` (the last time that it was), `3h`, `2d`, `today`, `yesterday 9:00`, or an ISO date and time."""
    plain = normalised(text)
    try:
        if ago := _LENGTH.fullmatch(re.sub(" ago$|前$", "", plain)):
            if not re.fullmatch("[0-9]{1,5}", ago[1]):
                raise ValueError
            return now - timedelta(seconds=int(ago[1]) * _UNIT_S[ago[2]])
        if plain and (found := _DAY_AND_CLOCK.fullmatch(plain)):
            moment = datetime.combine(now, time(int(found[2] or 0), int(found[3] or 0)))
            return moment - timedelta(days=_DAYS_BACK[found[1]] if found[1] else moment > now)
        return datetime.fromtimestamp(datetime.fromisoformat(plain.upper()).timestamp())
    except (ValueError, OverflowError, OSError):
        raise ClientError(Say.BAD_SINCE(text=text.strip()[:40])) from None


def describe_time(epoch_s: float) -> str:
    return f"{datetime.fromtimestamp(epoch_s):%Y-%m-%d %H:%M}"
