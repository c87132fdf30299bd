"""One table's timer, storage and delivery. It holds no rule and no policy."""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Protocol, TypeVar

from twisted.internet.interfaces import IDelayedCall

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby import encoding, views
from teahouse_server.lobby.close_reasons import with_reason
from teahouse_server.lobby.outbox import Outbox
from teahouse_server.lobby.presence import OnlineUser, Presence
from teahouse_server.lobby.services import Services
from teahouse_server.storage.engine.batch import Row, Work
from teahouse_server.table import deadlines, inputs
from teahouse_server.table.deadlines import PendingMove
from teahouse_server.table.effects import Change, Effects
from teahouse_server.table.inputs import Input
from teahouse_server.table.state import Hold
from teahouse_server.table.table import Table
from teahouse_server.table.transitions import apply

log = logging.getLogger(__name__)

T = TypeVar("T")

THINKING_S = 2
"""After this, a bot's move is the easy bot's."""
_TABLE_FAILED = with_reason(pb.CLOSE_CODE_RELOAD)


def _may_be_last(update: pb.TableUpdate) -> bool:
    """For some viewer, who could then never find out that they had missed it."""
    return any(event.closed or event.HasField("vacated") for event in update.events)


class RunnerOwner(Protocol):
    """Whoever keeps track of the runners."""

    def work_for(self, runner: "Runner", changes: Sequence[Change]) -> Work:
        """What must commit with the journal entry that has these changes."""

    def table_changed(self, runner: "Runner", changes: Sequence[Change]) -> None:
        """The table has done something other than take an ordinary move."""

    def table_failed(self, runner: "Runner") -> None:
        """The table in memory can no longer be trusted, and has stopped."""


