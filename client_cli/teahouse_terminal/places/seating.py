"""Choosing a room from what the server offers, and sitting down in it."""

from dataclasses import replace
from functools import partial

from rich.cells import cell_len
from rich.text import Text

from teahouse_client.client import FEWEST_PLAYERS, Client
from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.games import DISPLAYS
from teahouse_terminal.i18n import Say, explain, sanitised
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.places.room_lookup import matching_rooms, require_room
from teahouse_terminal.text.columns import column, legible, listed
from teahouse_terminal.ui.table_panel import room_name, terms_of

USUAL_PLAYERS = 4  # bots included, where a game need not fill its table

# Someone else got there first, or the player is out of that room's game.
_TAKEN = (pb.ERROR_CODE_TABLE_FULL, pb.ERROR_CODE_GAME_IN_PROGRESS, pb.ERROR_CODE_OUT_OF_GAME)


def usual_game(rooms: list[pb.RoomList.Entry], options: PlayOptions) -> str:
    """The one asked for, or else the first that this server offers."""
    offered = {each.room.game for each in (matching_rooms(rooms, options.room) if options.room else rooms)}
    return options.game or min(DISPLAYS, key=lambda game: game not in offered)


def choose_rooms(rooms: list[pb.RoomList.Entry], options: PlayOptions) -> list[pb.Room]:
    """Those to try, the best first: coins and high stakes last, and of single tables the fullest."""
    if (word := options.room) is not None:
        of_the_game = matching_rooms([each for each in rooms if each.room.game == options.game], word)
        named = require_room(of_the_game or rooms, word, Say.NO_ROOM_OF_ID(id=word[:40]))
        options = replace(options, room=named.room.id)
    game = usual_game(rooms, options)
    fitting = [each for each in rooms if each.room.game == game and _fits(each, options)]
    if not fitting:
        offered = [each for each in rooms if each.room.game == game] or rooms
        choices = (
            Say.ROOM_CHOICE(id=each.room.id, seats=each.room.seats, bots=_bots(each)) for each in offered
        )
        raise ClientError(Say.NO_ROOM_FITS(rooms=listed(choices)))
    free = [each for each in fitting if options.room or _has_a_seat(each, options)]
    if not free:
        raise ClientError(Say.NO_ROOM_FREE())

    def rank(entry: pb.RoomList.Entry) -> tuple[bool, int, int]:
        room = entry.room
        return room.stakes == pb.STAKES_COINS, room.stake, -entry.players if room.single_table else 0

    return [each.room for each in sorted(free, key=rank)]


def _fits(entry: pb.RoomList.Entry, options: PlayOptions) -> bool:
    room = entry.room
    fewest = room.seats if room.starts_when_ready else FEWEST_PLAYERS
    return (
        options.room in (None, room.id)
        and fewest <= (options.seats or room.seats) <= room.seats
        and (not options.bots or (room.bots_allowed and (not entry.rewards or options.room is not None)))
    )


def _has_a_seat(entry: pb.RoomList.Entry, options: PlayOptions) -> bool:
    room = entry.room
    if not room.single_table:
        return True
    if options.local:
        return not entry.players
    return entry.players < room.seats and (not entry.games or (room.late_join and not entry.rewards))


async def sit_down(client: Client, options: PlayOptions) -> pb.TableSnapshot:
    sit = partial(
        client.sit, alone=options.local and options.room is None, untimed=options.local and not options.clock
    )
    for room in choose_rooms(await client.rooms(), options):
        try:
            return await sit(room.id)
        except Refusal as refusal:
            if refusal.code not in _TAKEN:
                raise
            cause = explain(refusal)
    raise ClientError(Say.TRY_LATER(cause=cause))


def players_wanted(room: pb.Room, options: PlayOptions) -> int:
    """How many to make up with bots."""
    return room.seats if room.starts_when_ready else min(room.seats, options.seats or USUAL_PLAYERS)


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
            [sanitised(room.id), legible(room.name), str(room.seats), terms, bots, f"{entry.players} {state}"]
        )
    widths = [max(map(cell_len, cells)) for cells in zip(*rows, strict=True)]
    lines = [Text(" ").join(map(column, row, widths)) for row in rows]
    lines[0].stylize("bold")
    return lines


def _bots(entry: pb.RoomList.Entry) -> str:
    return Say.BOTS_ALLOWED() if entry.room.bots_allowed and not entry.rewards else Say.NO_BOTS()
