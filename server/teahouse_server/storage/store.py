"""Group commit: everything queued within a few milliseconds is stored in one transaction, in order.

Work is a plain function of a connection. It comes in three kinds:

- `record`: a table's journal rows and what must commit with them. Retried until it is stored.
- `insist`: other work that is retried until it is stored.
- `ask`: work for a request. It may raise `Refusal`, and is refused if the database is failing.
"""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.counters import Counters
from teahouse_server.storage import journal

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
Work = Callable[[Connection], Any]
Executor = Callable[[Callable[[], Any]], Deferred[Any]]

COMMIT_WINDOW_S = 0.005
"""The least time from one commit to the next."""
RETRY_S = 0.5
STALL_S = 2.0
"""A commit that takes longer counts as an outage until it ends."""


def unavailable() -> Refusal:
    return Refusal(pb.ERROR_CODE_STORAGE_UNAVAILABLE, "The server cannot use its database just now.")


class Author(Protocol):
    """The writer of one table's journal."""

    def stored(self, seq: int) -> None: ...

    def rejected(self) -> None:
        """The database will never take what was recorded since the last `stored`."""


@dataclass(slots=True)
class _Job:
    work: Work
    author: Author | None = None
    waiter: Deferred[Any] | None = None
    refusable: bool = False
    outcome: Any = None

    def run(self, connection: Connection) -> None:
        if self.author is not None:
            self.work(connection)
            return
        try:
            with connection.begin_nested():
                self.outcome = self.work(connection)
        except Exception as fault:
            if _is_outage(fault):
                raise
            self.outcome = fault

    def answer(self, outcome: Any) -> None:
        if self.waiter is not None:
            (self.waiter.errback if isinstance(outcome, Exception) else self.waiter.callback)(outcome)


@dataclass(slots=True)
class _Batch:
    rows: dict[Author, list[journal.Row]] = field(default_factory=dict)
    jobs: list[_Job] = field(default_factory=list)
    moves_taken_at: list[float] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.rows or self.jobs)

    def write(self, connection: Connection) -> None:
        journal.append(connection, [row for rows in self.rows.values() for row in rows])
        for job in self.jobs:
            job.run(connection)

    def extend(self, later: "_Batch") -> None:
        for author, rows in later.rows.items():
            self.rows.setdefault(author, []).extend(rows)
        self.jobs += later.jobs
        self.moves_taken_at += later.moves_taken_at

    def share_of(self, author: Author) -> "_Batch":
        return _Batch({author: self.rows[author]}, [job for job in self.jobs if job.author is author])

    def drop(self, author: Author) -> None:
        self.rows.pop(author, None)
        self.jobs = [job for job in self.jobs if job.author is not author]


def _is_outage(fault: Exception) -> bool:
    """Whether the database is at fault, not what was asked of it."""
    return isinstance(fault, DBAPIError) and not isinstance(fault, IntegrityError | DataError)


