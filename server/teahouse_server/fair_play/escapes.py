"""Each account's escapes from public tables today, and the wait after too many."""

from functools import partial

from sqlalchemy import Connection

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.observer import TableObserver
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.services import Services
from teahouse_server.settings.schema import FairPlay
from teahouse_server.storage import pruning
from teahouse_server.storage.engine.batch import Work
from teahouse_server.storage.engine.prepared import Prepared
from teahouse_server.storage.results import shares_by_account
from teahouse_server.storage.schema import daily_escapes
from teahouse_server.table.effects import Settlement

_ADD = Prepared(
    "INSERT INTO daily_escapes (day, account_id, escapes, last_at) VALUES (:day, :account_id, 1, :now)"
    " ON CONFLICT (day, account_id)"
    " DO UPDATE SET escapes = daily_escapes.escapes + 1, last_at = excluded.last_at"
)
_READ = Prepared("SELECT escapes, last_at FROM daily_escapes WHERE day = :day AND account_id = :account_id")


_MOST_DOUBLINGS = 17
"""Enough to take one second past a day."""


class EscapeWait(TableObserver):
    def __init__(self, services: Services, rules: FairPlay) -> None:
        self._services = services
        self._rules = rules

    def work_with_game(self, runner: Runner, settlement: Settlement, now: int) -> Work | None:
        day, shares = self._services.calendar.day(now), shares_by_account(settlement.result)
        rows = [
            {"day": day, "account_id": each, "now": now} for each in sorted(shares) if shares[each].escaped
        ]
        return partial(_ADD.run_each, rows=rows) if settlement.is_public else None

    def check(self, connection: Connection, account_id: int) -> None:
        """Before sitting at a table that moves points."""
        rules, calendar, now = self._rules, self._services.calendar, self._services.epoch()
        if not (rules.escapes_before_wait and rules.first_wait_seconds):
            return
        day = calendar.day(now)
        ((times, last_at),) = _READ.run(connection, {"day": day, "account_id": account_id}) or [(0, 0)]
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


def prune(connection: Connection, today: int) -> int:
    return pruning.past_days(connection, [daily_escapes], today)
