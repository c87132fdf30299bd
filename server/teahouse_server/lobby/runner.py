"""One table's timer, storage and delivery. It holds no rule and no policy."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Protocol, TypeVar

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.counters import Counters
from teahouse_server.lobby.visitor import Outbox, Visitor
from teahouse_server.storage import journal, results, seats
from teahouse_server.storage.batch import Work
from teahouse_server.storage.group_commit import Store
from teahouse_server.table import deadlines, inputs, views
from teahouse_server.table.effects import Step
from teahouse_server.table.inputs import Input
from teahouse_server.table.table import Table
from teahouse_server.table.transitions import apply

log = logging.getLogger(__name__)

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Services:
    clock: IReactorTime
    """Monotonic."""
    epoch: Callable[[], int]
    """The time of day, for records only."""
    store: Store
    counters: Counters


class Host(Protocol):
    """Whoever keeps track of the runners."""

    def changed(self, runner: "Runner", step: Step) -> None:
        """The table has done something other than take a move."""

    def lost(self, runner: "Runner") -> None:
        """The table in memory can no longer be trusted, and has stopped."""


class Runner:
    __slots__ = (
        "_host",
        "_origin",
        "_services",
        "_timer",
        "_wake",
        "expected",
        "outbox",
        "running",
        "table",
        "viewers",
    )

    def __init__(self, table: Table, services: Services, host: Host) -> None:
        self.table = table
        self.outbox = Outbox(table.state.seq)
        self.viewers: dict[Visitor, int] = {}
        """Each with their seat."""
        self.expected = 0
        """Players whose claims to a seat here are still being stored."""
        self.running = True
        self._services = services
        self._host = host
        self._origin = services.clock.seconds() - table.state.now / 1000  # so downtime never happened
        self._timer: IDelayedCall | None = None
        self._wake = 0

    @property
    def id(self) -> int:
        return self.table.state.id

    @property
    def spectators(self) -> list[Visitor]:
        return [viewer for viewer, seat in self.viewers.items() if not seat]

    @property
    def now(self) -> int:
        return round((self._services.clock.seconds() - self._origin) * 1000)

    # Requests

    def submit(self, cause: Input, asker: Visitor | None = None, reply: pb.Reply | None = None) -> None:
        """Apply an input or raise `Refusal`. The asker's reply rides on their copy of the update."""
        step = self._guard(apply, self.table, cause, self.now)
        self._publish(cause, step, asker, reply)

    def tell(self, cause: Input) -> None:
        """Apply an input that nobody awaits a reply to."""
        if self.running:
            try:
                self.submit(cause)
            except Refusal as refusal:
                if refusal.code != pb.ERROR_CODE_INTERNAL:
                    raise

    def attach(self, visitor: Visitor, reply: pb.Reply) -> None:
        """Start sending this table to a visitor, beginning with a snapshot that carries the reply."""
        seat = self.table.seat_of(visitor.account_id)
        if seat and not self.table.seat(seat).online:
            self.tell(inputs.Connect(seat))
        self.viewers[visitor] = seat
        if visitor.outbox not in (None, self.outbox) and visitor.outbox:
            # Their last table has more to tell them, all of which is stored by the next commit.
            self._services.store.run_until_stored(lambda _: None).addBoth(self.outbox.shut())
        visitor.outbox = self.outbox
        self.show(visitor, reply)

    def detach(self, visitor: Visitor, *, replaced: bool = False) -> None:
        seat = self.viewers.pop(visitor, None)
        if seat and not replaced:
            self.tell(inputs.Disconnect(seat))

    def show(self, visitor: Visitor, reply: pb.Reply) -> None:
        snapshot = self.snapshot(self.viewers[visitor])
        visitor.send(pb.ServerMessage(reply=reply, snapshot=snapshot).SerializeToString())

    def snapshot(self, viewer: int) -> pb.TableSnapshot:
        try:
            return self._guard(views.snapshot, self.table, viewer, self.now)
        except Refusal:  # the game failed, and is void by now
            return views.snapshot(self.table, viewer, self.now)

    def broadcast(self, message: pb.ServerMessage) -> None:
        data = message.SerializeToString()
        for viewer in self.viewers:
            self.outbox.post(viewer.link, data)

    def hints(self, seat: int) -> pb.Hints:
        return self._guard(views.hints, self.table, seat)

    def quote(self, seat: int) -> pb.Quote | None:
        return self._guard(self.table.quote, self.table.seat(seat))

    def halt(self) -> None:
        """Stop, changing nothing: the journal lets the table go on later."""
        self.running = False
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    # The store's author

    def stored(self, seq: int) -> None:
        self.outbox.release(seq)

    def rejected(self) -> None:
        for link in self.outbox.discard():
            link.close(pb.CLOSE_CODE_RELOAD, "The table could not be stored.")
        self._give_up()

    # Effects

    def _publish(self, cause: Input, step: Step, asker: Visitor | None, reply: pb.Reply | None) -> None:
        services, state, outbox = self._services, self.table.state, self.outbox
        account_id = decision_id = None
        notable = True
        if type(cause) is inputs.Move:
            services.counters.moves += 1
            services.store.time_move()
            notable = bool(step.settlement or step.vacated)
            if asker is not None:
                account_id, decision_id = asker.account_id, cause.decision
        row = journal.Row(state.id, state.seq, account_id, decision_id, step.entry)
        services.store.record(self, row, self._writes(step) if notable else ())
        outbox.written = state.seq

        # Two serialised messages, joined, parse as one with the fields of both: so the update is made once.
        public = step.message.SerializeToString()
        answer = b"" if reply is None else pb.ServerMessage(reply=reply).SerializeToString()
        for viewer, seat in self.viewers.items():
            message = public if step.views is None else step.message_for(seat).SerializeToString()
            outbox.post(viewer.link, message + answer if viewer is asker else message)
        if asker is not None and asker not in self.viewers:
            outbox.post(asker.link, answer)

        self.arm()
        if notable:
            self._follow_up(step)

    def _follow_up(self, step: Step) -> None:
        for viewer in [viewer for viewer in self.viewers if viewer.account_id in step.vacated]:
            del self.viewers[viewer]
        if step.settlement:
            self._services.counters.games += 1
            self._services.counters.escapes += sum(share.escaped for share in step.settlement.result.shares)
        self._host.changed(self, step)

    def _writes(self, step: Step) -> Iterator[Work]:
        now = self._services.epoch()
        if step.settlement:
            yield partial(results.settle, settlement=step.settlement, now=now)
        for account_id, game_id in step.missed:
            yield partial(results.mark_untold, account_id=account_id, game_id=game_id)
        if step.escaped_unawares:
            account_id, game_id = step.escaped_unawares
            yield partial(results.note_escape, account_id=account_id, game_id=game_id)
        if step.vacated:
            yield partial(seats.release, account_ids=step.vacated, table_id=self.id)
        if step.bound:
            yield partial(seats.bind, account_ids=step.bound, table_id=self.id, game=self.table.rules.name)
        if step.unbinds:
            yield partial(seats.unbind, table_id=self.id)
        if self.table.state.closed:
            yield partial(journal.close_table, table_id=self.id, now=now)
        elif step.header:
            yield partial(
                journal.add_header, table_id=self.id, seq=step.update.seq, header=step.header, now=now
            )

    # Time

    def arm(self) -> None:
        """A timer that is set too early is left alone: most deadlines are met, and the next is later."""
        wake = deadlines.next_wake(self.table)
        if wake is None or not self.running or (self._timer is not None and self._wake <= wake):
            return
        if self._timer is not None:
            self._timer.cancel()
        self._wake = wake
        delay = max(0, self._origin + wake / 1000 - self._services.clock.seconds())
        self._timer = self._services.clock.callLater(delay, self._ring)

    def _ring(self) -> None:
        self._timer = None
        try:
            now = self.now
            cause = deadlines.due_input(self.table, now)
            step = None if cause is None else apply(self.table, cause, now)
        except Exception:  # a refusal too: a bot or trustee that breaks the rules is broken
            self._fail()
            return
        if cause is None or step is None:
            self.arm()
        else:
            self._publish(cause, step, None, None)

    # Faults

    def _guard(self, call: Callable[..., T], *args: object) -> T:
        if self.running:
            try:
                return call(*args)
            except Refusal:
                raise
            except Exception:
                self._fail()
        raise Refusal(
            pb.ERROR_CODE_INTERNAL, "The server failed at this table. Any game in progress is void."
        )

    def _fail(self) -> None:
        log.exception("Table %d failed; its game is void", self.id)
        self._services.counters.faults += 1
        try:
            step = apply(self.table, inputs.Void(), self.now)
        except Exception:  # the error is the table's own
            self._give_up()
        else:
            self._publish(inputs.Void(), step, None, None)

    def _give_up(self) -> None:
        self.halt()
        self._host.lost(self)
        for viewer in list(self.viewers):
            viewer.link.close(pb.CLOSE_CODE_RELOAD, "The table failed and has closed.")
