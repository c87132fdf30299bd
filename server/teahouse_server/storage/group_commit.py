"""Group commit: everything queued within a few milliseconds is stored in one transaction, in order.

Work is a plain function of a connection. It comes in three kinds:

- `append`: a table's journal rows and what must commit with them. Retried until it is stored.
- `run_until_stored`: other work that is retried until it is stored.
- `run`: work for a request. It may raise `Refusal`, and is refused if the database is failing.
"""

import logging
import math
from collections.abc import Callable
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.counters import Counters
from teahouse_server.node import LeaseLost, Node
from teahouse_server.storage import journal
from teahouse_server.storage.batch import Batch, Job, JournalOwner, Work, is_outage

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
Executor = Callable[[Callable[[], Any]], Deferred[Any]]

COMMIT_WINDOW_S = 0.012
"""The least time from one commit to the next."""
RETRY_S = 0.5
DEADLOCK = "40P01"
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
        clock: IReactorTime,
        node: Node,
        counters: Counters,
        execute: Executor = maybeDeferred,
        give_up_after_s: float = math.inf,
    ) -> None:
        """By default commits run on the reactor: a writer thread starves behind a busy one.

        Each time that an outage has lasted another `give_up_after_s`, the node's lease is dropped.
        """
        self.next_commit = 0.0
        """The earliest time for it."""
        self._node = node
        self._give_up_after_s = give_up_after_s
        self._give_up_at = 0.0
        self._engine = engine
        self._connection: Connection | None = None
        self._clock = clock
        self._counters = counters
        self._execute = execute
        self._batch = Batch()
        self._doubtful = Batch()
        """One to be settled, by itself, before any other is tried."""
        self._timer: IDelayedCall | None = None
        self._committing = False

    @property
    def requests_waiting(self) -> int:
        """How many jobs for requests the next commit would run."""
        return sum(job.refusable for job in self._batch.jobs)

    def append(self, owner: JournalOwner, row: journal.Row, with_it: Work | None) -> None:
        self._batch.rows.setdefault(owner, []).append(row)
        if with_it is not None:
            self._batch.jobs.append(Job(with_it, owner))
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

    def flush(self) -> Deferred[None]:
        """Fires once all that is queued now is stored; refused if the database is failing."""
        return self.run(lambda connection: None)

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
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _queue(self, work: Work, refusable: bool) -> Deferred[Any]:
        waiter: Deferred[Any] = Deferred()
        self._batch.jobs.append(Job(work, None, waiter, refusable))
        self._schedule()
        return waiter

    def _schedule(self) -> None:
        if self._timer is None and not self._committing and (self._batch or self._doubtful):
            delay = (
                RETRY_S if self._node.storage_failing else max(0, self.next_commit - self._clock.seconds())
            )
            self._timer = self._clock.callLater(delay, lambda: Deferred.fromCoroutine(self._commit()))

    async def _commit(self) -> None:
        if self._doubtful:
            batch, self._doubtful = self._doubtful, Batch()
        else:
            batch, self._batch = self._batch, Batch()
        self._timer, self._committing = None, True
        began = self._clock.seconds()
        self.next_commit = began + COMMIT_WINDOW_S
        try:
            culprits = await self._watch(self._execute(partial(self._write, batch)))
            self._counters.commit_time.add(self._clock.seconds() - began)
        except LeaseLost:
            self._put_back(batch)
            self.drop_lease()
            self._end_outage()
        except Exception as error:
            if batch.in_doubt:
                self._doubtful = batch
            else:
                self._put_back(batch)
            state = getattr(getattr(error, "orig", None), "sqlstate", None)
            if state != DEADLOCK:  # that needs only another go
                self._fail(error)
        else:
            if culprits:
                self._put_back(batch)
                self._reject(culprits)
            else:
                self._succeed(batch)
        finally:
            self._committing = False
            self._schedule()

    async def _watch(self, writing: Deferred[list[JournalOwner]]) -> list[JournalOwner]:
        if writing.called:
            return await writing
        alarm = self._clock.callLater(STALL_S, self._declare_outage, f"no answer in {STALL_S:.0f} s")
        try:
            return await writing
        finally:
            if alarm.active():
                alarm.cancel()

    def _write(self, batch: Batch) -> list[JournalOwner]:
        """Store the batch; or store nothing, and name the tables whose writes can never succeed."""
        lease = self._node.lease
        connection = self._connection = self._connection or self._engine.connect()
        try:
            with connection.begin() as transaction:
                if lease is not None and not lease.renew(connection):
                    transaction.rollback()  # the doubtful commit did happen, and its outcomes stand
                else:
                    batch.in_doubt = False
                    batch.write(connection)
                    batch.in_doubt = lease is not None
        except Exception as error:
            self._connection = None  # whatever state it is in, the next attempt starts afresh
            with connection:
                if is_outage(error) or isinstance(error, LeaseLost):
                    raise
                if culprits := [
                    each for each in batch.rows if not _writable(connection, batch.share_of(each))
                ]:
                    return culprits
                raise
        if lease is not None:
            lease.confirm()
        return []

    def _put_back(self, batch: Batch) -> None:
        batch.extend(self._batch)
        self._batch = batch

    def _succeed(self, batch: Batch) -> None:
        self._end_outage()
        for owner, rows in batch.rows.items():
            owner.stored(rows[-1].seq)
        now = self._clock.seconds()
        for taken_at in batch.moves_taken_at:
            self._counters.move_latency.add(now - taken_at)
        for job in batch.jobs:
            job.answer(job.outcome)

    def _reject(self, culprits: list[JournalOwner]) -> None:
        for owner in culprits:
            self._batch.drop(owner)
            owner.rejected()

    def _fail(self, error: Exception) -> None:
        refused = [job for job in self._batch.jobs if job.refusable]
        self._batch.jobs = [job for job in self._batch.jobs if not job.refusable]
        self._declare_outage(
            str(error.orig).partition("\n")[0] if isinstance(error, DBAPIError) else repr(error)
        )
        for job in refused:
            job.answer(unavailable())
        if self._clock.seconds() >= self._give_up_at:
            self._give_up_at = self._clock.seconds() + self._give_up_after_s
            self.drop_lease()
        if not (self._batch or self._doubtful):
            self.run_until_stored(journal.new_table_id)  # any real write, to find out when the outage ends

    def _end_outage(self) -> None:
        if self._node.storage_failing:
            self._node.set_storage_failing(False)
            log.warning("The database can be written again; play goes on")

    def _declare_outage(self, cause: str) -> None:
        if not self._node.storage_failing:
            self._give_up_at = self._clock.seconds() + self._give_up_after_s
            log.error("Cannot write to the database (%s); play stands still until it can", cause)
            self._node.set_storage_failing(True)


def _writable(connection: Connection, share: Batch) -> bool:
    try:
        share.write(connection)
    except Exception as error:
        if is_outage(error):
            raise
        log.exception("The database rejects a table's rows")
        return False
    finally:
        connection.rollback()
    return True
