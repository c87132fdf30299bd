"""Choosing a room from what the server offers, and sitting down in it."""

from dataclasses import dataclass
from functools import partial

from rich.cells import cell_len
from rich.text import Text

from teahouse_client.client import FEWEST_PLAYERS, Client
from teahouse_client.errors import ClientError
from teahouse_client.terminal.display import column, legible
from teahouse_client.terminal.games import DISPLAYS
from teahouse_client.terminal.panel import room_name, terms_of
from teahouse_client.words import Say, harmless, why
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal

USUAL_PLAYERS = 4  # bots included, where a game need not fill its table

# Someone else got there first, or the player is out of that room's game.
_TAKEN = (pb.ERROR_CODE_TABLE_FULL, pb.ERROR_CODE_GAME_IN_PROGRESS, pb.ERROR_CODE_OUT_OF_GAME)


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
    easy: bool = False
    auto: bool = False
    clock: bool = False
    no_seat: bool = False
    private: bool = False
    code: str | None = None
    watch: str | None = None
    """What to watch; empty for any game."""


def usual_game(rooms: list[pb.RoomList.Entry], plan: Plan) -> str:
    """The one asked for, or else the first that this server offers."""
    offered = {each.room.game for each in rooms if plan.room in (None, each.room.id)}
    return plan.game or min(DISPLAYS, key=lambda game: game not in offered)


def choose_rooms(rooms: list[pb.RoomList.Entry], plan: Plan) -> list[pb.Room]:
    """Those to try, the best first: coins and high stakes last, and of single tables the fullest."""
    if plan.room is not None and all(each.room.id != plan.room for each in rooms):
        raise ClientError(Say.NO_ROOM_OF_ID(id=plan.room[:40]))
    game = usual_game(rooms, plan)
    fitting = [each for each in rooms if each.room.game == game and _fits(each, plan)]
    if not fitting:
        offered = [each for each in rooms if each.room.game == game] or rooms
        choices = (
            Say.ROOM_CHOICE(id=each.room.id, seats=each.room.seats, bots=_bots(each)) for each in offered
        )
        raise ClientError(Say.NO_ROOM_FITS(rooms=", ".join(choices)))
    free = [each for each in fitting if plan.room or _has_a_seat(each, plan)]
    if not free:
        raise ClientError(Say.NO_ROOM_FREE())

    def rank(entry: pb.RoomList.Entry) -> tuple[bool, int, int]:
        room = entry.room
        return room.stakes == pb.STAKES_COINS, room.stake, -entry.players if room.single_table else 0

    return [each.room for each in sorted(free, key=rank)]


def _fits(entry: pb.RoomList.Entry, plan: Plan) -> bool:
    room = entry.room
    fewest = room.seats if room.starts_when_ready else FEWEST_PLAYERS
    return (
        plan.room in (None, room.id)
        and fewest <= (plan.seats or room.seats) <= room.seats
        and (not plan.bots or (room.bots_allowed and (not entry.rewards or plan.room is not None)))
    )


def _has_a_seat(entry: pb.RoomList.Entry, plan: Plan) -> bool:
    room = entry.room
    if not room.single_table:
        return True
    if plan.local:
        return not entry.players
    return entry.players < room.seats and (not entry.games or (room.late_join and not entry.rewards))


async def sit_down(client: Client, plan: Plan) -> pb.TableSnapshot:
    sit = partial(client.sit, alone=plan.local and plan.room is None, untimed=plan.local and not plan.clock)
    for room in choose_rooms(await client.rooms(), plan):
        try:
            return await sit(room.id)
        except Refusal as refusal:
            if refusal.code not in _TAKEN:
                raise
            cause = why(refusal)
    raise ClientError(Say.TRY_LATER(cause=cause))


def players_wanted(room: pb.Room, plan: Plan) -> int:
    """How many to make up with bots."""
    return room.seats if room.starts_when_ready else min(room.seats, plan.seats or USUAL_PLAYERS)


def describe_room(entry: pb.RoomList.Entry) -> str:
    room = entry.room
    line = Say.ROOM(
        id=room.id,
        name=room_name(room),
        seats=room.seats,
        terms=terms_of(room, entry.rewards),
        bots=_bots(entry),
        players=entry.players,
    )
    if entry.paused:
        return f"{line}, {Say.IS_PAUSED()}"
    return f"{line}, {Say.HAS_BEGUN()}" if room.single_table and entry.games else line


def list_rooms(rooms: list[pb.RoomList.Entry]) -> list[Text]:
    """In columns. An id is never cut short, since it is what the player types."""
    rows = [Say.ROOM_COLUMNS().split(",")]
    for entry in rooms:
        room = entry.room
        state = (
            Say.IS_PAUSED() if entry.paused else Say.HAS_BEGUN() if room.single_table and entry.games else ""
        )
        bots = Say.YES() if room.bots_allowed and not entry.rewards else Say.NO()
        terms = terms_of(room, entry.rewards)
        rows.append(
            [harmless(room.id), legible(room.name), str(room.seats), terms, bots, f"{entry.players} {state}"]
        )
    widths = [max(map(cell_len, cells)) for cells in zip(*rows, strict=True)]
    lines = [Text(" ").join(map(column, row, widths)) for row in rows]
    lines[0].stylize("bold")
    return lines


def _bots(entry: pb.RoomList.Entry) -> str:
    return Say.BOTS_ALLOWED() if entry.room.bots_allowed and not entry.rewards else Say.NO_BOTS()
