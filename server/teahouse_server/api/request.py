"""One request being handled, and all that a handler may use."""

from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from msgspec import Struct
from sqlalchemy import Connection
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.rate_limits import ITEMS_PER_UNIT, USUAL, RateLimits
from teahouse_server.api.request_queue import RequestQueue
from teahouse_server.lobby.deployment import Deployment
from teahouse_server.lobby.listings import Listings
from teahouse_server.lobby.open_tables import OpenTables
from teahouse_server.lobby.outbox import ClientSocket
from teahouse_server.lobby.presence import OnlineUser, Presence
from teahouse_server.lobby.rooms import Rooms
from teahouse_server.lobby.seating import Seating
from teahouse_server.lobby.services import Services
from teahouse_server.settings.schema import Access, Club, Limits, Mode
from teahouse_server.storage.accounts import with_reason
from teahouse_server.storage.paging import USUAL_SIZE, Paging

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Context(Services):
    """What all connections share. A feature's own state is bound to its routes, and is not here."""

    presence: Presence
    rooms: Rooms
    tables: OpenTables
    seating: Seating
    deployment: Deployment
    listings: Listings
    rate_limits: RateLimits
    queue: RequestQueue
    routes: Mapping[str, "Route"]
    limits: Limits
    access: Access
    club: Club
    mode: Mode
    random_bytes: Callable[[int], bytes]
    may_see_party: Callable[[Connection, "ConnectionState"], bool]
    """Its tables and their results."""


@dataclass(slots=True, eq=False)
class ConnectionState:
    """What a connection has established about itself."""

    socket: ClientSocket
    address: str
    claimed_address: str | None = None
    """Behind a proxy that is not known to tell the truth, what it says; empty if it says nothing."""
    user: OnlineUser | None = None
    is_screen: bool = False
    """It shows a party or a tournament, and needs no login."""
    door_code: str = ""
    """The party's, if it has given that."""
    registered: bool = False
    declared_bot: bool = False
    to_redirect: bool = False
    """It has asked a development server to redirect its next request."""
    welcomed_through: int = 0
    """The row of the last missed result in the Welcome, if it had any."""


class Request(Struct):
    id: int
    client: ConnectionState
    context: Context

    @property
    def user(self) -> OnlineUser:
        assert self.client.user is not None  # dispatch has checked
        return self.client.user

    @property
    def still_connected(self) -> bool:
        return self.client.socket in self.context.presence.sockets

    def done(self) -> pb.Reply:
        return pb.Reply(id=self.id, done=pb.Done())

    def answer(self, reply: pb.Reply) -> None:
        if self.client.user is None:
            self.answer_at_once(reply)
        else:
            reply.id = self.id
            self.client.user.answer(reply)

    def answer_at_once(self, reply: pb.Reply) -> None:
        """For a reply that reflects no table."""
        reply.id = self.id
        self.client.socket.send(pb.ServerMessage(reply=reply).SerializeToString())

    async def answer_once_stored(self, reply: pb.Reply) -> None:
        """For a reply that reflects tables other than the user's own."""
        await self.context.store.flush()
        self.answer(reply)

    def read(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kw: P.kwargs
    ) -> Deferred[T]:
        """Work that writes nothing. It waits for a commit only if its reply would, and must reflect it."""
        store, user = self.context.store, self.client.user
        return (store.run if user and user.awaits_a_commit else store.read)(work, *args, **kw)

    def read_timed(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kw: P.kwargs
    ) -> Deferred[T]:
        """As `read`, for work whose cost no weight could foretell: the server's budget pays what it takes."""
        with self.context.queue.timing():
            return self.read(work, *args, **kw)

    def charge(self, weight: int) -> None:
        """For a request that turns out to cost more than its kind usually does."""
        context, client = self.context, self.client
        if weight > 0 and context.rate_limits.charge(client.socket, client.address, weight) is not None:
            context.queue.spend(weight)

    def give_back(self, weight: int) -> None:
        """For one that turns out to cost less. The server's own budget is left as it is."""
        if weight > 0:
            self.context.rate_limits.refund("requests", self.client.socket, weight)
            self.context.rate_limits.refund("requests_per_address", self.client.address, weight)

    async def queue_for(self, weight: int) -> None:
        """As `charge`, but waiting for a turn before the work, so that many such do not start together."""
        context, client = self.context, self.client
        position = context.rate_limits.charge(client.socket, client.address, weight)
        if position is not None and (turn := context.queue.enter(position, weight)) is not None:
            await turn

    def check_registered(self) -> None:
        if self.context.access.needs_password and not self.client.registered:
            raise Refusal(
                pb.ERROR_CODE_REGISTRATION_NEEDED,
                "This server is for registered players; set a password first.",
            )

    def check_may_speak(self, rate: str) -> None:
        self.check_registered()
        if (left_s := self.user.muted_until - self.context.epoch()) > 0:
            raise Refusal(
                pb.ERROR_CODE_MUTED,
                with_reason("An admin has muted you.", self.user.mute_reason),
                wait_seconds=left_s,
                reason=self.user.mute_reason,
            )
        self.context.rate_limits.take(rate, self.user.account_id)

    def paging(self, page: pb.Page) -> Paging:
        paging = Paging.of(page, self.context.limits.page_size)
        self.charge((paging.size - USUAL_SIZE) // ITEMS_PER_UNIT)
        return paging


class Route(NamedTuple):
    handler: Callable[[Request, Any], Coroutine[Any, Any, None] | None]
    """Takes a request and its body. Sees to it that the request is answered once, or raises `Refusal`."""
    weight: int = USUAL
    """Against the rate limits."""
    before_login: bool = False
    lets_moves_by: bool = False
    """It bears on no move, so one that comes while it waits need not wait too."""
    while_stalled: bool = False
    """It only reads, and is served however long a commit to SQLite takes."""
