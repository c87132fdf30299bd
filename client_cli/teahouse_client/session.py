"""One account's conversation with a server, over any number of connections. No I/O, clock or chance.

The driver reports `connected`, `receive` and `closed`, acts on the events that they return, and after
every call writes out what `outgoing` holds. These always hold:

- Each request ends in exactly one Answered or Abandoned.
- Requests go out in the order they were made, and none overtakes a login.
- A request is sent a second time only if that is safe, as it is after a redirect, and then unchanged.
- Each game of the account's is reported in at most one GameEnded.
"""

from collections import deque
from enum import Enum, auto

from google.protobuf.message import DecodeError

from teahouse_client import events
from teahouse_client.errors import TEMPORARY, ClientError, Closed, Fault, Interrupted
from teahouse_client.events import Event
from teahouse_client.following import Following
from teahouse_client.net.close_codes import close_cause, should_reconnect
from teahouse_client.snapshot import Gap, apply_update, share_of
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_protocol.repeats import is_safe_to_repeat

PROTOCOL_VERSION = 1

_LONG_REPLIES = ("list_", "read_", "find_", "inspect_", "look", "get_")  # how those requests' names begin
_MAX_REQUEST_ID = 2**32 - 1
_RESULTS_REMEMBERED = 16  # more than a Welcome can repeat


class Phase(Enum):
    OFFLINE = auto()
    AWAITING_GREETING = auto()
    ANONYMOUS = auto()
    LOGGING_IN = auto()
    ONLINE = auto()
    ENDED = auto()


