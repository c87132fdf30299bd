"""Days, as fair play and the daily figures count them."""

from dataclasses import dataclass
from datetime import date, timedelta

DAY_S = 86_400


@dataclass(frozen=True, slots=True)
class Calendar:
    """Days are numbered from 1970-01-01, and begin at midnight in the operator's time zone."""

    utc_offset_s: int

    def day(self, moment: int) -> int:
        return (moment + self.utc_offset_s) // DAY_S

    def start(self, day: int) -> int:
        return day * DAY_S - self.utc_offset_s

    @staticmethod
    def monday(day: int) -> int:
        return day - _date(day).weekday()

    @staticmethod
    def first_of_month(day: int) -> int:
        return day - _date(day).day + 1

    @staticmethod
    def date(day: int) -> str:
        return _date(day).isoformat()


def _date(day: int) -> date:
    return date(1970, 1, 1) + timedelta(days=day)
