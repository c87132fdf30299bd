"""A session on asyncio: requests that can be awaited, listeners, and the decision's countdown."""

import asyncio
import logging
from collections.abc import Callable, Container
from itertools import count
from time import monotonic
from typing import Self

from teahouse_client import events
from teahouse_client.errors import TEMPORARY
from teahouse_client.net.dial import Dial, OpenSocket
from teahouse_client.net.reconnect import Backoff, ReconnectingSocket
from teahouse_client.net.trace import Trace
from teahouse_client.session import Session
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal, because

Listener = Callable[[events.Event], None]

_log = logging.getLogger(__name__)


class AsyncSession:
    """The base of `Client`. It outlives the WebSockets that carry it."""

    def __init__(self, socket: OpenSocket, dial: Dial, backoff: Backoff, trace: Trace | None = None) -> None:
        self._backoff = backoff
        self._session = Session()
        self._listeners: list[Listener] = []
        self._replies: dict[int, asyncio.Future[pb.Reply]] = {}
        self._welcome: asyncio.Future[pb.Welcome] | None = None
        self._changed = asyncio.Event()
        self._updated_at = monotonic()
        self._socket = ReconnectingSocket(self._session, socket, dial, backoff, self._deliver, trace)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def account(self) -> pb.Account:
        """The account as of the last login, `AccountChanged`, or call that returned it."""
        return self._session.account

    @property
    def token(self) -> str:
        """Logs this account in another time. Keep it secret."""
        return self._session.token

    @property
    def table(self) -> pb.TableSnapshot | None:
        """The table that you sit at or watch, or None. It changes in place: copy what you mean to keep."""
        return self._session.table

    @property
    def tournament(self) -> pb.Tournament | None:
        """The tournament that you follow, or None. It is kept current, through lost connections too."""
        return self._session.following.tournament

    @property
    def watching(self) -> bool:
        """`table` is followed from no seat."""
        return self._session.watching

    @property
    def url(self) -> str:
        """The address of the latest connection."""
        return self._socket.url

    @property
    def greeting(self) -> pb.Greeting:
        """The server's version and limits, and whether it is a `development` server."""
        return self._session.greeting

    @property
    def status(self) -> pb.ServerStatus:
        """Whether the server is `draining`, or has its `storage_failing`."""
        return self._session.status

    @property
    def online(self) -> bool:
        """Logged in on a live connection, with `table` up to date."""
        return self._session.current

    def time_left(self) -> float | None:
        """Seconds left on the table's open decision, or None if it has no clock."""
        table = self.table
        if table is None or not table.decision.HasField("remaining_ms"):
            return None
        elapsed_s = 0.0 if table.status.pause else monotonic() - self._updated_at
        return max(0.0, table.decision.remaining_ms / 1000 - elapsed_s)

    def page(self, cursor: str = "", size: int = 0) -> pb.Page:
        """Of this size, or if that is 0 or too much, of the largest that the server allows."""
        largest = self._session.greeting.limits.page_size
        return pb.Page(cursor=cursor, size=min(size or largest, largest))

    def listen(self, listener: Listener) -> Callable[[], None]:
        """Calls the listener with each of `teahouse_client.events`. Returns a function that stops it."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    async def until(self, condition: Callable[[], object]) -> None:
        """Waits until the condition holds, trying it after each message. Raises if the session ends."""
        while not condition():
            if self._session.error:
                raise self._session.error
            self._changed.clear()
            await self._changed.wait()

    async def log_in(self, login: pb.Login) -> pb.Welcome:
        """Logs in, trying again for as long as the server is busy or cannot use its database."""
        self._check_size(pb.ClientMessage(login=login))
        self._session.log_in(login)
        self._socket.flush()
        self._welcome = asyncio.get_running_loop().create_future()
        return await self._welcome

    async def request(self, message: pb.ClientMessage, *, retry: Container[int] = TEMPORARY) -> pb.Reply:
        """Sends any request but a login. While the connection is down it waits for the next one.

        Refused with a code in `retry`, it waits and tries again, for `Backoff.retry_s` in all.
        """
        self._check_size(message)
        give_up_at = monotonic() + self._backoff.retry_s
        waits_s = map(self._backoff.delay_s, count(2))  # by default from a second up
        while (reply := await self._send(message)).HasField("error"):
            if reply.error.code not in retry or monotonic() >= give_up_at:
                raise Refusal.from_error(reply.error)
            await asyncio.sleep(next(waits_s))
        return reply

    def drop_link(self) -> None:
        """Cuts the connection as a network failure would, to try out resuming."""
        self._socket.drop()

    async def close(self) -> None:
        """Disconnects for good. A seat is kept, offline."""
        await self._socket.close()

    async def _send(self, message: pb.ClientMessage) -> pb.Reply:
        number = self._session.request(message)
        self._socket.flush()
        self._replies[number] = asyncio.get_running_loop().create_future()
        return await self._replies[number]

    def _check_size(self, message: pb.ClientMessage) -> None:
        limit = self._session.greeting.limits.message_bytes
        if limit and message.ByteSize() + 6 > limit:  # the id is still to come
            raise because(pb.CAUSE_REQUEST_TOO_BIG, limit=limit)

    def _deliver(self, happened: list[events.Event]) -> None:
        for event in happened:
            self._on_event(event)
            for listener in tuple(self._listeners):
                try:
                    listener(event)
                except Exception:
                    _log.exception("A listener failed on %s", type(event).__name__)
        self._changed.set()

    def _on_event(self, event: events.Event) -> None:
        welcome = self._welcome if self._welcome and not self._welcome.done() else None
        match event:
            case events.Updated() | events.Synced():
                self._updated_at = monotonic()
            case events.Answered() | events.Abandoned():
                reply = self._replies.pop(event.request.id)
                if reply.cancelled():
                    return
                if isinstance(event, events.Answered):
                    reply.set_result(event.reply)
                else:
                    reply.set_exception(event.error)
            case events.LoggedIn() if welcome:
                welcome.set_result(event.welcome)
            case events.LoginRefused(temporary=False) if welcome:
                welcome.set_exception(event.refusal)
            case events.Ended() if welcome:
                welcome.set_exception(event.error)
