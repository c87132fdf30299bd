"""What each connection that follows the party is told."""

from collections.abc import Collection, Sequence
from functools import cache, partial
from typing import TypeAlias

from sqlalchemy import Connection, select, true

from teahouse_protocol import pb
from teahouse_server.api.request import ConnectionState
from teahouse_server.following import Follower, Followers, News
from teahouse_server.lobby.presence import Presence
from teahouse_server.lobby.services import Services
from teahouse_server.party import door, views
from teahouse_server.party.party import Party
from teahouse_server.party.standing import Standing
from teahouse_server.storage.schema import accounts

_Detail: TypeAlias = pb.GetParty.Detail.ValueType
_GUEST, _SCREEN = pb.GetParty.DETAIL_GUEST, pb.GetParty.DETAIL_SCREEN


class PartyFollowers:
    def __init__(self, services: Services, presence: Presence, party: Party) -> None:
        self._store = services.store
        self._party = party
        self._followers = Followers(services, presence, self._news_for)
        self.stop = self._followers.stop
        party.listeners.append(self._followers.changed)

    def follow(self, client: ConnectionState, detail: _Detail, shown: views.Views) -> None:
        told = shown.concerning(client.user.account_id if client.user else 0) if detail == _GUEST else None
        self._followers.follow(client, detail, told, looks=detail != _GUEST)

    async def _news_for(self, due: Sequence[Follower[_Detail]]) -> list[News[_Detail]]:
        admins = await self._store.read(_admins)
        standing = await self._party.standing()
        shown = views.Views(standing)
        in_full = cache(partial(_serialised, shown))
        news: list[News[_Detail]] = []
        for each in due:
            account_id = each.user.account_id if each.user else 0
            passes = account_id in admins or _passes_door(each, standing)
            if each.client.user is not each.user or not (passes or _is_listed(each, standing)):
                news.append((each, None, _pushed(views.invitation(standing.setup))))
            elif each.wish != _GUEST:
                if (data := in_full(each.wish)) != each.told:
                    news.append((each, data, data))
            elif (own := shown.concerning(account_id)) != each.told:
                news.append((each, own, _pushed(shown.for_guest(account_id, with_door_code=passes))))
        return news


def _admins(connection: Connection) -> Collection[int]:
    return set(connection.scalars(select(accounts.c.id).where(accounts.c.admin == true())))


def _passes_door(follower: Follower[_Detail], standing: Standing) -> bool:
    client = follower.client
    return follower.wish <= _SCREEN and (
        door.is_guest(client, standing) or door.knows_code(client, standing.setup)
    )


def _is_listed(follower: Follower[_Detail], standing: Standing) -> bool:
    """A guest who has been removed still hears of their own prizes."""
    return (
        follower.wish == _GUEST and follower.user is not None and follower.user.account_id in standing.guests
    )


def _serialised(shown: views.Views, detail: _Detail) -> bytes:
    return _pushed(shown.in_full(detail))


def _pushed(party: pb.Party) -> bytes:
    return pb.ServerMessage(party=party).SerializeToString()
