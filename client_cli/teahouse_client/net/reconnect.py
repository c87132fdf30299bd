"""Drives a session over real WebSockets, reconnecting for as long as the session wants a connection."""

import asyncio
import random
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from google.protobuf.message import DecodeError
from websockets.asyncio.connection import broadcast
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from teahouse_client import events
from teahouse_client.errors import BadAddress, BadCertificate, Closed, Fault, Unreachable
from teahouse_client.net.close_codes import should_reconnect
from teahouse_client.net.dial import MAX_MESSAGE_BYTES, Dial, OpenSocket, is_secure, server_url
from teahouse_client.net.trace import Trace, trace_line
from teahouse_client.session import Phase, Session

PROMPT_REDIRECTS = 3
MOST_REDIRECTS = 30  # with their waits, these outlast a dead server's lease


@dataclass(frozen=True, slots=True)
class Backoff:
    """How long to wait between tries, and how long to keep reconnecting, or repeating a refused request."""

    first_s: float = 0.25
    longest_s: float = 5.0
    give_up_s: float = 600.0
    retry_s: float = 15.0

    def delay_s(self, failures: int) -> float:
        """Doubles with each failure. The jitter spreads out the crowd that a restart sends back."""
        return min(self.longest_s, self.first_s * 2.0 ** min(failures, 30)) * random.uniform(0.5, 1)


class ReconnectingSocket:
    """Feeds a session what the server sends, and follows redirects and reconnects on its behalf."""

    def __init__(
        self,
        session: Session,
        socket: OpenSocket,
        dial: Dial,
        backoff: Backoff,
        deliver: Callable[[list[events.Event]], None],
        trace: Trace | None = None,
    ) -> None:
        self._trace = trace
        self._session = session
        self._dial = dial
        self._backoff = backoff
        self._deliver = deliver
        self._failures = 0  # since the last login, so that a server that drops us at once is not hammered
        self._redirect: str | None = None  # still to be followed
        self._redirects = 0  # since a server last did something for us
        self._thread = threading.get_ident()
        self._use_socket(socket)
        self._task = asyncio.create_task(self._run())

    @property
    def url(self) -> str:
        return self._url

    def flush(self) -> None:
        # Unlike `send`, `broadcast` never yields, so messages keep their order. The session's limit on
        # unanswered requests bounds the buffer.
        for data in self._session.outgoing():
            broadcast([self._websocket], data)
            if self._trace:
                self._trace(trace_line(data, sent=True))

    def drop(self) -> None:
        """From any thread, such as a plain strategy's."""
        if threading.get_ident() == self._thread:
            self._websocket.transport.abort()
        else:
            self._task.get_loop().call_soon_threadsafe(self.drop)

    async def close(self) -> None:
        self._deliver(self._session.end(Closed("the client is closed")))
        self._task.cancel()
        await self._websocket.close()
        await asyncio.wait([self._task])

    def _use_socket(self, socket: OpenSocket) -> None:
        self._websocket = socket.websocket
        self._url = socket.url
        self._session.connected()
        self._receive(socket.greeting)

    async def _run(self) -> None:
        try:
            while self._session.phase is not Phase.ENDED:
                if self._session.phase is Phase.OFFLINE:
                    self._use_socket(await self._follow_redirect() or await self._reconnect())
                else:
                    await self._read()
        except Unreachable as error:
            self._deliver(self._session.end(error))
        except Exception as error:  # whoever awaits the session must hear of it, or they wait for ever
            failure = Closed(f"the client could not follow the server: {error!r}")
            failure.__cause__ = error
            self._deliver(self._session.end(failure))
        await self._websocket.close()

    async def _read(self) -> None:
        try:
            data = await self._websocket.recv(decode=False)
        except ConnectionClosed as closing:
            if closing.sent and closing.sent.code == CloseCode.MESSAGE_TOO_BIG and not closing.rcvd_then_sent:
                self._handle_events(self._session.overflowed(MAX_MESSAGE_BYTES))
            elif close := closing.rcvd:
                self._handle_events(self._session.closed(close.code, close.reason))
            else:
                self._handle_events(self._session.closed())
        else:
            self._receive(data)

    def _receive(self, data: bytes) -> None:
        if self._trace:
            with suppress(DecodeError):  # the session reports that
                self._trace(trace_line(data, sent=False))
        happened = self._session.receive(data)
        self.flush()
        self._handle_events(happened)

    def _handle_events(self, happened: list[events.Event]) -> None:
        for event in happened:
            if isinstance(event, events.Answered | events.Synced):
                self._redirects = 0
            elif isinstance(event, events.Redirected):
                self._redirect = event.url
                self._redirects += 1
                self._websocket.transport.abort()
            elif isinstance(event, events.LoggedIn):
                self._failures = 0
            elif isinstance(event, events.LoginRefused) and event.temporary:
                asyncio.get_running_loop().call_later(self._next_delay_s(), self._retry_login)
            elif isinstance(event, events.CatchUpDelayed):
                asyncio.get_running_loop().call_later(self._next_delay_s(), self._catch_up)
        self._deliver(happened)

    def _retry_login(self) -> None:
        self._session.retry_login()
        self.flush()

    def _catch_up(self) -> None:
        self._session.catch_up()
        self.flush()

    def _next_delay_s(self) -> float:
        self._failures += 1
        return self._backoff.delay_s(self._failures - 1)

    async def _follow_redirect(self) -> OpenSocket | None:
        """None if there is none, or it leads nowhere: then it is back to the first addresses."""
        if self._redirect is None:
            return None
        url, self._redirect = _destination(self._url, self._redirect), None
        if self._redirects > PROMPT_REDIRECTS:
            await asyncio.sleep(self._backoff.delay_s(self._redirects - PROMPT_REDIRECTS))
        try:
            if self._redirects > MOST_REDIRECTS:
                raise Unreachable.of(Fault.ENDLESS_REDIRECTS, count=MOST_REDIRECTS, url=url)
            return await self._dial(url)
        except Unreachable as error:
            if _is_final(error) or self._redirects >= MOST_REDIRECTS:
                raise
        self._deliver(self._session.redirect_failed())
        return None

    async def _reconnect(self) -> OpenSocket:
        now = asyncio.get_running_loop().time
        give_up_at = now() + self._backoff.give_up_s
        while True:
            await asyncio.sleep(self._next_delay_s())
            try:
                return await self._dial()
            except Unreachable as error:
                if _is_final(error) or now() >= give_up_at:
                    raise


def _destination(origin: str, redirect: str) -> str:
    try:
        url = server_url(redirect)
    except BadAddress:
        raise Unreachable.of(Fault.BAD_REDIRECT, url=origin, target=redirect[:200]) from None
    if is_secure(origin) and not is_secure(url):
        raise Unreachable.of(Fault.INSECURE_REDIRECT, url=origin, target=url)
    return url


def _is_final(error: Unreachable) -> bool:
    return isinstance(error, BadCertificate) or not should_reconnect(error.code)
