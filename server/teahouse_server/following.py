"""Pushing a party or a tournament to the connections that follow it, once what they are told is stored."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from twisted.internet.defer import Deferred

from teahouse_protocol.refusal import Refusal
from teahouse_server.api.request import ConnectionState
from teahouse_server.lobby.presence import OnlineUser, Presence
from teahouse_server.lobby.services import Services
from teahouse_server.runtime import slices

GATHER_S = 0.25
"""Changes within this long go out together."""
LOOK_S = 1
"""Some changes are not announced, such as rolls and lost connections. They are looked for so often."""

Wish = TypeVar("Wish")


@dataclass(slots=True)
class Follower(Generic[Wish]):
    client: ConnectionState
    user: OnlineUser | None
    """As of the request."""
    wish: Wish
    """What they asked to follow."""
    told: object
    """Stands for what they know."""
    looks: bool
    """They are also told of changes that are not announced."""


News = tuple[Follower[Wish], object, bytes]
"""With the follower's next `told`, where None ends the following, and the message."""


class Followers(Generic[Wish]):
    def __init__(
        self,
        services: Services,
        presence: Presence,
        news_for: Callable[[Sequence[Follower[Wish]]], Awaitable[Iterable[News[Wish]]]],
    ) -> None:
        self._services = services
        self._presence = presence
        self._news_for = news_for
        self._following: dict[ConnectionState, Follower[Wish]] = {}
        self._changed = self._running = False

    def follow(self, client: ConnectionState, wish: Wish, told: object, *, looks: bool) -> None:
        self._following[client] = Follower(client, client.user, wish, told, looks)
        self._start()

    def stop(self, client: ConnectionState) -> None:
        self._following.pop(client, None)

    def changed(self) -> None:
        self._changed = True
        self._start()

    def _start(self) -> None:
        if self._following and not self._running:
            self._running = True
            self._services.clock.callLater(GATHER_S, self._wake, GATHER_S)

    def _wake(self, idle_s: float) -> None:
        if not self._changed and idle_s < LOOK_S:
            self._services.clock.callLater(GATHER_S, self._wake, idle_s + GATHER_S)
            return
        sockets = self._presence.sockets
        self._following = {
            client: each for client, each in self._following.items() if client.socket in sockets
        }
        due = [each for each in self._following.values() if self._changed or each.looks]
        self._changed = False
        Deferred.fromCoroutine(self._push(due))

    async def _push(self, due: list[Follower[Wish]]) -> None:
        try:
            if due and not self._services.node.halted:
                await self._send_changes(due)
        except Refusal:  # an outage
            self._changed = True
        finally:
            self._running = False
            self._start()

    async def _send_changes(self, due: list[Follower[Wish]]) -> None:
        for start in range(0, len(due), slices.SIZE):  # a slice to a commit, so that moves go between them
            news = list(await self._news_for(due[start : start + slices.SIZE]))
            if news or start + slices.SIZE < len(due):
                await self._services.store.flush()
            for each, told, data in news:
                if self._following.get(each.client) is each:
                    each.told = told
                    (each.client.user or each.client.socket).send(data)
                    if told is None:
                        self.stop(each.client)
