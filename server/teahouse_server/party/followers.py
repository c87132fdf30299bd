"""Pushing the party to the connections that follow it."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, partial

from sqlalchemy import Connection, select, true
from twisted.internet.defer import Deferred

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.api.request import ConnectionState
from teahouse_server.lobby.presence import OnlineUser, Presence
from teahouse_server.lobby.services import Services
from teahouse_server.party import door, views
from teahouse_server.party.party import Party
from teahouse_server.party.standing import Standing
from teahouse_server.runtime import slices
from teahouse_server.storage.schema import accounts

GATHER_S = 0.25
"""Changes within this long go out together."""
LOOK_S = 1
"""Rolls and lost connections change only what screens and the organiser see, and are looked for so often."""

_GUEST, _SCREEN = pb.GetParty.DETAIL_GUEST, pb.GetParty.DETAIL_SCREEN


@dataclass(slots=True)
class _Follower:
    client: ConnectionState
    user: OnlineUser | None
    detail: pb.GetParty.Detail.ValueType
    told: object = None


class Followers:
    def __init__(self, services: Services, presence: Presence, party: Party) -> None:
        self._services = services
        self._presence = presence
        self._party = party
        self._following: dict[ConnectionState, _Follower] = {}
        self._changed = self._running = False
        party.listeners.append(self._on_change)

    def follow(
        self, client: ConnectionState, detail: pb.GetParty.Detail.ValueType, shown: views.Views
    ) -> None:
        told = shown.concerning(client.user.account_id if client.user else 0) if detail == _GUEST else None
        self._following[client] = _Follower(client, client.user, detail, told)
        self._start()

    def stop(self, client: ConnectionState) -> None:
        self._following.pop(client, None)

    def _on_change(self) -> None:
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
        due = [each for each in self._following.values() if self._changed or each.detail != _GUEST]
        self._changed = False
        Deferred.fromCoroutine(self._push(due))

    async def _push(self, due: list[_Follower]) -> None:
        try:
            if due and not self._services.node.halted:
                await self._send_changes(due)
        except Refusal:  # an outage
            self._changed = True
        finally:
            self._running = False
            self._start()

    async def _send_changes(self, due: list[_Follower]) -> None:
        store = self._services.store
        admins = await store.read(_admins)
        messages: list[tuple[_Follower, object, bytes]] = []
        for start in range(0, len(due), slices.SIZE):  # a slice to a commit, so that rolls go between them
            standing = await self._party.standing()
            shown = views.Views(standing)
            in_full = cache(partial(_serialised, shown))
            messages.clear()
            for each in due[start : start + slices.SIZE]:
                account_id = each.user.account_id if each.user else 0
                passes = account_id in admins or _passes_door(each, standing)
                if each.client.user is not each.user or not (passes or _is_listed(each, standing)):
                    messages.append((each, None, _pushed(views.invitation(standing.setup))))
                elif each.detail != _GUEST:
                    if (data := in_full(each.detail)) != each.told:
                        messages.append((each, data, data))
                elif (news := shown.concerning(account_id)) != each.told:
                    messages.append((each, news, _pushed(shown.for_guest(account_id, with_door_code=passes))))
            if messages or start + slices.SIZE < len(due):
                await store.flush()
            for each, told, data in messages:
                if self._following.get(each.client) is each:
                    each.told = told
                    (each.client.user or each.client.socket).send(data)
                    if told is None:
                        self.stop(each.client)


def _admins(connection: Connection) -> Collection[int]:
    return set(connection.scalars(select(accounts.c.id).where(accounts.c.admin == true())))


def _passes_door(follower: _Follower, standing: Standing) -> bool:
    client = follower.client
    return follower.detail <= _SCREEN and (
        door.is_guest(client, standing) or door.knows_code(client, standing.setup)
    )


def _is_listed(follower: _Follower, standing: Standing) -> bool:
    """A guest who has been removed still hears of their own prizes."""
    return (
        follower.detail == _GUEST
        and follower.user is not None
        and follower.user.account_id in standing.guests
    )


def _serialised(shown: views.Views, detail: pb.GetParty.Detail.ValueType) -> bytes:
    return _pushed(shown.in_full(detail))


def _pushed(party: pb.Party) -> bytes:
    return pb.ServerMessage(party=party).SerializeToString()
