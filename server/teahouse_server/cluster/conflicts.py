"""Warning of nodes whose settings conflict: one URL for two of them, or rooms that differ."""

import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, case, select

from teahouse_server.cluster.leases import ALIVE, LEASE_S
from teahouse_server.lobby.rooms import Rooms
from teahouse_server.settings.rooms import as_settings
from teahouse_server.storage.schema import nodes

log = logging.getLogger(__name__)

RoomSettings = Mapping[str, Mapping[str, Any]]
"""By room, each setting's value under its dotted key."""


@dataclass(frozen=True, slots=True)
class Peer:
    id: int
    url: str
    rooms: str | None
    """None if it has been compared already."""


def running_peers(connection: Connection, node_id: int, compared: frozenset[int]) -> list[Peer]:
    """Those that have renewed their leases since this node joined, which a killed predecessor has not."""
    own = nodes.alias()
    since = select(own.c.steady_since).where(own.c.id == node_id).scalar_subquery()
    peers = select(nodes.c.id, nodes.c.url, case((nodes.c.id.not_in(compared), nodes.c.room_settings))).where(
        nodes.c.id != node_id, ALIVE, nodes.c.lease_ends > since + LEASE_S
    )
    return [Peer(*row) for row in connection.execute(peers.order_by(nodes.c.id))]


class Conflicts:
    def __init__(self, rooms: Rooms) -> None:
        self.published_rooms = json.dumps(_effective_settings(rooms))
        self.compared: frozenset[int] = frozenset()

    def warn(self, url: str, peers: list[Peer]) -> None:
        """Once for each peer."""
        for peer in peers:
            if peer.id in self.compared:
                continue
            if peer.url == url:
                log.warning(
                    "Another node advertises this node's URL, so players cannot be sent to their tables; "
                    "give each node its own with --advertise",
                    extra={"url": url, "other_node": peer.id},
                )
            if peer.rooms is not None:
                for room, difference in _differences(
                    json.loads(self.published_rooms), json.loads(peer.rooms)
                ):
                    log.warning(
                        "A room differs on another node, so players may not get what was listed; "
                        "give every node the same rooms",
                        extra={"room": room, "difference": difference, "other_url": peer.url},
                    )
        self.compared = frozenset(peer.id for peer in peers)


def _effective_settings(rooms: Rooms) -> RoomSettings:
    described = {}
    for room in rooms.by_id.values():
        rules, settings = rooms.games[room.game], as_settings(room)
        for section, defaults in (("durations", {}), ("clocks", rules.clocks), ("options", rules.options)):
            values = {**defaults, **settings.pop(section)}
            settings |= {f"{section}.{key}": value for key, value in values.items()}
        described[room.id] = settings
    return described


def _differences(here: RoomSettings, there: RoomSettings) -> list[tuple[str, str]]:
    found = [(room, "only here") for room in here if room not in there]
    found += [(room, "only there") for room in there if room not in here]
    for room in here.keys() & there.keys():
        unequal = [
            f"{key} is {value} here and {there[room][key]} there"
            for key, value in here[room].items()
            if there[room].get(key, value) != value
        ]
        if unequal:
            found.append((room, "; ".join(unequal)))
    return sorted(found)
