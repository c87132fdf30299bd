"""Runs one tournament, on the one server that has all its tables.

- Memory changes first. Whatever is changed without an `await` in between, here and at the tables, is stored
  by one commit, so a crash never finds a deal begun or revealed at only some tables.
- The next step follows from the stored progress and from the tables alone. So carrying on after a restart,
  or at another node, is no special case.
- Entries, acts and steps take the `turn`, one at a time.
"""

import logging
from collections.abc import Callable

from msgspec.json import encode
from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.interfaces import IDelayedCall

from teahouse_protocol import pb
from teahouse_protocol.draw import SEED_BYTES, Stream
from teahouse_protocol.refusal import Refusal
from teahouse_protocol.tournament import FEWEST_ENTRANTS
from teahouse_server.lobby.presence import Presence
from teahouse_server.lobby.services import Services
from teahouse_server.runtime.days import DAY_S
from teahouse_server.tournaments import pairing, stored, tables
from teahouse_server.tournaments.matchpoints import Deal
from teahouse_server.tournaments.tables import NO_TABLE, TournamentTables
from teahouse_server.tournaments.tournament import Phase, Tournament

log = logging.getLogger(__name__)

SEATED_S = 3
"""From sitting down to the first deal, unless breaks are shorter. Clients add their bytes meanwhile."""
RECOVERY_S = 30
"""After a restart, how long the next deal waits for entrants who are offline."""
RETRY_S = 1
IDLE_S = 30
"""The longest between two looks at the time of day."""
LONGEST_S = 7 * DAY_S
"""That one may wait for its organiser, and then run: some are paused and forgotten."""


def moving() -> Refusal:
    return Refusal(pb.ERROR_CODE_BUSY, "The tournament is moving to another server; try again shortly.")


