"""Telling each table, before it deals, whether the limit on a day's gains makes its next game for nothing.

The database is asked whenever the players change or a game ends, in the commit that stores that change.
The answer stays true until the next such change: an account has one seat, so it gains nowhere else.
"""

from functools import partial
from typing import NamedTuple

from twisted.internet.interfaces import IDelayedCall
from twisted.python.failure import Failure

from teahouse_server.fair_play import gains
from teahouse_server.lobby.observer import TableObserver
from teahouse_server.lobby.presence import Presence
from teahouse_server.lobby.runner import Runner
from teahouse_server.lobby.services import Services
from teahouse_server.lobby.table_pool import TablePool
from teahouse_server.storage.engine.batch import Work
from teahouse_server.table import inputs
from teahouse_server.table.effects import Settlement
from teahouse_server.table.room import Stakes

RETRY_S = 5


class _Question(NamedTuple):
    day: int
    games_begun: int
    players: frozenset[int]
    addresses: dict[int, str]
    for_coins: bool


class GainLimit(TableObserver):
    def __init__(self, services: Services, presence: Presence, limit: int) -> None:
        self._services = services
        self._presence = presence
        self._limit = limit
        self._addresses: dict[Runner, dict[int, str]] = {}
        """By account. Each is replaced, never changed, since queued work shares it."""
        self._undecided: set[int] = set()
        """The tables whose answers are awaited."""
        self._asked: dict[Runner, _Question] = {}
        self._midnights: dict[Runner, IDelayedCall] = {}
        """For the tables that are for nothing."""

    def stakes_known(self, table_id: int) -> bool:
        return table_id not in self._undecided

    def table_changed(self, runner: Runner, pool: TablePool) -> None:
        (self._review if runner.running else self._forget)(runner)

    def work_with_game(self, runner: Runner, settlement: Settlement, now: int) -> Work | None:
        if not (self._limit and settlement.is_public):
            return None
        day, addresses = self._services.calendar.day(now), self._addresses.get(runner, {})
        return partial(gains.add, day=day, result=settlement.result, addresses=addresses)

    def forget_all(self) -> None:
        for runner in list(self._addresses):
            self._forget(runner)

    def _review(self, runner: Runner) -> None:
        table = runner.table
        if not (self._limit and table.moves_points):
            self._tell(runner, False)  # its journal may be from when there was a limit
            return
        self._note_addresses(runner)
        if table.match is not None:
            return
        question = _Question(
            self._services.calendar.day(self._services.epoch()),
            table.state.games_begun,
            frozenset(seat.player.account_id for seat in table.state.seats.values()),
            self._addresses[runner],
            table.state.room.stakes is Stakes.COINS,
        )
        if question != self._asked.get(runner):
            self._asked[runner] = question
            self._ask(runner, question)

    def _forget(self, runner: Runner) -> None:
        self._addresses.pop(runner, None)
        self._undecided.discard(runner.id)
        self._asked.pop(runner, None)
        self._cancel_midnight(runner)

    def _note_addresses(self, runner: Runner) -> None:
        """A seat keeps its first address, so that a game is counted against the sources that were checked."""
        table, online = runner.table, self._presence.online
        seated = [seat.player.account_id for seat in table.people]
        addresses = {each: online[each].own_address for each in seated if each in online}
        addresses |= self._addresses.get(runner, {})
        if table.match is None:
            addresses = {each: addresses[each] for each in seated if each in addresses}
        self._addresses[runner] = addresses

    def _ask(self, runner: Runner, question: _Question) -> None:
        if not self._is_current(runner, question):
            return
        day, _, players, addresses, for_coins = question
        if len(players) < 2:
            self._answer(False, runner, question)
            return
        self._undecided.add(runner.id)
        asking = self._services.store.run_until_stored(
            gains.limit_reached, day, players, addresses, self._limit, for_coins
        )
        about = runner, question
        asking.addCallbacks(self._answer, self._retry, callbackArgs=about, errbackArgs=about)

    def _is_current(self, runner: Runner, question: _Question) -> bool:
        return runner.running and self._asked.get(runner) is question

    def _answer(self, reached: bool, runner: Runner, question: _Question) -> None:
        if not self._is_current(runner, question):
            return
        self._cancel_midnight(runner)
        if reached:
            services = self._services
            left_s = max(1, services.calendar.start(question.day + 1) - services.epoch())
            self._midnights[runner] = services.clock.callLater(left_s, self._on_midnight, runner)
        self._undecided.discard(runner.id)
        self._tell(runner, reached)
        runner.schedule_timer()

    def _retry(self, failure: Failure, runner: Runner, question: _Question) -> Failure:
        self._services.clock.callLater(RETRY_S, self._ask, runner, question)
        return failure  # for the store to report

    def _tell(self, runner: Runner, for_nothing: bool) -> None:
        if runner.table.match is None and runner.table.state.for_nothing != for_nothing:
            runner.tell(inputs.SetForNothing(for_nothing))

    def _cancel_midnight(self, runner: Runner) -> None:
        if timer := self._midnights.pop(runner, None):
            timer.cancel()

    def _on_midnight(self, runner: Runner) -> None:
        del self._midnights[runner], self._asked[runner]
        if runner.running:
            self._review(runner)
