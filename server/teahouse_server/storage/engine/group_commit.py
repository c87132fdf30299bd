"""Group commit: everything queued within a few milliseconds is stored in one transaction, in order.

Work is a plain function of a connection. It comes in three kinds:

- `append`: a table's journal rows and what must commit with them. Retried until it is stored.
- `run_until_stored`: other work that is retried until it is stored.
- `run`: work for a request. It may raise `Refusal`, and is refused if the database is failing.

`read` is for a request that writes nothing. On SQLite it waits for no commit.

A statement that fails by itself fails only its own work. Any other failure is an outage, which pauses play.
"""

import logging
import math
from collections.abc import Callable
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from sqlalchemy import Connection, Engine
from twisted.internet.defer import Deferred, maybeDeferred, succeed
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.python.failure import Failure

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.runtime import slices
from teahouse_server.runtime.counters import Counters
from teahouse_server.runtime.node import LeaseLost, Node
from teahouse_server.storage.engine import sqlite
from teahouse_server.storage.engine.batch import Batch, Job, Journal, JournalOwner, Row, Work
from teahouse_server.storage.engine.commit_pace import LONGEST_WINDOW_S, SQLITE_WINDOW_S, CommitPace
from teahouse_server.storage.engine.failures import DEADLOCK, sqlstate, summary
from teahouse_server.storage.engine.reader import reader_of
from teahouse_server.storage.engine.sqlite_files import Files, FilesMissing
from teahouse_server.storage.engine.writer import Writer

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
Executor = Callable[[Callable[[], Any]], Deferred[Any]]

RETRY_S = 0.5
STALL_S = 2.0
"""A commit that takes longer counts as an outage until it ends."""
LONG_OUTAGE_S = 15
"""In a cluster, how long a node that cannot write keeps its tables and clients."""


def unavailable() -> Refusal:
    return Refusal(pb.ERROR_CODE_STORAGE_UNAVAILABLE, "The server cannot use its database just now.")


