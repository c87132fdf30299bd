"""The wait, after too many escapes in a day, before sitting at a table that moves points."""

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.services import Services
from teahouse_server.storage import escapes

_MOST_DOUBLINGS = 17
"""Enough to take one second past a day."""


def check(connection: Connection, services: Services, account_id: int) -> None:
    rules, calendar, now = services.fair_play, services.calendar, services.epoch()
    if not (rules.escapes_before_wait and rules.first_wait_seconds):
        return
    day = calendar.day(now)
    times, last_at = escapes.read(connection, day, account_id)
    if times < rules.escapes_before_wait:
        return
    doublings = min(times - rules.escapes_before_wait, _MOST_DOUBLINGS)
    wait_s = min(rules.first_wait_seconds << doublings, rules.longest_wait_seconds)
    left_s = min(last_at + wait_s, calendar.start(day + 1)) - now
    if wait_s and left_s > 0:
        raise Refusal(
            pb.ERROR_CODE_ESCAPED_TOO_OFTEN,
            f"You have escaped (逃跑) too often today. Wait {left_s} s to play for points;"
            " private tables are open to you meanwhile.",
            wait_seconds=left_s,
        )
