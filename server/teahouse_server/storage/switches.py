"""The switches that admins set on rooms."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, select, text, update

from teahouse_server.storage.schema import switches

_ADD_SWITCHES = text(
    "INSERT INTO switches (room_id, rewards, paused) VALUES (:room_id, :rewards, :paused)"
    " ON CONFLICT DO NOTHING"
)


class Switches(NamedTuple):
    rewards: bool = False
    paused: bool = False


def load(connection: Connection) -> dict[str, Switches]:
    return {room_id: Switches(*values) for room_id, *values in connection.execute(select(switches))}


def save(connection: Connection, room_ids: Iterable[str], values: Mapping[str, bool]) -> None:
    """Only those named: another node may just have set the rest."""
    for room_id in sorted(room_ids):
        connection.execute(_ADD_SWITCHES, {"room_id": room_id, **Switches()._asdict()})
        connection.execute(update(switches).where(switches.c.room_id == room_id).values(**values))
