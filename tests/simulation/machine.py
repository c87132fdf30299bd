"""The machine that the real server runs on: a database that fails or dawdles, and a process that dies."""

import sqlite3
from collections import deque
from contextlib import suppress
from enum import StrEnum
from random import Random

from sqlalchemy import event
from sqlalchemy.exc import OperationalError
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.session import Session
from teahouse_server.app import assemble
from teahouse_server.runtime.node import Phase
from teahouse_server.settings.schema import Mode
from tests.simulation.blame import PATIENCE_S
from tests.simulation.complaint import Complaint, require
from tests.support.world import EPOCH

SLOW_COMMIT_S = 1.5
DOWNTIMES_S = (0.1, 1, 1, 5, 40, 400)


class Crash(StrEnum):
    ANY_TIME = "crash at a random instant"
    BEFORE_COMMIT = "crash just before a commit"
    AFTER_COMMIT = "crash between a commit and its announcement"
    MID_BROADCAST = "crash halfway through announcing"
    IN_RECOVERY = "crash during recovery"


class Files:
    """The database's files, which are moved away and later moved back."""

    def __init__(self, timeline):
        self._timeline = timeline
        self.gone_until = 0.0
        self.next_absence_s = 0.0
        """They go in the middle of the next commit."""

    def missing(self):
        return ["teahouse.db"] if self._timeline.now < self.gone_until else []

    def go(self, seconds):
        self.gone_until = max(self.gone_until, self._timeline.now + seconds)

    def rescue(self, _connection):
        pass

    def discard_rescue(self):
        pass


class Machine:
    def __init__(self, settings, engine, timeline, auditor, random, tally):
        self.settings = settings
        self.engine = engine
        self.timeline = timeline
        self.auditor = auditor
        self.random = random
        self.tally = tally
        self.stormy = True
        self.broken_until = 0.0
        self.slow_until = 0.0
        self.next_stall_s = 0.0
        self.files = Files(timeline)
        self.board_lost = False
        self.codes = deque(maxlen=2)
        """The latest private table's, once for each friend who is still to come."""
        self.process = None
        event.listen(engine, "commit", self._commit)

    def boot(self):
        self.process = Process(self)
        if self.stormy and self.random.random() < 0.2:
            self.timeline.after(self.random.uniform(0, 0.02), self.process.crash, Crash.IN_RECOVERY)

    def make_admin(self, account):
        """Beside the server, as an operator would, and out of the storm's reach."""
        with self.engine.connect() as connection:
            database = connection.connection.driver_connection
            database.execute("UPDATE accounts SET admin = 1 WHERE id = ?", (account,))
            database.commit()

    def toggle_board(self):
        """While its table has another name, every statement on the message board fails."""
        old, new = ("lost", "posts") if self.board_lost else ("posts", "lost")
        self.board_lost = not self.board_lost
        with self.engine.connect() as connection:
            connection.connection.driver_connection.execute(f"ALTER TABLE {old} RENAME TO {new}")

    def _commit(self, connection):
        self.files.go(self.files.next_absence_s)
        self.files.next_absence_s = 0.0
        if self.timeline.now < self.broken_until:
            connection.connection.rollback()
            raise self._fault("database or disk is full")

    def attempt(self, write):
        """A write fails as it commits, or, which is far cheaper to simulate, before it begins."""
        left = self.broken_until - self.timeline.now
        if left > 0 and self.random.random() * left > 2:
            return Failure(self._fault("database is locked"))
        try:
            return write()
        except Exception:
            return Failure()

    def _fault(self, cause):
        self.tally["failed write"] += 1
        return OperationalError(None, None, sqlite3.OperationalError(cause))