class Store:
    def __init__(
        self,
        engine: Engine,
        journal: Journal,
        clock: IReactorTime,
        node: Node,
        counters: Counters,
        execute: Executor = maybeDeferred,
        give_up_after_s: float = math.inf,
        files: Files | None = None,
    ) -> None:
        """Each time that an outage has lasted another `give_up_after_s`, the node's lease is dropped."""
        self._local = engine.dialect.name == "sqlite"
        self._pace = CommitPace(SQLITE_WINDOW_S if self._local else LONGEST_WINDOW_S)
        self._reader = reader_of(engine)
        self._appended = 0
        self._engine = engine
        self._node = node
        self._give_up_after_s = give_up_after_s
        self._give_up_at = 0.0
        self._journal = journal
        self._writer = Writer(engine, journal, files)
        self._clock = clock
        self._counters = counters
        self._execute = execute
        self._batch = Batch()
        self._doubtful = Batch()
        """One to be settled, by itself, before any other is tried."""
        self._timer: IDelayedCall | None = None
        self._committing: Batch | None = None
        self._alarm: IDelayedCall | None = None

    @property
    def requests_waiting(self) -> int:
        """How many jobs for requests the next commit would run."""
        return sum(job.refusable for job in self._batch.jobs)

    @property
    def is_stalled(self) -> bool:
        """A commit to SQLite has yet to end or fail. `read` works all the while."""
        return self._reader is not None and self._committing is not None

    def append(self, owner: JournalOwner, row: Row, with_it: Work | None) -> None:
        self._batch.rows.setdefault(owner, []).append(row)
        if with_it is not None:
            self._batch.jobs.append(Job(with_it, owner))
        self._appended += 1
        if self._local and (tidying := self._journal.tidying(self._appended)):
            self.run_until_stored(tidying)
        self._schedule()

    def time_move(self) -> None:
        """A move has just been taken, and will be announced when the next batch is stored."""
        self._batch.moves_taken_at.append(self._clock.seconds())

    def run_until_stored(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kw: P.kwargs
    ) -> Deferred[T]:
        return self._queue(lambda connection: work(connection, *args, **kw), refusable=False)

    def run(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kw: P.kwargs
    ) -> Deferred[T]:
        if self._node.storage_failing:
            raise unavailable()
        return self._queue(lambda connection: work(connection, *args, **kw), refusable=True)

    def read(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kw: P.kwargs
    ) -> Deferred[T]:
        """As `run`, for work that writes nothing and need see only what has been announced."""
        if self._reader is None or (self._node.storage_failing and not self.is_stalled):
            return self.run(work, *args, **kw)
        return maybeDeferred(self._reader.read, lambda connection: work(connection, *args, **kw))

    def flush(self) -> Deferred[None]:
        """Fires once all that is queued now is stored; refused if the database is failing."""
        return self.run(lambda connection: None)

    def empty_log(self) -> Deferred[bool]:
        """See `sqlite.empty_log`. It runs between two commits."""
        return self._execute(partial(sqlite.empty_log, self._engine)) if self._local else succeed(True)

    def check_files(self) -> None:
        """Every commit does this too. An idle server should not wait for one to save what it can."""
        if not self._node.storage_failing and self._writer.files_missing:
            self._probe()

    def drop_lease(self) -> None:
        """Give up the lease and all that is queued, as a crash would."""
        jobs = self._doubtful.jobs + self._batch.jobs
        self._doubtful, self._batch = Batch(), Batch()
        log.error("This node has no lease; it drops its tables and clients, and will join again")
        self._node.end_lease()
        for job in jobs:
            if job.waiter is not None:
                job.waiter.addErrback(lambda _: None)  # nobody need be waiting
                job.answer(unavailable())

    def close(self) -> None:
        """Give the connection back. What is still queued is not stored."""
        if self._reader is not None:
            self._reader.close()
        if self._committing is None:
            self._writer.close()
        else:
            self._writer.interrupt()

    def _queue(self, work: Work, refusable: bool) -> Deferred[Any]:
        waiter: Deferred[Any] = Deferred()
        self._batch.jobs.append(Job(work, None, waiter, refusable))
        self._schedule()
        return waiter

    def _schedule(self) -> None:
        if self._timer is None and self._committing is None and (self._batch or self._doubtful):
            rest = max(0, self._pace.next_commit - self._clock.seconds())
            delay = RETRY_S if self._node.storage_failing else rest
            self._timer = self._clock.callLater(delay, self._commit)

    def _commit(self) -> None:
        if self._doubtful:
            batch, self._doubtful = self._doubtful, Batch()
        else:
            batch, self._batch = self._batch, Batch()
        self._timer, self._committing = None, batch
        began = self._clock.seconds()
        self._pace.committing(began, [rows[0].table_id for rows in batch.rows.values()])
        writing = self._execute(partial(self._writer.write, batch, self._node.lease))
        if not writing.called:
            self._alarm = self._clock.callLater(STALL_S, self._on_stall)
        writing.addBoth(self._end_commit, batch, began)

    def _end_commit(self, outcome: list[JournalOwner] | Failure, batch: Batch, began: float) -> None:
        if self._alarm is not None and self._alarm.active():
            self._alarm.cancel()
        if not isinstance(outcome, Failure):
            self._counters.commit_time.add(self._clock.seconds() - began)
        if outcome == [] and not batch.abandoned:
            self._end_outage()
            slices.for_each(self._clock, list(batch.rows), batch.announce, partial(self._finish, batch))
            return
        try:
            if batch.abandoned:
                return
            if isinstance(outcome, Failure):
                self._handle_failure(batch, cast(Exception, outcome.value))
            else:
                self._put_back(batch)
                self._reject(outcome)
        finally:
            self._allow_next_commit()

    def _allow_next_commit(self) -> None:
        self._committing = None
        self._schedule()

    def _on_stall(self) -> None:
        self._declare_outage(f"no answer in {STALL_S:.0f} s", lasted_s=STALL_S)
        if self._give_up_at < math.inf:
            self._alarm = self._clock.callLater(
                max(0, self._give_up_at - self._clock.seconds()), self._abandon
            )

    def _abandon(self) -> None:
        """If the commit does happen, it is as if the node had crashed just after it."""
        batch = self._committing
        if batch is not None and not batch.abandoned:
            batch.abandoned = True
            self._batch.jobs[:0] = batch.jobs  # to be refused with the rest
        self._writer.interrupt()
        self._alarm = self._clock.callLater(self._give_up_after_s, self._abandon)
        self._give_up()
        self._probe()

    def _handle_failure(self, batch: Batch, error: Exception) -> None:
        if isinstance(error, LeaseLost):
            self._put_back(batch)
            self.drop_lease()
            self._end_outage()
            return
        if batch.in_doubt:
            self._doubtful = batch
        else:
            self._put_back(batch)
        if sqlstate(error) != DEADLOCK:  # that needs only another go
            self._fail(error)

    def _put_back(self, batch: Batch) -> None:
        batch.extend(self._batch)
        self._batch = batch

    def _finish(self, batch: Batch) -> None:
        """All its tables have been told that it is stored."""
        now = self._clock.seconds()
        for taken_at in batch.moves_taken_at:
            self._counters.move_latency.add(now - taken_at)
        for job in batch.jobs:
            if job.waiter is not None and not job.refusable and isinstance(job.outcome, Exception):
                job.waiter.addErrback(self._report_unheeded)
            job.answer(job.outcome)
        self._allow_next_commit()

    def _report_unheeded(self, failure: Failure) -> None:
        """Reached only if nobody awaited the work. Whoever does reports the failure."""
        log.error("The database rejects a write", exc_info=failure.value)
        self._counters.faults += 1

    def _reject(self, culprits: list[JournalOwner]) -> None:
        for owner in culprits:
            self._counters.faults += 1
            owner.rejected()
            self._batch.drop(owner)  # last, since its viewers' leaving appends more

    def _fail(self, error: Exception) -> None:
        refused = [job for job in self._batch.jobs if job.refusable]
        self._batch.jobs = [job for job in self._batch.jobs if not job.refusable]
        self._declare_outage(str(error) if isinstance(error, FilesMissing) else summary(error))
        for job in refused:
            job.answer(unavailable())
        if self._clock.seconds() >= self._give_up_at:
            self._give_up()
        self._probe()

    def _give_up(self) -> None:
        self._give_up_at = self._clock.seconds() + self._give_up_after_s
        self.drop_lease()

    def _probe(self) -> None:
        if not (self._batch or self._doubtful):
            self.run_until_stored(self._journal.try_a_write)  # to find out when the outage ends

    def _end_outage(self) -> None:
        if self._node.storage_failing:
            self._node.set_storage_failing(False)
            log.warning("The database can be written again; play goes on")

    def _declare_outage(self, cause: str, lasted_s: float = 0) -> None:
        if not self._node.storage_failing:
            self._give_up_at = self._clock.seconds() - lasted_s + self._give_up_after_s
            log.error("Cannot write to the database (%s); play stands still until it can", cause)
            self._node.set_storage_failing(True)
