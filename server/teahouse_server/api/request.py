"""One request being handled, and all that a handler may use."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.passwords import Passwords
from teahouse_server.api.rate_limits import RateLimits
from teahouse_server.lobby.lobby import Lobby
from teahouse_server.lobby.usher import Usher
from teahouse_server.lobby.venue import Venue
from teahouse_server.lobby.visitor import Link, Visitor
from teahouse_server.settings.schema import Limits
from teahouse_server.storage.group_commit import Store
from teahouse_server.storage.paging import Paging


@dataclass(frozen=True, slots=True)
class Context:
    """What all connections share."""

    lobby: Lobby
    venue: Venue
    usher: Usher
    passwords: Passwords
    limits: Limits
    rate_limits: RateLimits
    title: Callable[[int], str]
    random_bytes: Callable[[int], bytes]

    @property
    def store(self) -> Store:
        return self.lobby.services.store

    def epoch(self) -> int:
        return self.lobby.services.epoch()


@dataclass(slots=True, eq=False)
class Caller:
    """What a connection has established about itself."""

    link: Link
    address: str
    open: bool = True
    visitor: Visitor | None = None
    token_digest: bytes = b""
    welcomed_through: int | None = None
    """If the Welcome had news, its last missed result (or 0), until a request shows that it arrived."""

    def leave(self, context: Context) -> None:
        if self.visitor is not None:
            context.lobby.depart(self.visitor)
            context.venue.check_out(self.visitor.account_id, self.visitor.visit)


class Call(Struct):
    id: int
    caller: Caller
    context: Context

    @property
    def visitor(self) -> Visitor:
        assert self.caller.visitor is not None  # dispatch has checked
        return self.caller.visitor

    def done(self) -> pb.Reply:
        return pb.Reply(id=self.id, done=pb.Done())

    def answer(self, reply: pb.Reply) -> None:
        if self.caller.visitor is None:
            self.answer_at_once(reply)
        else:
            reply.id = self.id
            self.caller.visitor.answer(reply)

    def answer_at_once(self, reply: pb.Reply) -> None:
        """For a reply that reflects no table."""
        reply.id = self.id
        self.caller.link.send(pb.ServerMessage(reply=reply).SerializeToString())

    def charge(self, weight: int) -> None:
        """For a request that turns out dearer than its kind usually is."""
        self.context.rate_limits.charge(self.caller.link, self.caller.address, weight)

    def check_may_speak(self, rate: str) -> None:
        if self.visitor.muted_until > self.context.epoch():
            raise Refusal(pb.ERROR_CODE_MUTED, "An admin has muted you.")
        self.context.rate_limits.take(rate, self.visitor.account_id)

    async def answer_once_stored(self, reply: pb.Reply) -> None:
        """For a reply that reflects tables other than the caller's own."""
        await self.context.store.flush()
        self.answer(reply)

    def paging(self, page: pb.Page) -> Paging:
        return Paging.of(page, self.context.limits.page_size)


Handler = Callable[[Call, Any], Coroutine[Any, Any, None] | None]
"""Sees to it that the call is answered once, or raises `Refusal`."""
