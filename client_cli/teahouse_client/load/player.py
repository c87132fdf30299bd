"""One simulated player. It has one request open at most, and decides what to do after every message."""

import asyncio
import secrets
from dataclasses import dataclass
from enum import Enum, auto
from time import perf_counter

from teahouse_client import events
from teahouse_client.errors import Closed
from teahouse_client.games import game_named
from teahouse_client.load import limits
from teahouse_client.load.checks import PlayerChecks, Position
from teahouse_client.load.dialler import BACKOFF, Dialler
from teahouse_client.load.plan import Stage
from teahouse_client.load.stats import ErrorKind
from teahouse_client.load.strategy import describe_error
from teahouse_client.load.table_group import TableGroup
from teahouse_client.reconnect import ReconnectingSocket
from teahouse_client.session import TEMPORARY, Session
from teahouse_client.snapshot import seat_at, share_of
from teahouse_protocol import pb
from teahouse_protocol.draw import MAX_ENTROPY_BYTES

RETRY_S = 0.25

_ANY_PRICE = pb.Quote(points=2**32 - 1, coins=2**32 - 1)
# The table moved on while a request was on its way. That is nobody's mistake.
_LOST_RACE = {
    pb.ERROR_CODE_STALE_DECISION,
    pb.ERROR_CODE_STALE_SEED,
    pb.ERROR_CODE_NOT_YOUR_TURN,
    pb.ERROR_CODE_NO_GAME,
    pb.ERROR_CODE_GAME_IN_PROGRESS,
    pb.ERROR_CODE_OUT_OF_GAME,
    pb.ERROR_CODE_TOO_FEW_PLAYERS,
    pb.ERROR_CODE_NO_SUCH_TABLE,
    pb.ERROR_CODE_NOT_SEATED,
    pb.ERROR_CODE_PAUSED,
}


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
    strategy_failed: bool = False
    sent: float = 0