class Director:
    def __init__(
        self,
        services: Services,
        presence: Presence,
        tournament: Tournament,
        running: TournamentTables,
        random_bytes: Callable[[int], bytes],
        on_change: Callable[[Tournament], None],
    ) -> None:
        self.tournament = tournament
        self.tables = running
        self.turn = DeferredLock()
        self.stopped = False
        self._services = services
        self._presence = presence
        self._random_bytes = random_bytes
        self._on_change = on_change
        self._timer: IDelayedCall | None = None
        self._break_ends = services.clock.seconds() + min(SEATED_S, tournament.setup.break_seconds)
        self._recovered_by = services.clock.seconds() + RECOVERY_S

    # When to look

    def wake(self, after_s: float = 0) -> None:
        clock = self._services.clock
        if self._timer is not None:
            if self._timer.getTime() <= clock.seconds() + after_s:
                return
            self._timer.cancel()
        self._timer = clock.callLater(after_s, lambda: Deferred.fromCoroutine(self._look()))

    def check_running(self) -> None:
        """After any `await`: the tables may have become another node's."""
        if self.stopped or self._services.node.halted:
            raise moving()

    async def _look(self) -> None:
        self._timer, wait_s = None, float(RETRY_S)
        async with self.turn:
            try:
                self.check_running()
                if not (self.tournament.is_over or self._services.node.storage_failing):
                    wait_s = await self._step()
            except Refusal:  # an outage, which the store has logged
                pass
            except Exception:
                log.exception("Tournament %d failed to go on, and will try again", self.tournament.id)
                self._services.counters.faults += 1
                wait_s = IDLE_S
        if not (self.stopped or self.tournament.is_over):
            self.wake(min(wait_s, IDLE_S))

    async def _step(self) -> float:
        """Does what is due, and says how long nothing else will be."""
        tournament, progress = self.tournament, self.tournament.progress
        if self._services.epoch() >= progress.expires_at:
            self.finish()
        elif progress.phase is Phase.PLAYING:
            if self.tables.playing:
                return IDLE_S
            self._end_deal()
        elif (wait_s := self._time_to_wait()) > 0:
            return wait_s
        elif tournament.round_is_over:
            await self.next_round()
        elif self.tables.missing:
            await self._open_tables()
        elif self._services.node.draining:
            return RETRY_S
        else:
            await self._begin_deal()
        return 0

    def _time_to_wait(self) -> float:
        tournament, now = self.tournament, self._services.clock.seconds()
        if tournament.progress.paused:
            return IDLE_S
        if tournament.progress.phase is Phase.WAITING:
            if not tournament.setup.starts_at or len(tournament.entered) < FEWEST_ENTRANTS:
                return IDLE_S
            if (left_s := tournament.setup.starts_at - self._services.epoch()) > 0:
                return left_s
        if now < self._recovered_by and any(each not in self._presence.online for each in tournament.entered):
            return RETRY_S
        self._recovered_by = 0
        return self._break_ends - now

    # Rounds and deals

    async def next_round(self) -> None:
        tournament, progress = self.tournament, self.tournament.progress
        entered = set(tournament.entered)
        if progress.round == tournament.setup.rounds or len(entered) < FEWEST_ENTRANTS:
            self.finish()
            return
        if progress.phase is Phase.WAITING:
            progress.expires_at = self._services.epoch() + LONGEST_S
            self._recovered_by = 0
        self.tables.close()
        order = [line.account_id for line in tournament.standings() if line.account_id in entered]
        draw = Stream(self._random_bytes(SEED_BYTES), "seating")
        progress.seating = pairing.seat_round(
            order, tournament.setup.seats, tournament.scoreboard.seatings, draw
        )
        progress.table_ids = [NO_TABLE] * len(progress.seating)
        progress.phase, progress.round = Phase.BREAK, progress.round + 1
        self.save()
        await self._open_tables()

    def _drop_absentees(self) -> None:
        """Before the break, in which the organiser may admit one who has come back."""
        tournament, last = self.tournament, self.tournament.progress.round
        if last >= 2:
            twice = tournament.scoreboard.absentees(last) & tournament.scoreboard.absentees(last - 1)
            for account_id in sorted(twice.intersection(tournament.entered)):
                self.set_status(account_id, pb.Tournament.STATUS_ABSENT)

    async def _open_tables(self) -> None:
        tournament, missing = self.tournament, self.tables.missing
        table_ids = await self._services.store.run(tables.new_ids, len(missing))
        self.check_running()
        tournament.seed = tournament.seed or self._random_bytes(SEED_BYTES)
        for number, table_id in zip(missing, table_ids, strict=True):
            self.tables.open(number, table_id, tournament.seed)
        self.save()
        await self.tables.seat_everyone()
        self._break_ends = self._services.clock.seconds() + min(SEATED_S, tournament.setup.break_seconds)

    async def _begin_deal(self) -> None:
        await self.tables.seat_everyone()
        self.check_running()
        if not self.tables.missing:
            tournament = self.tournament
            tournament.progress.phase, tournament.seed = Phase.PLAYING, self._random_bytes(SEED_BYTES)
            self.tables.deal(tournament.seed)
            self.save()

    def _end_deal(self) -> None:
        tournament = self.tournament
        self.record(tournament.deal, self.tables.reveal())
        tournament.progress.phase, tournament.progress.struck = Phase.BREAK, set()
        if tournament.round_is_over:
            self._drop_absentees()
        self._break_ends = self._services.clock.seconds() + tournament.setup.break_seconds
        self.save()

    def finish(self) -> None:
        tournament, progress = self.tournament, self.tournament.progress
        if progress.phase is Phase.PLAYING and not self.tables.playing:
            self._end_deal()
        for account_id, entrant in tournament.entrants.items():
            if entrant.status == pb.Tournament.STATUS_ASKING:
                self.set_status(account_id, pb.Tournament.STATUS_REMOVED)
        self.tables.close()
        progress.phase, progress.paused, tournament.seed = Phase.FINISHED, False, None
        progress.seating, progress.table_ids, progress.struck = [], [], set()
        rows = stored.final_rows(tournament)
        self._services.store.run_until_stored(stored.finish, tournament.id, rows, self._services.epoch())
        self.save()

    # Storing

    def save(self) -> None:
        tournament = self.tournament
        progress = encode(tournament.progress)
        self._services.store.run_until_stored(stored.set_progress, tournament.id, progress, tournament.seed)
        self._changed()

    def record(self, number: int, deal: Deal) -> None:
        self.tournament.scoreboard.record(number, deal)
        self._services.store.run_until_stored(stored.set_deal, self.tournament.id, number, encode(deal))
        self._changed()

    def set_status(self, account_id: int, status: pb.Tournament.Status.ValueType | None) -> None:
        """None forgets the entrant."""
        if status is None:
            del self.tournament.entrants[account_id]
        else:
            self.tournament.entrants[account_id].status = status
        self._services.store.run_until_stored(stored.set_status, self.tournament.id, account_id, status)
        self._changed()

    def _changed(self) -> None:
        self._on_change(self.tournament)
        self.wake()
