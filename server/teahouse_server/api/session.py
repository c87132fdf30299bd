"""One connection's conversation: reading requests, taking them in order, and answering each once."""

import logging
from collections.abc import Coroutine, Sequence
from importlib.metadata import version
from typing import Any

from google.protobuf.message import DecodeError
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.rate_limits import LIGHT
from teahouse_server.api.request import ConnectionState, Context, Request
from teahouse_server.lobby.close_reasons import with_reason
from teahouse_server.lobby.deployment import Redirect
from teahouse_server.lobby.outbox import ClientSocket
from teahouse_server.settings.schema import Access
from teahouse_server.storage import results
from teahouse_server.storage.engine.group_commit import unavailable

log = logging.getLogger(__name__)

PROTOCOL_VERSION = 1
SERVER_VERSION = version("teahouse")
HEARTBEAT_S = 10
_ACCESS = {
    Access.OPEN: pb.ACCESS_UNSPECIFIED,
    Access.REGISTERED: pb.ACCESS_REGISTERED,
    Access.INVITED: pb.ACCESS_INVITED,
    Access.INVITED_AND_REGISTERED: pb.ACCESS_INVITED_AND_REGISTERED,
}
_TOLD_LIMITS = [field.name for field in pb.Greeting.Limits.DESCRIPTOR.fields]
_REFLECT_NO_TABLE = (
    pb.ERROR_CODE_UNKNOWN_REQUEST,
    pb.ERROR_CODE_STORAGE_UNAVAILABLE,
    pb.ERROR_CODE_RATE_LIMITED,
)