class Player:
    def __init__(self, group: TableGroup, place: int = 0) -> None:
        self.session = Session()
        self.dialler = Dialler(group.run, group.number + place)
        self.asked_at: float | None = None
        """When the open request was made."""
        self.cut = False
        """The connection is down on purpose."""
        self._group = group
        self._run = group.run
        self._stats = group.run.stats
        self._game = game_named(group.run.plan.game)
        self._checks = PlayerChecks(self._game, self._stats)
        self._socket: ReconnectingSocket | None = None
        self._turn: Turn | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._escaping = ""  # from this game
        self._grace_ends_at = 0.0  # when the grace period ends, during an absence

    @property
    def gone(self) -> bool:
        """It has no seat, and no request that might get it one."""
        return self.session.error is not None or (self.session.table is None and self.asked_at is None)

    async def connect(self) -> None:
        self.session.log_in(pb.Login(guest=pb.Login.Guest(key=secrets.token_urlsafe(24), test=True)))
        socket = await self.dialler.first_socket()
        self._socket = ReconnectingSocket(self.session, socket, self.dialler.dial, BACKOFF, self._on_events)

    async def disconnect(self) -> None:
        self._stop_waiting()
        if self._socket:
            await self._socket.close()

    def act_now(self) -> None:
        self._stop_waiting()
        self.act()

    def time_unanswered_move(self, now: float) -> None:
        """A move that the server never answered has taken at least this long."""
        if (turn := self._turn) and self._is_measured(turn) and not (turn.will_time_out or self.cut):
            self._stats.latency.add_sample(now - turn.due)

    # Acting

    def act(self) -> None:
        if self.asked_at is not None or self._timer or not self.session.current:
            return
        table, winding_down = self.session.table, self._run.stage > Stage.MEASURING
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
            and sum(seat.ready for seat in table.seats) >= self._run.plan.seats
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
        will_time_out = self._happens(plan.timeout_rate) and len(table.decision.seats) == 1
        if will_time_out:
            self._checks.expect_escape(table.game.id)
            group.schedule.start_afresh()
        drop = group.rng.choice(list(Drop)) if self._happens(plan.drop_rate) else None
        return Turn(table.decision.id, Position.of(self._game, table), due, will_time_out, drop)

    def _take_turn(self, table: pb.TableSnapshot, turn: Turn) -> None:
        stage, now = self._run.stage, perf_counter()
        if stage >= Stage.LEAVING and self._game.free_to_leave_on_turn:
            self._checks.expect_escape(table.game.id)
            self._request(pb.ClientMessage(leave=pb.Leave()))
        elif stage <= Stage.MEASURING and turn.will_time_out:
            return
        elif self._run.plan.hints and turn.hints is None:
            self._request(pb.ClientMessage(get_hints=pb.GetHints()))
        elif stage <= Stage.MEASURING and now < turn.due:
            self._wait(turn.due - now)
        else:
            make = pb.MakeMove(table_id=table.table_id, decision_id=turn.decision_id)
            make.move.CopyFrom(self._choose(table, turn))
            turn.sent = now
            self._drop_if(turn, Drop.BEFORE)
            self._request(pb.ClientMessage(make_move=make))
            self._drop_if(turn, Drop.IN_FLIGHT)

    def _choose(self, table: pb.TableSnapshot, turn: Turn) -> pb.GameMove:
        if turn.hints is None:
            return self._game.simple_move(table, self._group.rng)
        if not turn.strategy_failed:
            try:
                move = self._run.strategy(table, turn.hints)
                if not isinstance(move, pb.GameMove):
                    raise TypeError(f"choose returned {type(move).__name__}, not a GameMove")
                return move
            except Exception as error:
                self._stats.add_error(ErrorKind.SCRIPT, describe_error(error, self._run.plan.strategy_file))
        return turn.hints.moves[0]

    def _happens(self, rate: float) -> bool:
        return bool(rate) and self._run.stage <= Stage.MEASURING and self._group.rng.random() < rate

    def _is_measured(self, turn: Turn) -> bool:
        """Moves that are behind their time count even if they are made in the wind-down."""
        run = self._run
        return turn.due < run.measuring_until and max(turn.due, turn.sent) >= run.measuring_since

    def _drop_if(self, turn: Turn, moment: Drop) -> None:
        if turn.drop is moment and self._socket and not self.cut:
            turn.drop, self.cut = None, True
            self._stats.drops += 1
            self._group.schedule.connection_cut(perf_counter())
            self._socket.drop()

    def _request(self, message: pb.ClientMessage) -> None:
        assert self._socket is not None
        self.asked_at = perf_counter()
        self.session.request(message)
        if not self.cut:  # or else the session sends it on the next connection
            self._socket.flush()

    def _wait(self, seconds: float) -> None:
        self._stop_waiting()
        self._timer = asyncio.get_running_loop().call_later(seconds, self.act_now)

    def _stop_waiting(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    # Listening

    def _on_events(self, happened: list[events.Event]) -> None:
        if self._run.stage is Stage.OVER:
            return
        now = perf_counter()
        for event in happened:
            if isinstance(event, events.Updated):
                if len(event.update.events) > 1:  # a plain move has just one
                    seat = event.table.your_seat
                    self._stats.timeouts += any(e.timed_out.seat == seat > 0 for e in event.update.events)
            elif isinstance(event, events.Answered):
                self._on_reply(event.request, event.reply)
            else:
                self._on_table_event(event, now)
                self._on_connection_event(event, now)
        self._group.on_message(now)
        self.act()

    def _on_reply(self, request: pb.ClientMessage, reply: pb.Reply) -> None:
        self.asked_at, turn = None, self._turn
        if reply.HasField("error"):
            self._on_refusal(request, reply.error)
        elif turn and reply.HasField("move_accepted"):
            self._on_accepted(turn, request.make_move.move, reply.move_accepted.seq)
        elif turn and reply.hints.decision_id == turn.decision_id:
            turn.hints = reply.hints

    def _on_accepted(self, turn: Turn, move: pb.GameMove, seq: int) -> None:
        self._turn = None
        self._stats.all_moves += 1
        self._stats.moves += self._run.stage is Stage.MEASURING
        self._checks.accepted(turn.position, move, seq, self.session.table)
        if self._is_measured(turn) and not turn.will_time_out:
            self._group.schedule.accepted(seq, turn.due, turn.sent)
        self._drop_if(turn, Drop.AFTER)
        if self._happens(self._run.plan.escape_rate):
            self._escaping = turn.position.game_id
            self._checks.expect_escape(self._escaping)

    def _on_refusal(self, request: pb.ClientMessage, error: pb.Error) -> None:
        group, table = self._group, self.session.table
        if error.code == pb.ERROR_CODE_NO_SUCH_TABLE and request.sit.table_id == group.table_id:
            group.table_id = 0
        elif error.code in _LOST_RACE:
            if table and table.decision.id != request.make_move.decision_id > 0:
                return  # the next decision may be ours already
        elif advice := limits.advice_on_refusal(error.code, error.message):
            self._stats.add_error(ErrorKind.LIMIT, advice)
        elif self._turn and request.HasField("make_move") and self._is_strategy_error(error):
            self._turn.strategy_failed = True
            self._stats.add_error(
                ErrorKind.SCRIPT, f"{self._run.plan.strategy_file}: its move was refused: {error.message}"
            )
            return
        elif error.code not in {*TEMPORARY, pb.ERROR_CODE_DRAINING}:
            self._stats.add_error(ErrorKind.REFUSED, f"{request.WhichOneof('request')}: {error.message}")
        self._wait(RETRY_S)

    def _is_strategy_error(self, error: pb.Error) -> bool:
        scripted = self._run.plan.strategy_file and self._turn and not self._turn.strategy_failed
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
            case events.Abandoned():
                self.asked_at = None

    def _on_connection_event(self, event: events.Event, now: float) -> None:
        match event:
            case events.LoggedIn(resumed=resumed):
                self._stats.resumes += resumed
                if self.cut:
                    self.cut = False
                    self._group.schedule.connection_restored(now)
            case events.Redirected():
                self._note_absence(now)
            case events.Disconnected(code):
                self._note_absence(now)
                if advice := limits.advice_on_close(code):
                    self._stats.add_error(ErrorKind.LIMIT, advice)
            case events.LoginRefused(refusal, temporary):
                if advice := limits.advice_on_refusal(refusal.code, refusal.message):
                    self._stats.add_error(ErrorKind.LIMIT, advice)
                elif not temporary:
                    self._stats.add_error(ErrorKind.REFUSED, f"login: {refusal.message}")
                    self._checks.seat_vanished()
            case events.Ended(error):
                advice = limits.advice_on_close(error.code) if isinstance(error, Closed) else None
                self._stats.add_error(ErrorKind.LIMIT if advice else ErrorKind.CLOSED, advice or str(error))

    def _note_absence(self, now: float) -> None:
        self._checks.connection_lost(table := self.session.table)
        self._grace_ends_at = now + (table.room.durations.grace_ms / 1000 if table else 0)