class Store:
    def __init__(
        self, engine: Engine, clock: IReactorTime, counters: Counters, execute: Executor = maybeDeferred
    ) -> None:
        """By default commits run on the reactor: a writer thread starves behind a busy one."""
        self.failing = False
        self.next_commit = 0.0
        """The earliest time for it."""
        self.on_health: Callable[[bool], None] = lambda failing: None
        self._engine = engine
        self._clock = clock
        self._counters = counters
        self._execute = execute
        self._batch = _Batch()
        self._timer: IDelayedCall | None = None
        self._committing = False

    def record(self, author: Author, row: journal.Row, with_it: Iterable[Work]) -> None:
        self._batch.rows.setdefault(author, []).append(row)
        for work in with_it:
            self._batch.jobs.append(_Job(work, author))
        self._schedule()

    def time_move(self) -> None:
        """A move has just been taken, and will be announced when the next batch is stored."""
        self._batch.moves_taken_at.append(self._clock.seconds())

    def insist(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kw: P.kwargs
    ) -> Deferred[T]:
        return self._queue(lambda connection: work(connection, *args, **kw), refusable=False)

    def ask(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kw: P.kwargs
    ) -> Deferred[T]:
        if self.failing:
            raise unavailable()
        return self._queue(lambda connection: work(connection, *args, **kw), refusable=True)

    def flush(self) -> Deferred[None]:
        """Fires once all that is queued now is stored; refused if the database is failing."""
        return self.ask(lambda connection: None)

    def _queue(self, work: Work, refusable: bool) -> Deferred[Any]:
        waiter: Deferred[Any] = Deferred()
        self._batch.jobs.append(_Job(work, None, waiter, refusable))
        self._schedule()
        return waiter

    def _schedule(self) -> None:
        if self._timer is None and not self._committing and self._batch:
            delay = RETRY_S if self.failing else max(0, self.next_commit - self._clock.seconds())
            self._timer = self._clock.callLater(delay, lambda: Deferred.fromCoroutine(self._commit()))

    async def _commit(self) -> None:
        batch, self._batch = self._batch, _Batch()
        self._timer, self._committing = None, True
        began = self._clock.seconds()
        self.next_commit = began + COMMIT_WINDOW_S
        try:
            culprits = await self._watch(self._execute(partial(self._write, batch)))
            self._counters.commit_time.add(self._clock.seconds() - began)
        except Exception as fault:
            self._put_back(batch)
            self._fail(fault)
        else:
            if culprits:
                self._put_back(batch)
                self._reject(culprits)
            else:
                self._succeed(batch)
        finally:
            self._committing = False
            self._schedule()

    async def _watch(self, writing: Deferred[list[Author]]) -> list[Author]:
        if writing.called:
            return await writing
        alarm = self._clock.callLater(STALL_S, self._declare_outage, f"no answer in {STALL_S:.0f} s")
        try:
            return await writing
        finally:
            if alarm.active():
                alarm.cancel()

    def _write(self, batch: _Batch) -> list[Author]:
        """Store the batch; or store nothing, and name the tables whose writes can never succeed."""
        with self._engine.connect() as connection:
            try:
                with connection.begin():
                    batch.write(connection)
            except Exception as fault:
                if _is_outage(fault):
                    raise
                culprits = [
                    author for author in batch.rows if not _writable(connection, batch.share_of(author))
                ]
                if not culprits:
                    raise
                return culprits
        return []

    def _put_back(self, batch: _Batch) -> None:
        batch.extend(self._batch)
        self._batch = batch

    def _succeed(self, batch: _Batch) -> None:
        recovered, self.failing = self.failing, False
        if recovered:
            log.warning("The database can be written again; play goes on")
            self.on_health(False)
        for author, rows in batch.rows.items():
            author.stored(rows[-1].seq)
        now = self._clock.seconds()
        for taken_at in batch.moves_taken_at:
            self._counters.move_latency.add(now - taken_at)
        for job in batch.jobs:
            job.answer(job.outcome)

    def _reject(self, culprits: list[Author]) -> None:
        for author in culprits:
            self._batch.drop(author)
            author.rejected()

    def _fail(self, fault: Exception) -> None:
        refused = [job for job in self._batch.jobs if job.refusable]
        self._batch.jobs = [job for job in self._batch.jobs if not job.refusable]
        self._declare_outage(str(fault.orig) if isinstance(fault, DBAPIError) else repr(fault))
        for job in refused:
            job.answer(unavailable())
        if not self._batch.rows and not self._batch.jobs:
            self.insist(journal.new_table_id)  # any real write, to find out when the outage ends

    def _declare_outage(self, cause: str) -> None:
        if not self.failing:
            self.failing = True
            log.error("Cannot write to the database (%s); play stands still until it can", cause)
            self.on_health(True)


def _writable(connection: Connection, share: _Batch) -> bool:
    try:
        share.write(connection)
    except Exception as fault:
        if _is_outage(fault):
            raise
        log.exception("The database rejects a table's records")
        return False
    finally:
        connection.rollback()
    return True
