"""Storing one batch on the server's one connection, and finding out what is to blame if that fails."""

import logging

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from teahouse_server.runtime.node import Lease, LeaseLost
from teahouse_server.storage.engine.batch import Batch, Job, JobFailed, Journal, JournalOwner
from teahouse_server.storage.engine.failures import Cause, cause_of
from teahouse_server.storage.engine.interruption import Interrupter
from teahouse_server.storage.engine.sqlite_files import Files, FilesMissing

log = logging.getLogger(__name__)

UNCLEAR_TRIES = 10
"""How often in a row work that must be stored fails for an unclear cause before it is blamed itself."""


class Writer:
    """`write` runs in the database's thread, one call at a time."""

    def __init__(self, engine: Engine, journal: Journal, files: Files | None) -> None:
        self._journal = journal
        self._engine = engine
        self._files = files
        self._interrupter = Interrupter(engine) if engine.dialect.name == "postgresql" else None
        self._connection: Connection | None = None
        self._unclear_failures = 0

    @property
    def files_missing(self) -> bool:
        return self._files is not None and bool(self._files.missing())

    def write(self, batch: Batch, lease: Lease | None) -> list[JournalOwner]:
        """Store the batch; or store nothing, and name the tables whose writes can never succeed."""
        connection = self._connection = self._connection or self._engine.connect()
        self._check_files(connection)
        try:
            self._journal.prepare(connection)
            culprits = [] if batch.committed or batch.abandoned else self._store(connection, batch, lease)
        except Exception as error:
            self._connection = None  # whatever state it is in, the next attempt starts afresh
            if self._interrupter is not None and not isinstance(error, LeaseLost):
                connection.invalidate()  # or the pool would hand back this session, which may be read-only
            connection.close()
            raise
        if not culprits:
            self._unclear_failures = 0
            batch.committed = batch.in_doubt = True
            self._check_files(connection)  # they may have gone during the commit
        return culprits

    def interrupt(self) -> None:
        """Make a `write` that waits for PostgreSQL fail."""
        if self._interrupter is not None:
            self._interrupter.interrupt()

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _check_files(self, connection: Connection) -> None:
        if self._files is None:
            return
        if missing := self._files.missing():
            self._files.rescue(connection)
            raise FilesMissing(f"deleted, moved or replaced: {', '.join(missing)}")
        self._files.discard_rescue()

    def _store(self, connection: Connection, batch: Batch, lease: Lease | None) -> list[JournalOwner]:
        while True:  # each round ends it, or leaves one more job out
            try:
                self._commit(connection, batch, lease)
            except JobFailed as failed:
                self._leave_out(connection, failed.job, failed.error)
            except Exception as error:
                if isinstance(error, LeaseLost) or batch.in_doubt or self._is_outage(error):
                    raise
                if culprits := self._find_culprits(connection, batch):
                    return culprits
                raise
            else:
                return []

    def _is_outage(self, error: Exception) -> bool:
        cause = cause_of(error)
        if cause is Cause.UNCLEAR:
            self._unclear_failures += 1
            return self._unclear_failures < UNCLEAR_TRIES
        return cause is Cause.DATABASE

    def _leave_out(self, connection: Connection, job: Job, error: DBAPIError) -> None:
        if job.refusable:
            if cause_of(error) is Cause.DATABASE:
                raise error
        elif self._is_outage(error):
            raise error
        else:
            self._try_a_new_table(connection)
        job.outcome, job.failed = error, True

    def _find_culprits(self, connection: Connection, batch: Batch) -> list[JournalOwner]:
        self._try_a_new_table(connection)
        return [each for each in batch.rows if not self._writable(connection, batch.share_of(each))]

    def _writable(self, connection: Connection, share: Batch) -> bool:
        try:
            share.write(connection, self._journal)
        except Exception as error:
            if self._is_outage(error):
                raise
            log.exception("The database rejects a table's rows")
            return False
        finally:
            connection.rollback()
        return True

    def _commit(self, connection: Connection, batch: Batch, lease: Lease | None) -> None:
        with connection.begin() as transaction:
            if lease is not None and not lease.renew(connection):
                transaction.rollback()  # the doubtful commit did happen, and its outcomes stand
            else:
                batch.in_doubt = False
                batch.write(connection, self._journal)
                batch.in_doubt = lease is not None
        if lease is not None:
            lease.confirm()

    def _try_a_new_table(self, connection: Connection) -> None:
        """Raises if no table at all could be stored. That is an outage, whatever the error says."""
        try:
            self._journal.try_a_new_table(connection)
        finally:
            connection.rollback()