class Session:
    __slots__ = ("_backlog", "_context", "_first_token_login", "_lets_moves_by", "client")

    def __init__(
        self,
        socket: ClientSocket,
        context: Context,
        address: str = "",
        page_urls: Sequence[str] = (),
        claimed_address: str | None = None,
    ) -> None:
        self.client = ConnectionState(socket, address, claimed_address)
        self._context = context
        self._backlog: list[tuple[pb.ClientMessage, float | None]] | None = None
        """While a request waits for its turn or for storage, those that came after it."""
        self._first_token_login = True
        self._lets_moves_by = False
        context.presence.connect(socket)
        greeting = pb.Greeting(
            protocol_version=PROTOCOL_VERSION,
            server_version=SERVER_VERSION,
            limits=pb.Greeting.Limits(**{name: getattr(context.limits, name) for name in _TOLD_LIMITS}),
            heartbeat_ms=HEARTBEAT_S * 1000,
            development=context.mode.development,
            load_test=context.mode.load_test,
            status=context.presence.server_status(),
            page_urls=page_urls,
            access=_ACCESS[context.access],
        )
        if context.club.name or context.club.welcome:
            greeting.club.name, greeting.club.welcome = context.club.name, context.club.welcome
        socket.send(pb.ServerMessage(greeting=greeting).SerializeToString())

    def receive(self, data: bytes) -> None:
        client = self.client
        try:
            message = pb.ClientMessage.FromString(data)
        except DecodeError:
            client.socket.close(*with_reason(pb.CLOSE_CODE_MALFORMED))
            return
        kind = message.WhichOneof("request")
        try:
            if kind == "login" and self._first_token_login and message.login.HasField("token"):
                self._first_token_login, position = False, self._context.rate_limits.returning_position
            else:
                position = self._context.rate_limits.charge(
                    client.socket, client.address, self._weight(kind), urgent=kind != "get_hints"
                )
        except Refusal as refusal:
            if self._explain_or_close():
                self._refuse(Request(message.id, client, self._context), refusal)
            return
        if (user := client.user) and user.has_been_told:
            self._context.presence.note_told(user.account_id, False)
            self._context.store.run_until_stored(results.mark_told, user.account_id, client.welcomed_through)
        if kind == "ping":  # it is about the connection, and waits for nothing
            self._handle(message, None)
        elif self._backlog is None:
            self._handle(message, position)
        elif kind == "make_move" and position is None and self._overtakes(message):
            pass
        elif len(self._backlog) + 1 < self._context.limits.pending_requests:
            self._backlog.append((message, position))
        else:
            client.socket.close(pb.CLOSE_CODE_FLOODING, "Too many requests are awaiting their replies.")

    def allows_control_frame(self) -> bool:
        try:
            self._context.rate_limits.charge(self.client.socket, self.client.address, LIGHT)
        except Refusal:
            self._explain_or_close()
            return False
        return True

    def closed(self) -> None:
        self._context.presence.disconnect(self.client.socket)
        if self.client.user is not None:
            self._context.seating.log_out(self.client.user)

    def _overtakes(self, move: pb.ClientMessage) -> bool:
        """False if the move has to wait its turn after all, and nothing has been done."""
        if self._backlog or not self._lets_moves_by:
            return False
        request = Request(move.id, self.client, self._context)
        try:
            if (waiting := self._dispatch(request, move)) is not None:  # to look for an earlier copy
                waiting.close()
                return False
        except Exception as error:
            self._refuse(request, error)
        return True

    def _weight(self, kind: str | None) -> int:
        return self._context.routes[kind].weight if kind else LIGHT

    def _explain_or_close(self) -> bool:
        socket = self.client.socket
        if self._context.rate_limits.may_explain_refusal(socket):
            return True
        socket.close(*with_reason(pb.CLOSE_CODE_FLOODING))
        return False

    def _handle(self, message: pb.ClientMessage, position: float | None) -> None:
        request = Request(message.id, self.client, self._context)
        turn = None
        if position is not None:
            turn = self._context.queue.enter(position, self._weight(message.WhichOneof("request")))
        try:
            if turn is None:
                waiting = self._dispatch(request, message)
            else:
                waiting = self._dispatch_after(turn, request, message)
        except Exception as error:
            self._refuse(request, error)
            return
        if waiting is not None:
            kind = message.WhichOneof("request")
            self._backlog, self._lets_moves_by = [], bool(kind and self._context.routes[kind].lets_moves_by)
            Deferred.fromCoroutine(self._finish(request, waiting))

    async def _dispatch_after(
        self, turn: Deferred[None], request: Request, message: pb.ClientMessage
    ) -> None:
        await turn
        if (waiting := self._dispatch(request, message)) is not None:
            await waiting

    def _dispatch(self, request: Request, message: pb.ClientMessage) -> Coroutine[Any, Any, None] | None:
        client, node, store = self.client, self._context.node, self._context.store
        kind = message.WhichOneof("request")
        if not request.still_connected or node.halted:  # it will be sent again after reconnecting
            return None
        if kind is None:
            raise Refusal(
                pb.ERROR_CODE_UNKNOWN_REQUEST, "The envelope holds no request that this server knows."
            )
        if not message.id:
            raise Refusal(pb.ERROR_CODE_UNKNOWN_REQUEST, "The request has no id.")
        if client.to_redirect and kind not in ("ping", "provoke"):
            raise Redirect(node.url)
        route = self._context.routes[kind]
        if client.user is None and not route.before_login:
            raise Refusal(pb.ERROR_CODE_NOT_LOGGED_IN, "Log in first.")
        if node.storage_failing and kind != "ping" and not (route.while_stalled and store.is_stalled):
            raise unavailable()
        return route.handler(request, getattr(message, kind))

    async def _finish(self, request: Request, waiting: Coroutine[Any, Any, None]) -> None:
        try:
            await waiting
        except Exception as error:
            self._refuse(request, error)
        backlog, self._backlog = self._backlog or [], None
        for queued in backlog:
            if self._backlog is None:
                self._handle(*queued)
            else:
                self._backlog.append(queued)

    def _refuse(self, request: Request, error: Exception) -> None:
        counters = self._context.counters
        if not isinstance(error, Refusal):
            log.error("A request failed", exc_info=error)
            counters.faults += 1
            error = Refusal(pb.ERROR_CODE_INTERNAL, "The server failed; its log says why.")
        counters.refusals[error.code] += 1
        reply = pb.Reply(error=error.to_error())
        if isinstance(error, Redirect):
            request.answer_at_once(reply)
            self.client.socket.close(pb.CLOSE_CODE_REDIRECT, error.url)
        elif error.code in _REFLECT_NO_TABLE:  # and the outbox may be the very thing that is stuck
            request.answer_at_once(reply)
        else:
            request.answer(reply)
