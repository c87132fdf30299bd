"""Choosing a room from what the server offers, and sitting down in it."""

from dataclasses import dataclass

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.terminal.games import DISPLAYS
from teahouse_client.terminal.panel import stakes_of
from teahouse_client.words import Say
from teahouse_protocol import pb


@dataclass(frozen=True)
class Plan:
    """What the command line asked for."""

    game: str | None = None
    room: str | None = None
    seats: int | None = None
    games: int | None = None
    local: bool = False
    bots: bool = False
    fast: bool = False
    auto: bool = False
    clock: bool = False


def choose_room(rooms: list[pb.Room], plan: Plan) -> pb.Room:
    """The first room that fits, but one for coins or high stakes only when no other does."""
    fitting = [
        room
        for room in rooms
        if room.game in DISPLAYS
        and plan.game in (None, room.game)
        and plan.room in (None, room.id)
        and plan.seats in (None, room.seats)
        and (room.bots_allowed or not plan.bots)
    ]
    if not fitting:
        choices = (Say.ROOM_CHOICE(id=room.id, seats=room.seats, bots=_bots(room)) for room in rooms)
        raise ClientError(Say.NO_ROOM_FITS(rooms=", ".join(choices)))
    return min(fitting, key=lambda room: (room.stakes == pb.STAKES_COINS, room.stake))


async def sit_down(client: Client, plan: Plan) -> pb.TableSnapshot:
    room = choose_room([entry.room for entry in await client.rooms()], plan)
    return await client.sit(room.id, alone=plan.local, untimed=plan.local and not plan.clock)


def describe_room(entry: pb.RoomList.Entry) -> str:
    room = entry.room
    return Say.ROOM(
        id=room.id,
        name=room.name,
        seats=room.seats,
        stake=room.stake,
        stakes=stakes_of(room),
        bots=_bots(room),
        players=entry.players,
    )


def _bots(room: pb.Room) -> str:
    return Say.BOTS_ALLOWED() if room.bots_allowed else Say.NO_BOTS()
