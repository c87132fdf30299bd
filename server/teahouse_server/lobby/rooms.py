"""The rooms that this server offers, their games, and the switches that admins have set on them."""

from collections.abc import Mapping, Sequence

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.storage.switches import Switches
from teahouse_server.table.game_api import Rules
from teahouse_server.table.room import Room


class Rooms:
    def __init__(self, rooms: Sequence[Room], games: Mapping[str, Rules]) -> None:
        self.by_id: Mapping[str, Room] = {room.id: room for room in rooms}
        self.games = games
        self._switches: dict[str, Switches] = {}

    def get(self, room_id: str) -> Room:
        if room_id not in self.by_id:
            raise Refusal(pb.ERROR_CODE_NO_SUCH_ROOM, f"There is no room {room_id!r:.40}.")
        return self.by_id[room_id]

    @property
    def switched(self) -> list[str]:
        """The rooms that have ever had a switch set, whether or not they still exist."""
        return list(self._switches)

    def switches(self, room_id: str) -> Switches:
        return self._switches.get(room_id, Switches())

    def set_switches(self, by_room: Mapping[str, Switches]) -> None:
        self._switches.update(by_room)
