"""The work of one transaction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from sqlalchemy import Connection
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_protocol.refusal import because

Work = Callable[[Connection], Any]


class Row(NamedTuple):
    table_id: int
    seq: int
    account_id: int | None
    decision_id: int | None
    entry: bytes


class Journal(Protocol):
    """What the engine needs of the place where tables' rows go."""

    def prepare(self, connection: Connection) -> None:
        """Before each write on the server's connection, outside any transaction."""

    def append(self, connection: Connection, rows: Sequence[Row]) -> None: ...

    def tidying(self, appended: int) -> Work | None:
        """Any work that is due once so many rows have been appended on SQLite."""

    def try_a_write(self, connection: Connection) -> None:
        """One that does no harm if it is committed."""

    def try_a_new_table(self, connection: Connection) -> None:
        """Write all that a table would. The caller rolls it back."""


class JobFailed(Exception):
    """The transaction cannot go on: after a damaged page, for one, SQLite will not commit it."""

    def __init__(self, job: "Job", error: DBAPIError) -> None:
        self.job = job
        self.error = error


class JournalOwner(Protocol):
    """The writer of one table's journal."""

    def stored(self, seq: int) -> None: ...

    def rejected(self) -> None:
        """The database will never take what was appended since the last `stored`."""


@dataclass(slots=True)
class Job:
    work: Work
    owner: JournalOwner | None = None
    waiter: Deferred[Any] | None = None
    refusable: bool = False
    outcome: Any = None
    failed: bool = False
    """Its outcome is an error, and it is not run again."""

    def run(self, connection: Connection) -> None:
        if self.owner is not None:
            self.work(connection)
            return
        if self.failed:
            return
        savepoint = connection.begin_nested()
        try:
            self.outcome = self.work(connection)
        except DataError:  # as PostgreSQL says of a NUL in text, or a number beyond a column's range
            self.outcome = because(pb.CAUSE_IMPOSSIBLE_VALUE)
        except Exception as error:
            if isinstance(error, DBAPIError) and not isinstance(error, IntegrityError):
                raise JobFailed(self, error) from None
            self.outcome = error
        else:
            savepoint.commit()
            return
        savepoint.rollback()

    def answer(self, outcome: Any) -> None:
        if self.waiter is not None:
            (self.waiter.errback if isinstance(outcome, Exception) else self.waiter.callback)(outcome)


@dataclass(slots=True)
class Batch:
    rows: dict[JournalOwner, list[Row]] = field(default_factory=dict)
    jobs: list[Job] = field(default_factory=list)
    moves_taken_at: list[float] = field(default_factory=list)
    in_doubt: bool = False
    """Its COMMIT was sent, and what became of it is not settled."""
    committed: bool = False
    """It is in the files that the server has open, and may be announced if those are in their place."""
    abandoned: bool = False
    """The node gave up waiting for it. Whatever becomes of it, nothing is announced."""

    def __bool__(self) -> bool:
        return bool(self.rows or self.jobs)

    def write(self, connection: Connection, journal: Journal) -> None:
        journal.append(connection, [row for rows in self.rows.values() for row in rows])
        for job in self.jobs:
            job.run(connection)

    def announce(self, owner: JournalOwner) -> None:
        owner.stored(self.rows[owner][-1].seq)

    def extend(self, later: "Batch") -> None:
        for owner, rows in later.rows.items():
            self.rows.setdefault(owner, []).extend(rows)
        self.jobs += later.jobs
        self.moves_taken_at += later.moves_taken_at

    def share_of(self, owner: JournalOwner) -> "Batch":
        return Batch({owner: self.rows[owner]}, [job for job in self.jobs if job.owner is owner])

    def drop(self, owner: JournalOwner) -> None:
        self.rows.pop(owner, None)
        self.jobs = [job for job in self.jobs if job.owner is not owner]
