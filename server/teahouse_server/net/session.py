"""One connection's conversation: reading requests, taking them in order, and answering each once."""

import logging
from collections.abc import Coroutine
from importlib.metadata import version
from typing import Any

from google.protobuf.message import DecodeError
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.lobby.visitor import Link
from teahouse_server.net import admin, login, play, records
from teahouse_server.net.call import Call, Caller, Context, Handler
from teahouse_server.storage import results
from teahouse_server.storage.store import unavailable

log = logging.getLogger(__name__)

PROTOCOL_VERSION = 1
SERVER_VERSION = version("teahouse")
HEARTBEAT_S = 10
_TOLD_LIMITS = [field.name for field in pb.Greeting.Limits.DESCRIPTOR.fields]

BEFORE_LOGIN = ("login", "list_rooms")
HANDLERS: dict[str, Handler] = {
    "login": login.login,
    "register": login.register,
    "get_account": login.get_account,
    "logout": login.logout,
    "list_rooms": play.list_rooms,
    "sit": play.sit,
    "leave": play.leave,
    "ready": play.ready,
    "add_bot": play.add_bot,
    "remove_bot": play.remove_bot,
    "set_trustee": play.set_trustee,
    "get_snapshot": play.get_snapshot,
    "get_hints": play.get_hints,
    "make_move": play.make_move,
    "begin": play.begin,
    "script": play.script,
    "say": play.say,
    "watch": play.watch,
    "list_tables": play.list_tables,
    "look": play.look,
    "list_results": records.list_results,
    "get_profile": records.get_profile,
    "get_leaderboard": records.get_leaderboard,
    "read_ledger": records.read_ledger,
    "read_board": records.read_board,
    "write_post": records.write_post,
    "administer": admin.administer,
    "get_overview": admin.get_overview,
}


class Session:
    __slots__ = ("_backlog", "_context", "caller")

    def __init__(self, link: Link, context: Context) -> None:
        self.caller = Caller(link)
        self._context = context
        self._backlog: list[pb.ClientMessage] | None = None
        """While a request waits for storage, those that came after it."""
        limits = context.limits
        greeting = pb.Greeting(
            protocol_version=PROTOCOL_VERSION,
            server_version=SERVER_VERSION,
            limits=pb.Greeting.Limits(**{name: getattr(limits, name) for name in _TOLD_LIMITS}),
            heartbeat_ms=HEARTBEAT_S * 1000,
            development=context.lobby.mode.development,
            load_test=context.lobby.mode.load_test,
        )
        link.send(pb.ServerMessage(greeting=greeting).SerializeToString())

    def receive(self, data: bytes) -> None:
        link = self.caller.link
        try:
            message = pb.ClientMessage.FromString(data)
        except DecodeError:
            link.close(pb.CLOSE_CODE_MALFORMED, "These bytes are not a ClientMessage.")
            return
        if message.id and message.HasField("ping"):  # about the link alone, so it waits for nothing
            link.send(pb.ServerMessage(reply=pb.Reply(id=message.id, done=pb.Done())).SerializeToString())
        elif self._backlog is None:
            self._handle(message)
        elif len(self._backlog) + 1 < self._context.limits.pending_requests:
            self._backlog.append(message)
        else:
            link.close(pb.CLOSE_CODE_FLOODING, "Too many requests are awaiting their replies.")

    def closed(self) -> None:
        self.caller.open = False
        if self.caller.visitor is not None:
            self._context.lobby.depart(self.caller.visitor)

    def _handle(self, message: pb.ClientMessage) -> None:
        call = Call(message.id, self.caller, self._context)
        try:
            waiting = self._dispatch(call, message)
        except Exception as fault:
            self._refuse(call, fault)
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
        if store.failing:
            raise unavailable()
        if caller.welcomed_through:
            store.insist(results.mark_told, call.visitor.account_id, caller.welcomed_through)
            caller.welcomed_through = 0
        return HANDLERS[kind](call, getattr(message, kind))

    async def _finish(self, call: Call, waiting: Coroutine[Any, Any, None]) -> None:
        try:
            await waiting
        except Exception as fault:
            self._refuse(call, fault)
        backlog, self._backlog = self._backlog or [], None
        for message in backlog:
            if self._backlog is None:
                self._handle(message)
            else:
                self._backlog.append(message)

    def _refuse(self, call: Call, fault: Exception) -> None:
        counters = self._context.lobby.services.counters
        if not isinstance(fault, Refusal):
            log.error("A request failed", exc_info=fault)
            counters.faults += 1
            fault = Refusal(pb.ERROR_CODE_INTERNAL, "The server failed; its log says why.")
        counters.refusals[fault.code] += 1
        reply = pb.Reply(id=call.id, error=fault.to_error())
        if fault.code == pb.ERROR_CODE_STORAGE_UNAVAILABLE:  # the outbox is the very thing that is stuck
            self.caller.link.send(pb.ServerMessage(reply=reply).SerializeToString())
        else:
            call.answer(reply)