class Runner:
    __slots__ = (
        "_hints",
        "_moving",
        "_origin",
        "_owner",
        "_presence",
        "_services",
        "_timer",
        "_to_miss",
        "_wake",
        "id",
        "outbox",
        "running",
        "table",
    )

    def __init__(self, table: Table, services: Services, presence: Presence, owner: RunnerOwner) -> None:
        self.id = table.state.id
        self.table = table
        self.outbox = Outbox(table.state.seq)
        self.running = True
        self._services = services
        self._presence = presence
        self._owner = owner
        self._origin = services.clock.seconds() - table.state.now / 1000  # so downtime never counts
        self._timer: IDelayedCall | None = None
        self._wake = 0
        self._moving = False
        """A move of the server's own is waiting for spare time, or for a worker."""
        self._hints: tuple[int, dict[int, bytes]] | None = None
        """A decision, and the hints given for it, by seat."""
        self._to_miss: tuple[OnlineUser, ...] = ()
        """Viewers who have asked a development server to withhold the next update."""

    @property
    def viewers(self) -> Mapping[OnlineUser, int]:
        return self._presence.viewers(self.id)

    @property
    def spectators(self) -> int:
        return self._presence.spectators(self.id)

    @property
    def occupancy(self) -> int:
        """Seats that are taken or being claimed."""
        return len(self.table.state.seats) + self._presence.claims_at(self.id)

    @property
    def now(self) -> int:
        return round((self._services.clock.seconds() - self._origin) * 1000)

    # Requests

    def submit(self, cause: Input, asker: OnlineUser | None = None, reply: pb.Reply | None = None) -> None:
        """Apply an input or raise `Refusal`. The asker's reply goes with their copy of the update."""
        if type(cause) is inputs.Begin:  # an admin's may come from any node, and is not sent again
            self.follow_storage_health()
        effects = self._guard(apply, self.table, cause, self.now)
        self._carry_out(cause, effects, asker, reply)

    def tell(self, cause: Input) -> None:
        """Apply an input that nobody awaits a reply to."""
        if self.running:
            try:
                self.submit(cause)
            except Refusal as refusal:
                if refusal.code != pb.ERROR_CODE_INTERNAL:
                    raise

    def follow_storage_health(self) -> None:
        """Pause or resume, if need be. Tables are told in slices, so a timer or a request may come first."""
        failing = self._services.node.storage_failing
        if failing != (Hold.STORAGE in self.table.state.holds):
            self.tell(inputs.Pause(Hold.STORAGE) if failing else inputs.Resume(Hold.STORAGE))

    def add_viewer(self, user: OnlineUser, reply: pb.Reply | None) -> None:
        """Start sending this table to a user, beginning with a snapshot that carries any reply."""
        seat = self.table.seat_of(user.account_id)
        if seat and self.running and not self.table.seat(seat).online:
            self.tell(inputs.Connect(seat))
            if not self.running:  # it has just failed, and they will be told how its game ended
                user.socket.close(*_TABLE_FAILED)
                return
        if user.outbox is not self.outbox and user.awaits_a_commit:
            # Their last table has more to tell them, all of which is stored by the next commit.
            self._services.store.run_until_stored(lambda _: None).addBoth(self.outbox.hold())
        self._presence.start_viewing(user, self.id, seat, self.outbox)
        self.send_snapshot(user, seat, reply)

    def send_snapshot(self, user: OnlineUser, seat: int, reply: pb.Reply | None) -> None:
        message = pb.ServerMessage(reply=reply, snapshot=self.snapshot(seat))
        self.table.add_countdowns(message, self.now)
        user.send(message.SerializeToString() + self._hints_due(user, seat, again=True))

    def snapshot(self, viewer: int) -> pb.TableSnapshot:
        try:
            return self._guard(views.snapshot, self.table, viewer, self.now)
        except Refusal:  # the game failed, and is void by now
            return views.snapshot(self.table, viewer, self.now)

    def withhold_next_update(self, user: OnlineUser) -> None:
        self._to_miss = tuple(each for each in self.viewers if each is user or each in self._to_miss)

    def broadcast(self, message: pb.ServerMessage) -> None:
        data = message.SerializeToString()
        for viewer in self.viewers:
            self.outbox.post(viewer.socket, data)

    def hints(self, seat: int) -> bytes:
        """Serialised, and worked out once for each decision, however often they are asked for."""
        given = self._hints_given(self._guard(views.decision_of, self.table, seat).id)
        if seat not in given:
            given[seat] = self._guard(views.hints, self.table, seat).SerializeToString()
        return given[seat]

    def _hints_given(self, decision_id: int) -> dict[int, bytes]:
        if self._hints is None or self._hints[0] != decision_id:
            self._hints = decision_id, {}
        return self._hints[1]

    def _hints_due(self, viewer: OnlineUser, seat: int, *, again: bool = False) -> bytes:
        """What to append to a message for this viewer, which is usually nothing."""
        match = self.table.match
        if not (viewer.wants_hints and match and seat in match.decision.question.seats):
            return b""
        given = self._hints_given(match.decision.id)
        if seat in given and not again:
            return b""
        try:
            given[seat] = given.get(seat) or views.hints(self.table, seat).SerializeToString()
        except Exception:  # the game cannot be voided in the middle of an update; asking for them will
            log.exception("Table %d has no hints to give", self.id)
            return b""
        return encoding.hints_beside(given[seat])

    def quote(self, seat: int) -> pb.Quote | None:
        return self._guard(self.table.quote, self.table.seat(seat))

    def halt(self) -> None:
        """Stop, changing nothing: the journal lets the table go on later."""
        self.running = False
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    # Called by the store

    def stored(self, seq: int) -> None:
        self.outbox.release(seq)

    def rejected(self) -> None:
        for socket in self.outbox.discard():
            socket.close(pb.CLOSE_CODE_RELOAD, "The table could not be stored.")
        self._give_up()

    # Effects

    def _carry_out(
        self, cause: Input, effects: Effects, asker: OnlineUser | None, reply: pb.Reply | None
    ) -> None:
        self._store(cause, effects, asker)
        missing: tuple[OnlineUser, ...] = ()
        if self._to_miss and not _may_be_last(effects.update):
            missing, self._to_miss = self._to_miss, ()
        self._deliver(effects, asker, reply, missing)
        self.schedule_timer()
        if effects.changes or type(cause) is not inputs.Move:
            self._owner.table_changed(self, effects.changes)
        if missing:  # or the gap would not show until the table's next change, which may wait for them
            self.tell(inputs.EmptyUpdate())

    def _store(self, cause: Input, effects: Effects, asker: OnlineUser | None) -> None:
        services, seq = self._services, self.table.state.seq
        account_id = decision_id = work = None
        if type(cause) is inputs.Move:
            services.counters.moves += 1
            services.store.time_move()
            if asker is not None:
                account_id, decision_id = asker.account_id, cause.decision
        if effects.changes:
            work = self._owner.work_for(self, effects.changes)
        services.store.append(self, Row(self.id, seq, account_id, decision_id, effects.entry), work)
        self.outbox.wait_for(seq)

    def _deliver(
        self,
        effects: Effects,
        asker: OnlineUser | None,
        reply: pb.Reply | None,
        missing: Sequence[OnlineUser],
    ) -> None:
        # Two serialised messages, joined, parse as one with the fields of both: so the update is made once.
        public = effects.message.SerializeToString()
        answer = b"" if reply is None else pb.ServerMessage(reply=reply).SerializeToString()
        outbox, viewers = self.outbox, self._presence.viewers(self.id)
        if missing:
            viewers = {viewer: seat for viewer, seat in viewers.items() if viewer not in missing}
        for viewer, seat in viewers.items():
            message = public if effects.views is None else effects.message_for(seat).SerializeToString()
            if viewer.wants_hints:
                message += self._hints_due(viewer, seat)
            outbox.post(viewer.socket, message + answer if viewer is asker else message)
        if asker is not None and asker not in viewers:
            outbox.post(asker.socket, answer)

    # Time

    def schedule_timer(self) -> None:
        """A timer that is set too early is left alone: most deadlines are met, and the next is later."""
        wake = deadlines.next_wake(self.table)
        if wake is None or not self.running or (self._timer is not None and self._wake <= wake):
            return
        if self._timer is not None:
            self._timer.cancel()
        self._wake = wake
        delay = max(0, self._origin + wake / 1000 - self._services.clock.seconds())
        self._timer = self._services.clock.callLater(delay, self._on_timer)

    def _on_timer(self) -> None:
        self._timer = None
        if not self._moving:
            self._do_what_is_due(self._wait_for_spare_time)

    def _do_what_is_due(self, move_for: Callable[[PendingMove], Input | None]) -> None:
        """`move_for` chooses a move that the server makes for a seat, or arranges for that and gives None."""
        self._moving = False
        if not self.running:
            return
        if self._services.node.storage_failing:
            self.follow_storage_health()
            return
        try:
            now = self.now
            cause = deadlines.due(self.table, now)
            if isinstance(cause, PendingMove) and (cause := move_for(cause)) is None:
                return
            if cause and self._presence.dismiss_sleepers(self.id, deadlines.must_be_awake(self.table, cause)):
                cause = None  # they are offline now, and something else may be due
            effects = None if cause is None else apply(self.table, cause, now)
        except Exception:  # a refusal too: a bot or trustee that breaks the rules is broken
            self._void_game()
            return
        if cause is None or effects is None:
            self.schedule_timer()
        else:
            self._carry_out(cause, effects, None, None)

    def _wait_for_spare_time(self, pending: PendingMove) -> Input | None:
        if pending.by is inputs.Mover.TIMEOUT:
            return deadlines.choose(self.table, pending)
        self._moving = True
        addresses = (viewer.address for viewer, seat in self.viewers.items() if seat)
        self._services.spare_time.run(addresses, partial(self._do_what_is_due, self._choose))
        return None

    def _choose(self, pending: PendingMove) -> Input | None:
        if (thinking := deadlines.thinking(self.table, pending)) is None:
            return deadlines.choose(self.table, pending)
        decision_id = self.table.in_game().decision.id

        def thought_of(move: pb.GameMove | None, due: PendingMove) -> Input | None:
            if due.seat is not pending.seat or self.table.in_game().decision.id != decision_id:
                return self._wait_for_spare_time(due)  # the table has moved on meanwhile
            if move is None:
                return deadlines.choose(self.table, due)
            return inputs.Move(due.seat.number, decision_id, move, due.by)

        self._moving = True
        spare_time = self._services.spare_time
        spare_time.think(thinking, THINKING_S, lambda move: self._do_what_is_due(partial(thought_of, move)))
        return None

    # Exceptions in the game or the table

    def _guard(self, call: Callable[..., T], *args: object) -> T:
        if self.running:
            try:
                return call(*args)
            except Refusal:
                raise
            except Exception:
                self._void_game()
        raise Refusal(
            pb.ERROR_CODE_INTERNAL, "The server failed at this table. Any game in progress is void."
        )

    def _void_game(self) -> None:
        log.exception("Table %d failed; its game is void", self.id)
        self._services.counters.faults += 1
        try:
            effects = apply(self.table, inputs.Void(), self.now)
        except Exception:  # it is the table that is broken, not its game
            self._give_up()
        else:
            self._carry_out(inputs.Void(), effects, None, None)

    def _give_up(self) -> None:
        self.halt()
        viewers = list(self.viewers)
        self._owner.table_failed(self)
        for viewer in viewers:
            viewer.socket.close(*_TABLE_FAILED)