class Session:
    def __init__(self) -> None:
        self.phase = Phase.OFFLINE
        self.greeting = pb.Greeting()
        self.status = pb.ServerStatus()
        self.account = pb.Account()
        self.token = ""
        self.table: pb.TableSnapshot | None = None
        self.following = Following()
        self._hints = pb.Hints()  # the last that came unasked
        self.error: ClientError | None = None  # why the session ended
        self._login: pb.Login | None = None
        self._behind = False  # the table has missed an update
        self._connection_lost = False  # since the last login; a redirect does not count
        self._last_chat_id: int | None = None  # None until the first login
        self._last_id = 0
        self._login_id = 0  # the session's own requests, while they are unanswered
        self._snapshot_id = 0
        self._unsent: deque[pb.ClientMessage] = deque()
        self._unanswered: dict[int, pb.ClientMessage] = {}
        self._outgoing: list[bytes] = []
        self._reported: deque[str] = deque(maxlen=_RESULTS_REMEMBERED)

    @property
    def current(self) -> bool:
        """Logged in, with `table` as the server last told it."""
        return self.phase is Phase.ONLINE and not self._behind

    @property
    def watching(self) -> bool:
        """`table` is followed from no seat."""
        return self.table is not None and not self.table.your_seat

    @property
    def hints(self) -> pb.Hints | None:
        """For the open decision, if it is this seat's and they have come with it."""
        table = self.table
        if not (table and self.current and table.your_seat in table.decision.seats):
            return None
        return self._hints if self._hints.decision_id == table.decision.id else None

    def log_in(self, login: pb.Login) -> None:
        """Logs in now, or as soon as there is a connection. Ends in LoggedIn or LoginRefused."""
        self._check_open()
        if self._login is not None:
            raise Refusal(pb.ERROR_CODE_ALREADY_LOGGED_IN, "This session has logged in already.")
        self._login = login
        self.retry_login()

    def retry_login(self) -> None:
        """Call this a while after a temporary LoginRefused. At any other time it does nothing."""
        if self.phase is Phase.ANONYMOUS and self._login is not None:
            self.phase = Phase.LOGGING_IN
            self._login_id = self._send_own(pb.ClientMessage(login=self._login))

    def request(self, message: pb.ClientMessage) -> int:
        """Numbers any request but a login, and sends it as soon as it can. Returns its id."""
        self._check_open()
        message.id = self._next_id()
        self._unsent.append(message)
        self._send_waiting()
        return message.id

    def outgoing(self) -> list[bytes]:
        """Takes the WebSocket messages that are to be written, in order."""
        messages, self._outgoing = self._outgoing, []
        return messages

    def connected(self) -> None:
        self._check_open()
        self.phase = Phase.AWAITING_GREETING

    def receive(self, data: bytes) -> list[Event]:
        """Takes one binary WebSocket message."""
        if self.phase in (Phase.OFFLINE, Phase.ENDED):
            return []
        try:
            message = pb.ServerMessage.FromString(data)
        except DecodeError:
            return self.end(Closed("the server sent bytes that are no Teahouse message"))
        if message.HasField("hints") or message.HasField("snapshot"):
            self._hints = message.hints
        if message.reply.error.code == pb.ERROR_CODE_REDIRECT:
            return self._on_event(message) + self._on_redirect(message.reply)
        if self._login_id and message.reply.id == self._login_id:
            happened = self._on_login_reply(message)
        else:
            happened = self._on_event(message)
            if message.HasField("reply"):
                happened += self._on_reply(message.reply)
        self._send_waiting()
        return happened

    def closed(self, code: int | None = None, reason: str = "") -> list[Event]:
        """The socket closed. The last event is Disconnected (reconnect), Redirected (dial that) or Ended."""
        if self.phase in (Phase.OFFLINE, Phase.ENDED):
            return []
        if code is not None and not should_reconnect(code):
            return self.end(Closed(close_cause(code), code))
        if code == pb.CLOSE_CODE_REDIRECT and reason:
            return [*self._go_offline(), events.Redirected(reason)]
        self._connection_lost = True
        return [*self._go_offline(), events.Disconnected(code)]

    def overflowed(self, limit: int) -> list[Event]:
        """The driver hung up on a message that was too large, which asking again would only bring again."""
        if self.phase in (Phase.OFFLINE, Phase.ENDED):
            return []
        asked = self._unanswered.values()
        reads = [each for each in asked if (each.WhichOneof("request") or "").startswith(_LONG_REPLIES)]
        if not reads:
            return self.end(Closed.of(Fault.MESSAGE_TOO_BIG, limit=limit))
        for each in reads:
            del self._unanswered[each.id]
        error = Interrupted.of(Fault.PAGE_TOO_BIG, limit=limit)
        return [*(events.Abandoned(each, error) for each in reads), *self.closed()]

    def redirect_failed(self) -> list[Event]:
        """The server that Redirected named cannot be reached, which is as good as a lost connection."""
        self._connection_lost = True
        return [events.Disconnected(None)]

    def end(self, error: ClientError) -> list[Event]:
        """Gives the session up, and every request with it."""
        if self.phase is Phase.ENDED:
            return []
        abandoned = [events.Abandoned(each, error) for each in (*self._unanswered.values(), *self._unsent)]
        self.error = error
        self._unsent.clear()
        self._drop_connection(Phase.ENDED)
        return [*abandoned, events.Ended(error)]

    def _check_open(self) -> None:
        if self.error:
            raise self.error

    def _go_offline(self, refused_id: int = 0) -> list[Event]:
        """Queues again what is safe to repeat, and the request that is known not to have been carried out."""
        abandoned: list[Event] = []
        repeats = []
        for message in self._unanswered.values():
            if message.id == refused_id or is_safe_to_repeat(message):
                repeats.append(message)
            else:
                kind = message.WhichOneof("request")
                error = Interrupted(f"the link broke before the server answered the {kind} request")
                abandoned.append(events.Abandoned(message, error))
        self._unsent.extendleft(reversed(repeats))
        self._drop_connection(Phase.OFFLINE)
        return abandoned

    def _on_redirect(self, reply: pb.Reply) -> list[Event]:
        happened: list[Event] = []
        if self.watching and reply.id in self._unanswered:  # or renewing the watch would lead back here
            happened += self._stop_watching(closed=False)
        return [*happened, *self._go_offline(reply.id), events.Redirected(reply.error.url)]

    def _drop_connection(self, phase: Phase) -> None:
        self.phase = phase
        self._login_id = self._snapshot_id = 0
        self.following.lapse()
        self._unanswered.clear()
        self._outgoing.clear()

    def _next_id(self) -> int:
        self._last_id = self._last_id % _MAX_REQUEST_ID + 1
        return self._last_id

    def _send_own(self, message: pb.ClientMessage) -> int:
        message.id = self._next_id()
        self._outgoing.append(message.SerializeToString())
        return message.id

    @property
    def _may_ask(self) -> bool:
        return self.phase is Phase.ONLINE or (self.phase is Phase.ANONYMOUS and self._login is None)

    def _follow_again(self) -> None:
        for request in self.following.take_lapsed() if self._may_ask else ():
            self._send_own(request)
            self.following.renewing(request)

    def _send_waiting(self) -> None:
        if not self._may_ask:
            return
        capacity = max(1, self.greeting.limits.pending_requests - 1)  # one is kept for a snapshot
        while self._unsent and len(self._unanswered) < capacity:
            message = self._unsent.popleft()
            self._unanswered[message.id] = message
            self._outgoing.append(message.SerializeToString())

    def confirm(self, game_id: str = "") -> None:
        """The server's news, and this game's result, have been passed on, so no login need repeat them."""
        if self.phase is Phase.ONLINE:
            self._send_own(pb.ClientMessage(ping=pb.Ping(seen_game=game_id)))

    def catch_up(self) -> None:
        """Asks afresh for the table and what is followed, if need be. Call it soon after CatchUpDelayed."""
        self._follow_again()
        if not self._behind or self._snapshot_id or self.phase is not Phase.ONLINE:
            return
        asked = pb.ClientMessage(get_snapshot=pb.GetSnapshot())
        if self.watching and (table := self.table):  # a watch ends with its connection
            place = pb.Place(code=table.code) if table.code else pb.Place(table_id=table.table_id)
            asked = pb.ClientMessage(watch=pb.Watch(place=place))
        self._snapshot_id = self._send_own(asked)

    def _on_event(self, message: pb.ServerMessage) -> list[Event]:
        match message.WhichOneof("event"):
            case "update":
                return self._on_update(message.update)
            case "snapshot":
                return self._on_snapshot(message.snapshot)
            case "greeting":
                return self._on_greeting(message.greeting)
            case "chat":
                self._last_chat_id = message.chat.id
                return [events.Chatted(message.chat)]
            case "party":
                return [events.PartyChanged(message.party)]
            case "tournament":
                return self.following.on_tournament(message.tournament)
            case "tournament_progress":
                return self.following.on_progress(message.tournament_progress)
            case "announcement":
                return [events.Announced(message.announcement)]
            case "restricted":
                return [events.Restricted(message.restricted)]
            case "account":
                self.account = message.account
                return [events.AccountChanged(message.account)]
            case "server_status":
                self.status = message.server_status
                self.catch_up()
                return [events.StatusChanged(message.server_status)]
        return []

    def _on_greeting(self, greeting: pb.Greeting) -> list[Event]:
        if (version := greeting.protocol_version) != PROTOCOL_VERSION:
            return self.end(Closed.of(Fault.OTHER_PROTOCOL, theirs=version, ours=PROTOCOL_VERSION))
        self.greeting = greeting
        self.phase = Phase.ANONYMOUS
        self.retry_login()
        self._follow_again()
        before, self.status = self.status, greeting.status
        return [] if before == self.status else [events.StatusChanged(self.status)]

    def _on_login_reply(self, message: pb.ServerMessage) -> list[Event]:
        assert self._login is not None
        self._login_id = 0
        if message.reply.HasField("error"):
            return self._on_login_refused(message.reply.error)
        welcome = message.reply.welcome
        happened: list[Event] = [events.LoggedIn(welcome, resumed=bool(self.token) and self._connection_lost)]
        self._connection_lost = False
        self.phase = Phase.ONLINE
        self.account = welcome.account
        self.token = welcome.token or self._login.token
        self._login = pb.Login(token=self.token, hints=self._login.hints)
        self._send_waiting()  # first: a redirected `sit` would be led away again by what is followed
        self._follow_again()
        for result in welcome.missed:
            happened += self._report_result(result, missed=True)
        if welcome.HasField("mute"):
            happened.append(events.Restricted(pb.Restricted(mute=welcome.mute)))
        if welcome.HasField("correction"):
            happened.append(events.AccountChanged(welcome.account))
        chat = self._missed_chat(welcome)
        if message.HasField("snapshot"):
            return [*happened, *self._on_snapshot(message.snapshot), *chat]
        if self.watching:
            self._behind = True
            self.catch_up()
            return happened
        return happened + self._unseat(pb.SeatVacated.REASON_UNSPECIFIED)

    def _missed_chat(self, welcome: pb.Welcome) -> list[Event]:
        """A line that went to a dead connection is not marked as missed, but its id is new."""
        heard = self._last_chat_id
        self._last_chat_id = max([heard or 0, *(chat.id for chat in welcome.chat)])
        return [
            events.Chatted(chat)
            for chat in welcome.chat
            if (chat.missed if heard is None else chat.id > heard)
        ]

    def _on_login_refused(self, error: pb.Error) -> list[Event]:
        self.phase = Phase.ANONYMOUS
        refused = events.LoginRefused(Refusal.from_error(error), error.code in TEMPORARY)
        if refused.temporary:
            return [refused]
        if self.token:
            return [refused, *self.end(Closed.of(Fault.LOGIN_REFUSED, problem=error.message))]
        self._login = None
        return [refused]

    def _on_reply(self, reply: pb.Reply) -> list[Event]:
        if self._snapshot_id and reply.id == self._snapshot_id:
            self._snapshot_id = 0
            if reply.error.code in TEMPORARY:
                return [events.CatchUpDelayed()]
            if self.watching and reply.error.code:
                return self._stop_watching(closed=reply.error.code == pb.ERROR_CODE_NO_SUCH_TABLE)
            if reply.error.code == pb.ERROR_CODE_NOT_SEATED:
                return self._unseat(pb.SeatVacated.REASON_UNSPECIFIED)
        request = self._unanswered.pop(reply.id, None)
        if request is None:
            return self.following.on_renewal(reply, try_again=reply.error.code in TEMPORARY)
        if reply.HasField("account"):
            self.account = reply.account
        elif reply.HasField("done") and request.HasField("logout"):
            self.phase, self.account, self.token = Phase.ANONYMOUS, pb.Account(), ""
            self._login = self.table = None
        elif reply.HasField("done") and request.HasField("leave") and self.watching:
            return [*self._stop_watching(closed=False), events.Answered(request, reply)]
        return [*self.following.on_answer(request, reply), events.Answered(request, reply)]

    def _on_snapshot(self, table: pb.TableSnapshot) -> list[Event]:
        before, self.table, self._behind = self.table, table, False
        happened: list[Event] = []
        # A game can end on a dead connection that the server still trusts, and then no Welcome lists it.
        if before and before.table_id == table.table_id and before.last_result != table.last_result:
            happened += self._report_result(table.last_result, missed=True)
        return [*happened, events.Synced(table)]

    def _on_update(self, update: pb.TableUpdate) -> list[Event]:
        table = self.table or pb.TableSnapshot()
        seat = table.your_seat
        try:
            if not apply_update(table, update):
                return []
        except Gap:
            known, self._behind = self._behind, True
            self.catch_up()
            return [] if known else [events.UpdateMissed(update)]
        happened: list[Event] = [events.Updated(table, update)]
        for event in update.events:
            if event.HasField("result"):
                happened += self._report_result(event.result, missed=False)
        if seat and not table.your_seat:
            vacated = next(event.vacated for event in update.events if event.vacated.seat == seat)
            happened += self._unseat(vacated.reason)
        elif not seat and any(event.closed for event in update.events):
            happened += self._stop_watching(closed=True)
        return happened

    def _report_result(self, result: pb.GameResult, *, missed: bool) -> list[Event]:
        if result.game.id in self._reported or share_of(result, self.account.id) is None:
            return []
        self._reported.append(result.game.id)
        kept = pb.GameResult()
        kept.CopyFrom(result)  # the table's last_result is overwritten in place
        return [events.GameEnded(kept, missed)]

    def _stop_watching(self, *, closed: bool) -> list[Event]:
        self.table, self._behind = None, False
        return [events.WatchEnded(closed)]

    def _unseat(self, reason: pb.SeatVacated.Reason.ValueType) -> list[Event]:
        before, self.table, self._behind = self.table, None, False
        return [] if before is None else [events.Unseated(reason)]
