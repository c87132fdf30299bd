"""Keeping a node out if one that is running has its URL, or other rooms."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from teahouse_server.cluster import leases
from teahouse_server.lobby.rooms import Rooms
from teahouse_server.settings.rooms import as_settings
from teahouse_server.storage.schema import nodes

RoomSettings = Mapping[str, Mapping[str, Any]]
"""By room, each setting's value under its dotted key."""

DIFFERENCES_SHOWN = 3


class Rival(NamedTuple):
    node_id: int
    commits: int
    reason: str


def rivals(connection: Connection, node_id: int, url: str, rooms: str) -> list[Rival]:
    """Among the nodes that joined earlier. One that is draining may have other rooms."""
    found = []
    for peer in connection.execute(select(nodes).where(nodes.c.id < node_id, leases.ALIVE)):
        if peer.url == url:
            reason = f"another node advertises {url}; give each node its own URL with --advertise"
            found.append(Rival(peer.id, peer.commits, reason))
        elif not peer.draining and (
            unlike := _differences(json.loads(rooms), json.loads(peer.room_settings))
        ):
            shown = "; ".join(f"{room}: {difference}" for room, difference in unlike[:DIFFERENCES_SHOWN])
            reason = (
                f"the node at {peer.url} has other rooms ({shown}); give every node the same rooms,"
                " and to change them, drain or stop the other nodes first"
            )
            found.append(Rival(peer.id, peer.commits, reason))
    return found


def yield_to_running(connection: Connection, node_id: int, found: Sequence[Rival]) -> str:
    """If one of them has committed since it was found, this node leaves, and the reason is returned."""
    for rival in found:
        if (connection.scalar(select(nodes.c.commits).filter_by(id=rival.node_id)) or 0) > rival.commits:
            leases.leave(connection, node_id)
            return rival.reason
    return ""


def room_settings(rooms: Rooms) -> str:
    """As JSON, with the defaults written out."""
    described = {}
    for room in rooms.by_id.values():
        rules, settings = rooms.games[room.game], as_settings(room)
        for section, defaults in (("durations", {}), ("clocks", rules.clocks), ("options", rules.options)):
            values = {**defaults, **settings.pop(section)}
            settings |= {f"{section}.{key}": value for key, value in values.items()}
        described[room.id] = settings
    return json.dumps(described)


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
