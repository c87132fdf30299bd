"""What a player and a spectator share: an account, a connection that resumes, and timing their waits."""

import asyncio
import secrets
from abc import ABC, abstractmethod
from time import perf_counter

from teahouse_client import events
from teahouse_client.errors import Closed
from teahouse_client.net.reconnect import ReconnectingSocket
from teahouse_client.session import Session
from teahouse_load import limits
from teahouse_load.figures.stats import ErrorKind, Timing
from teahouse_load.players.dialler import BACKOFF, Dialler
from teahouse_load.players.table_group import Activity, TableGroup
from teahouse_protocol import pb

RETRY_S = 0.25


class Visitor(ABC):
    def __init__(self, group: TableGroup, place: int) -> None:
        self.session = Session()
        self.dialler = Dialler(group.run, group.number + place)
        self.asked_at: float | None = None
        """When the open request was made."""
        self._group = group
        self._run = group.run
        self._stats = group.run.stats
        self._socket: ReconnectingSocket | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._login_began: float | None = None
        self._lost_at: float | None = None
        self._held_since: float | None = None  # by a lost connection, or a paused table

    @abstractmethod
    def act(self) -> None:
        """Does whatever the state of the table now calls for."""

    @abstractmethod
    def _on_event(self, event: events.Event, now: float) -> None: ...

    def _after_events(self, now: float) -> None:  # noqa: B027
        """Before it acts."""

    async def connect(self) -> None:
        self.session.log_in(pb.Login(guest=pb.Login.Guest(key=secrets.token_urlsafe(24), test=True)))
        socket = await self.dialler.first_socket()
        self._login_began = perf_counter()
        self._socket = ReconnectingSocket(self.session, socket, self.dialler.dial, BACKOFF, self._on_events)

    async def disconnect(self) -> None:
        self._stop_waiting()
        if self._socket:
            await self._socket.close()

    def act_now(self) -> None:
        self._stop_waiting()
        self.act()

    def note_open_waits(self, now: float) -> None:
        for since in (self.asked_at, self._held_since):
            if since is not None:
                self._group.waited(since, now)

    @property
    def _free(self) -> bool:
        idle = self.asked_at is None and not self._timer
        return idle and self.session.current and self._group.activity is not Activity.OVER

    def _request(self, message: pb.ClientMessage) -> None:
        self.asked_at = perf_counter()
        self._send(message)

    def _request_ended(self, now: float) -> float:
        """Returns how long it took."""
        since, self.asked_at = self.asked_at or now, None
        self._group.waited(since, now)
        return now - since

    def _send(self, message: pb.ClientMessage) -> None:
        assert self._socket is not None
        self.session.request(message)
        self._socket.flush()

    def _wait(self, seconds: float) -> None:
        self._stop_waiting()
        self._timer = asyncio.get_running_loop().call_later(seconds, self.act_now)

    def _stop_waiting(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _on_events(self, happened: list[events.Event]) -> None:
        if self._group.activity is Activity.OVER:
            return
        now, session = perf_counter(), self.session
        for event in happened:
            self._on_event(event, now)
        paused = session.table is not None and session.table.status.pause
        if (paused or not session.current) and session.token and not session.error:
            self._held_since = self._held_since or now
        elif self._held_since:
            self._group.waited(self._held_since, now)
            self._held_since = None
        self._after_events(now)
        self.act()

    def _on_connection_event(self, event: events.Event, now: float) -> None:
        stats = self._stats
        match event:
            case events.LoggedIn(resumed=resumed):
                stats.resumes += resumed
                if resumed and self._lost_at:
                    stats.timings[Timing.RESUME].add_sample(now - self._lost_at)
                elif self._login_began:
                    stats.timings[Timing.LOGIN].add_sample(now - self._login_began)
                self._login_began = self._lost_at = None
            case events.Disconnected(code):
                self._lost_at = self._lost_at or now
                if advice := limits.advice_on_close(code):
                    stats.add_error(ErrorKind.LIMIT, advice)
            case events.LoginRefused(refusal, temporary):
                if advice := limits.advice_on_refusal(refusal.code, refusal.message):
                    stats.add_error(ErrorKind.LIMIT, advice)
                elif not temporary:
                    stats.add_error(ErrorKind.REFUSED, f"login: {refusal.message}")
            case events.Ended(error):
                advice = limits.advice_on_close(error.code) if isinstance(error, Closed) else None
                stats.add_error(ErrorKind.LIMIT if advice else ErrorKind.CLOSED, advice or str(error))