class Process:
    """One life of the server, and its clock. Once it is dead, nothing that it does has any effect."""

    def __init__(self, machine):
        self.timeline = machine.timeline
        self.auditor = machine.auditor
        self.alive = True
        self.listening = False
        self.doom = None
        """The crash that awaits its moment."""
        self.wires = {}
        self._machine = machine
        self._random = machine.random
        self._born = self.timeline.now - self._random.uniform(0, 1000)  # monotonic clocks start anywhere
        self.context = assemble(
            machine.settings,
            machine.engine,
            self,
            mode=Mode(load_test=not machine.settings.fair_play.daily_gain),
            epoch=lambda: EPOCH + int(self.timeline.now),
            random_bytes=Random(self._random.random()).randbytes,
            execute=self._execute,
            files=machine.files,
        )
        Deferred.fromCoroutine(self._start())

    async def _start(self):
        try:
            await self.context.deployment.start("")
        except Refusal:
            self._exit("start refused for a failing database")
        else:
            if self.alive:
                self.listening = True
                self.auditor.blame.serving(True)

    def accept(self, wire):
        self.wires[wire] = None
        return Session(wire, self.context)

    @property
    def unexplained_faults(self):
        """A failed request is one, and the log's watcher lets only those for the lost board pass."""
        counters = self.context.counters
        return counters.faults - counters.refusals[pb.ERROR_CODE_INTERNAL]

    # The reactor

    def seconds(self):
        return self.timeline.now - self._born

    def callLater(self, delay, function, *args):
        return self.timeline.after(delay, self._ring, function, args)

    def _ring(self, function, args):
        if self.alive:
            function(*args)

    @property
    def timers(self):
        return self.timeline.waiting(self._ring)

    # The database

    def _execute(self, write):
        machine, done = self._machine, Deferred()
        delay, machine.next_stall_s = machine.next_stall_s, 0.0
        if delay:
            machine.tally["stalled commit"] += 1
        elif self.timeline.now < machine.slow_until:
            machine.tally["slow commit"] += 1
            delay = SLOW_COMMIT_S * self._random.random() ** 3
        if delay > PATIENCE_S:
            self.callLater(PATIENCE_S, self.auditor.blame.storing, False)
        if delay:
            there = self._random.uniform(0, delay)
            self.callLater(there, self._write, write, done, delay - there)
        else:
            self._write(write, done, 0)
        return done

    def _write(self, write, done, way_back):
        if self.doom is Crash.BEFORE_COMMIT:
            self.crash(self.doom)
        if not self.alive:
            return
        outcome = self._machine.attempt(write)
        try:
            lost = outcome == [] and self._machine.files.missing()
            require(not lost, "a commit to missing files counted as stored")
            self.auditor.committed()
        except Exception as complaint:
            self.timeline.abort(complaint)
        if self.doom is Crash.AFTER_COMMIT and not isinstance(outcome, Failure):
            self.crash(self.doom)
        elif way_back:
            self.callLater(way_back, self._report, done, outcome)
        else:
            self._report(done, outcome)

    def _report(self, done, outcome):
        failed = isinstance(outcome, Failure)
        self.auditor.blame.storing(not failed)
        (done.errback if failed else done.callback)(outcome)

    # The end

    def has_sent(self):
        if self.doom is Crash.MID_BROADCAST and self._random.random() < 0.3:
            self.crash(self.doom)

    def crash(self, kind):
        self._exit(kind.value)

    async def stop(self):
        """As on SIGTERM."""
        self.listening = False
        self.auditor.blame.serving(False)
        self.context.node.enter(Phase.STOPPING)
        with suppress(Refusal):
            await self.context.store.flush()
        for wire in list(self.wires):
            wire.close(pb.CLOSE_CODE_RESTARTING, "")
        self._exit("clean stop")

    def _exit(self, how):
        if not self.alive:
            return
        self.alive = self.listening = False
        self._machine.tally[how] += 1
        wires, self.wires = self.wires, {}
        for wire in wires:
            wire.orphan()
        try:
            self.auditor.server_gone(self.unexplained_faults)
        except Complaint as complaint:
            self.timeline.abort(complaint)
        self.timeline.after(self._random.choice(DOWNTIMES_S), self._machine.boot)
