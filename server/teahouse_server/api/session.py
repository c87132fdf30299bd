"""One connection's conversation: reading requests, taking them in order, and answering each once."""

import logging
from collections.abc import Coroutine
from importlib.metadata import version
from typing import Any

from google.protobuf.message import DecodeError
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.rate_limits import LIGHT
from teahouse_server.api.request import Call, Caller, Context
from teahouse_server.api.routes import BEFORE_LOGIN, ROUTES
from teahouse_server.lobby.visitor import Link
from teahouse_server.storage import results
from teahouse_server.storage.group_commit import unavailable
from teahouse_server.storage.nodes import Redirect

log = logging.getLogger(__name__)

PROTOCOL_VERSION = 1
SERVER_VERSION = version("teahouse")
HEARTBEAT_S = 10
_TOLD_LIMITS = [field.name for field in pb.Greeting.Limits.DESCRIPTOR.fields]
_REFLECT_NO_TABLE = (
    pb.ERROR_CODE_UNKNOWN_REQUEST,
    pb.ERROR_CODE_STORAGE_UNAVAILABLE,
    pb.ERROR_CODE_RATE_LIMITED,
)


class Session:
    __slots__ = ("_backlog", "_context", "caller")

    def __init__(self, link: Link, context: Context, address: str = "") -> None:
        self.caller = Caller(link, address)
        self._context = context
        self._backlog: list[pb.ClientMessage] | None = None
        """While a request waits for storage, those that came after it."""
        context.lobby.links.add(link)
        greeting = pb.Greeting(
            protocol_version=PROTOCOL_VERSION,
            server_version=SERVER_VERSION,
            limits=pb.Greeting.Limits(**{name: getattr(context.limits, name) for name in _TOLD_LIMITS}),
            heartbeat_ms=HEARTBEAT_S * 1000,
            development=context.lobby.mode.development,
            load_test=context.lobby.mode.load_test,
            status=context.lobby.status(),
        )
        link.send(pb.ServerMessage(greeting=greeting).SerializeToString())

    def receive(self, data: bytes) -> None:
        caller = self.caller
        try:
            message = pb.ClientMessage.FromString(data)
        except DecodeError:
            caller.link.close(pb.CLOSE_CODE_MALFORMED, "These bytes are not a ClientMessage.")
            return
        kind = message.WhichOneof("request")
        try:
            self._context.rate_limits.charge(
                caller.link, caller.address, ROUTES[kind].weight if kind else LIGHT
            )
        except Refusal as refusal:
            if self._explain_or_close():
                self._refuse(Call(message.id, caller, self._context), refusal)
            return
        if caller.welcomed_through is not None and caller.visitor is not None:
            self._context.store.run_until_stored(
                results.mark_told, caller.visitor.account_id, caller.welcomed_through
            )
            caller.welcomed_through = None
        if self._backlog is None or kind == "ping":  # a ping is about the link, and waits for nothing
            self._handle(message)
        elif len(self._backlog) + 1 < self._context.limits.pending_requests:
            self._backlog.append(message)
        else:
            caller.link.close(pb.CLOSE_CODE_FLOODING, "Too many requests are awaiting their replies.")

    def allows_control_frame(self) -> bool:
        try:
            self._context.rate_limits.charge(self.caller.link, self.caller.address, LIGHT)
        except Refusal:
            self._explain_or_close()
            return False
        return True

    def closed(self) -> None:
        self.caller.open = False
        self._context.lobby.links.discard(self.caller.link)
        self.caller.leave(self._context)

    def _explain_or_close(self) -> bool:
        link = self.caller.link
        if self._context.rate_limits.may_explain_refusal(link):
            return True
        link.close(pb.CLOSE_CODE_FLOODING, "Requests went on past the rate limit.")
        return False

    def _handle(self, message: pb.ClientMessage) -> None:
        call = Call(message.id, self.caller, self._context)
        try:
            waiting = self._dispatch(call, message)
        except Exception as error:
            self._refuse(call, error)
            return
        if waiting is not None:
            self._backlog = []
            Deferred.fromCoroutine(self._finish(call, waiting))

    def _dispatch(self, call: Call, message: pb.ClientMessage) -> Coroutine[Any, Any, None] | None:
        caller, store = self.caller, self._context.store
        kind = message.WhichOneof("request")
        if not caller.open or self._context.lobby.halted:  # the client will send it again after resuming
            return None
        if kind is None:
            raise Refusal(
                pb.ERROR_CODE_UNKNOWN_REQUEST, "The envelope holds no request that this server knows."
            )
        if not message.id:
            raise Refusal(pb.ERROR_CODE_UNKNOWN_REQUEST, "The request has no id.")
        if caller.visitor is None and kind not in BEFORE_LOGIN:
            raise Refusal(pb.ERROR_CODE_NOT_LOGGED_IN, "Log in first.")
        if store.failing and kind != "ping":
            raise unavailable()
        return ROUTES[kind].handler(call, getattr(message, kind))

    async def _finish(self, call: Call, waiting: Coroutine[Any, Any, None]) -> None:
        try:
            await waiting
        except Exception as error:
            self._refuse(call, error)
        backlog, self._backlog = self._backlog or [], None
        for message in backlog:
            if self._backlog is None:
                self._handle(message)
            else:
                self._backlog.append(message)

    def _refuse(self, call: Call, error: Exception) -> None:
        counters = self._context.lobby.services.counters
        if not isinstance(error, Refusal):
            log.error("A request failed", exc_info=error)
            counters.faults += 1
            error = Refusal(pb.ERROR_CODE_INTERNAL, "The server failed; its log says why.")
        counters.refusals[error.code] += 1
        reply = pb.Reply(error=error.to_error())
        if isinstance(error, Redirect):
            call.answer_at_once(reply)
            self.caller.link.close(pb.CLOSE_CODE_REDIRECT, error.url)
        elif error.code in _REFLECT_NO_TABLE:  # and the outbox may be the very thing that is stuck
            call.answer_at_once(reply)
        else:
            call.answer(reply)
