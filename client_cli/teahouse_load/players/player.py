"""One simulated player. It has one request for its game open at most, and acts after every message."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass
from enum import Enum, auto
from time import perf_counter

from teahouse_client import events
from teahouse_client.errors import LOST_RACE, TEMPORARY
from teahouse_client.games import game_named
from teahouse_client.snapshot import seat_at, share_of
from teahouse_client.strategy import as_move, describe_error
from teahouse_load import limits
from teahouse_load.figures.stalls import PING_EVERY_S
from teahouse_load.figures.stats import ErrorKind, Timing
from teahouse_load.players.checks import PlayerChecks, Position
from teahouse_load.players.side_requests import SideRequests
from teahouse_load.players.table_group import Activity, TableGroup
from teahouse_load.players.visitor import RETRY_S, Visitor
from teahouse_load.strategy import awaited_move, first_hint
from teahouse_protocol import pb
from teahouse_protocol.draw import MAX_ENTROPY_BYTES

_ANY_PRICE = pb.Quote(points=2**32 - 1, coins=2**32 - 1)


class Drop(Enum):
    """When, around a move, the connection is cut."""

    BEFORE = auto()
    IN_FLIGHT = auto()
    AFTER = auto()


@dataclass(slots=True)
class Turn:
    decision_id: int
    position: Position
    due: float
    will_time_out: bool
    drop: Drop | None
    hints: pb.Hints | None = None
    move: pb.GameMove | None = None
    choosing: asyncio.Task[None] | None = None
    strategy_failed: bool = False
    sent: float = 0
    next_ping: float = 0


class Player(Visitor):
    def __init__(self, group: TableGroup, place: int = 0) -> None:
        super().__init__(group, place)
        self.cut = False
        """The connection is down on purpose."""
        self._game = game_named(group.kind.game)
        self._checks = PlayerChecks(self._game, self._stats)
        self._side_requests = SideRequests(group, self._send)
        self._turn: Turn | None = None
        self._escaping = ""  # from this game
        self._grace_ends_at = 0.0  # when the grace period ends, during an absence

    @property
    def gone(self) -> bool:
        """It has no seat, and no request that might get it one."""
        return self.session.error is not None or (self.session.table is None and self.asked_at is None)

    def time_unanswered_move(self, now: float) -> None:
        """A move that the server has not answered has taken at least this long."""
        turn = self._turn
        if turn and self._is_measured(turn) and not (turn.will_time_out or turn.choosing or self.cut):
            self._run.recorder.move_took(turn.due, turn.sent, now)

    # Acting

    def act(self) -> None:
        if not self._free:
            return
        table, winding_down = self.session.table, self._group.activity is not Activity.PLAYING
        if table is None:
            self._turn = None
            if not winding_down:
                self._find_seat()
        elif table.HasField("game"):
            self._play(table)
        elif winding_down:
            self._turn = None
            self._request(pb.ClientMessage(leave=pb.Leave()))
        else:
            self._turn = None
            self._get_ready(table)

    def _find_seat(self) -> None:
        group = self._group
        if not group.table_id:
            if group.opener in (None, self):
                group.opener = self
                self._request(pb.ClientMessage(sit=pb.Sit(room_id=group.room_id, alone=True)))
        elif any(table.HasField("game") for table in group.tables):
            self._wait(RETRY_S)
        else:
            group.schedule.start_afresh()
            self._request(pb.ClientMessage(sit=pb.Sit(table_id=group.table_id)))

    def _get_ready(self, table: pb.TableSnapshot) -> None:
        own, seed_hash = seat_at(table, table.your_seat), table.status.seed_hash
        if own and not own.ready:
            ready = pb.Ready(entropy=self._group.rng.randbytes(MAX_ENTROPY_BYTES), seed_hash=seed_hash)
            self._request(pb.ClientMessage(ready=ready))
        elif (
            not (table.room.starts_when_ready or table.status.pause)
            and own == table.seats[0]
            and sum(seat.ready for seat in table.seats) >= self._group.kind.seats
        ):
            self._request(pb.ClientMessage(begin=pb.Begin(seed_hash=seed_hash)))

    def _play(self, table: pb.TableSnapshot) -> None:
        if self._escaping and self._escaping == table.game.id and not table.status.pause:
            self._request(pb.ClientMessage(leave=pb.Leave(accept=_ANY_PRICE)))
        elif table.your_seat not in table.decision.seats:
            self._turn = None
        elif not table.status.pause:
            if self._turn is None or self._turn.decision_id != table.decision.id:
                self._turn = self._new_turn(table)
            self._take_turn(table, self._turn)

    def _new_turn(self, table: pb.TableSnapshot) -> Turn:
        group, plan = self._group, self._run.plan
        group.game_seen()
        due = group.schedule.next_due(perf_counter())
        will_time_out = self._group.happens(plan.timeout_rate) and len(table.decision.seats) == 1
        if will_time_out:
            self._checks.expect_escape(table.game.id)
            group.schedule.start_afresh()
        drop = group.rng.choice(list(Drop)) if self._group.happens(plan.drop_rate) else None
        return Turn(table.decision.id, Position.of(self._game, table), due, will_time_out, drop)

    def _take_turn(self, table: pb.TableSnapshot, turn: Turn) -> None:
        activity, now = self._group.activity, perf_counter()
        if activity >= Activity.LEAVING and self._game.free_to_leave_on_turn:
            self._checks.expect_escape(table.game.id)
            self._request(pb.ClientMessage(leave=pb.Leave()))
        elif turn.choosing:
            return
        elif activity is Activity.PLAYING and turn.will_time_out:
            self._keep_pinging(turn, now)
        elif self._run.plan.hints and turn.hints is None:
            self._request(pb.ClientMessage(get_hints=pb.GetHints()))
        elif turn.hints is not None and turn.move is None:
            self._ask_strategy(table, turn, turn.hints)
            self._take_turn(table, turn)
        elif activity is Activity.PLAYING and now < turn.due:
            self._wait(turn.due - now)
        else:
            make = pb.MakeMove(table_id=table.table_id, decision_id=turn.decision_id)
            make.move.CopyFrom(turn.move or self._game.simple_move(table, self._group.rng))
            turn.sent = now
            self._drop_if(turn, Drop.BEFORE)
            self._request(pb.ClientMessage(make_move=make))
            self._drop_if(turn, Drop.IN_FLIGHT)

    def _keep_pinging(self, turn: Turn, now: float) -> None:
        """Nobody at the table asks for anything else, so a stall would go unseen."""
        if now < turn.next_ping:
            self._wait(turn.next_ping - now)
        else:
            turn.next_ping = now + PING_EVERY_S
            self._request(pb.ClientMessage(ping=pb.Ping()))

    def _ask_strategy(self, table: pb.TableSnapshot, turn: Turn, hints: pb.Hints) -> None:
        try:
            answer: object = self._run.strategy(table, hints)
            if isinstance(answer, Awaitable):
                turn_s = table.room.durations.turn_ms / 1000
                turn.choosing = asyncio.create_task(self._await_strategy(turn, answer, turn_s))
            else:
                turn.move = as_move(answer)
        except Exception as error:
            self._strategy_failed(turn, describe_error(error, self._run.plan.strategy_file))

    async def _await_strategy(self, turn: Turn, answer: Awaitable[object], limit_s: float) -> None:
        """The time that it takes beyond the think time is the players' own delay."""
        excused_from = max(turn.due, perf_counter())
        try:
            turn.move = await awaited_move(answer, limit_s)
        except Exception as error:
            self._strategy_failed(turn, describe_error(error, self._run.plan.strategy_file))
        delay_s = max(0, perf_counter() - excused_from)
        turn.due, turn.choosing = turn.due + delay_s, None
        self._group.schedule.postpone(delay_s)
        self.act()

    def _strategy_failed(self, turn: Turn, cause: str) -> None:
        assert turn.hints is not None
        turn.move, turn.strategy_failed = turn.hints.moves[0], True
        self._run.strategy = first_hint  # the run ends, and its games are played out without the script
        self._stats.add_error(ErrorKind.SCRIPT, cause)

    def _is_measured(self, turn: Turn) -> bool:
        return self._run.recorder.is_measured(turn.due, turn.sent)

    def _drop_if(self, turn: Turn, moment: Drop) -> None:
        if turn.drop is moment and self._socket and not self.cut:
            turn.drop, self.cut = None, True
            self._stats.drops += 1
            self._group.schedule.connection_cut(perf_counter())
            self._socket.drop()

    def _send(self, message: pb.ClientMessage) -> None:
        if self.cut:
            self.session.request(message)  # the session sends it on the next connection
        else:
            super()._send(message)

    # Listening

    def _on_event(self, event: events.Event, now: float) -> None:
        if isinstance(event, events.Updated):
            if len(event.update.events) > 1:  # a plain move has just one
                seat = event.table.your_seat
                self._stats.timeouts += any(e.timed_out.seat == seat > 0 for e in event.update.events)
        elif isinstance(event, events.Answered | events.Abandoned):
            if not self._side_requests.take(event, now):
                self._on_reply(event, now)
        else:
            self._on_table_event(event, now)
            self._on_connection_event(event, now)

    def _after_events(self, now: float) -> None:
        self._group.on_message(now)
        turn, table = self._turn, self.session.table
        if turn and turn.next_ping and table and table.decision.id != turn.decision_id:
            self._stop_waiting()  # the turn has run out

    def _on_reply(self, event: events.Answered | events.Abandoned, now: float) -> None:
        waited_s, turn = self._request_ended(now), self._turn
        if isinstance(event, events.Abandoned):
            return
        request, reply = event.request, event.reply
        if reply.HasField("error"):
            self._on_refusal(request, reply.error)
        elif turn and reply.HasField("move_accepted"):
            self._on_accepted(turn, request.make_move.move, reply.move_accepted.seq)
        elif request.HasField("sit"):
            self._stats.timings[Timing.SIT].add_sample(waited_s)
        elif turn and reply.hints.decision_id == turn.decision_id:
            turn.hints = reply.hints

    def _on_accepted(self, turn: Turn, move: pb.GameMove, seq: int) -> None:
        self._turn = None
        self._run.recorder.move_accepted()
        self._checks.accepted(turn.position, move, seq, self.session.table)
        if not turn.will_time_out and (self._group.activity is Activity.PLAYING or self._is_measured(turn)):
            self._group.schedule.accepted(seq, turn.due, turn.sent)
        self._drop_if(turn, Drop.AFTER)
        if not self.cut:
            self._side_requests.after_move()
        if self._group.happens(self._run.plan.escape_rate):
            self._escaping = turn.position.game_id
            self._checks.expect_escape(self._escaping)

    def _on_refusal(self, request: pb.ClientMessage, error: pb.Error) -> None:
        group, table = self._group, self.session.table
        if error.code == pb.ERROR_CODE_NO_SUCH_TABLE and request.sit.table_id == group.table_id:
            group.table_id = 0
        elif error.code in LOST_RACE:
            if table and table.decision.id != request.make_move.decision_id > 0:
                return  # the next decision may be ours already
        elif advice := limits.advice_on_refusal(error.code, error.message):
            self._stats.add_error(ErrorKind.LIMIT, advice)
        elif self._turn and request.HasField("make_move") and self._is_strategy_error(error):
            cause = f"{self._run.plan.strategy_file}: its move was refused: {error.message}"
            self._strategy_failed(self._turn, cause)
            return
        elif error.code not in {*TEMPORARY, pb.ERROR_CODE_DRAINING}:
            self._stats.add_error(ErrorKind.REFUSED, f"{request.WhichOneof('request')}: {error.message}")
        self._wait(RETRY_S)

    def _is_strategy_error(self, error: pb.Error) -> bool:
        turn = self._turn
        scripted = self._run.plan.strategy_file and turn and turn.hints and not turn.strategy_failed
        return bool(scripted) and error.code not in {*TEMPORARY, pb.ERROR_CODE_INTERNAL}

    def _on_table_event(self, event: events.Event, now: float) -> None:
        group = self._group
        match event:
            case events.Synced(table):
                self._checks.synced(table)
                if group.opener is self:
                    group.table_id, group.opener = table.table_id, None
                    asyncio.get_running_loop().call_soon(group.wake)
            case events.UpdateMissed(update):
                self._checks.gap(update)
            case events.GameEnded(result):
                if own := share_of(result, self.session.account.id):
                    self._checks.game_ended(result, own)
                group.game_ended(result)
            case events.Unseated(reason):
                if not reason and now < self._grace_ends_at:
                    self._checks.seat_vanished()

    def _on_connection_event(self, event: events.Event, now: float) -> None:
        super()._on_connection_event(event, now)
        match event:
            case events.LoggedIn() if self.cut:
                self.cut = False
                self._group.schedule.connection_restored(now)
            case events.Redirected() | events.Disconnected():
                self._note_absence(now)
            case events.LoginRefused(refusal, temporary=False):
                if not limits.advice_on_refusal(refusal.code, refusal.message):
                    self._checks.seat_vanished()

    def _note_absence(self, now: float) -> None:
        self._checks.connection_lost(table := self.session.table)
        self._grace_ends_at = now + (table.room.durations.grace_ms / 1000 if table else 0)
