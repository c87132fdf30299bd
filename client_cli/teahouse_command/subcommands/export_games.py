"""`teahouse export-games`: a server's finished games as JSON Lines, through the public protocol."""

import argparse
import asyncio
from collections.abc import AsyncIterator, Callable
from datetime import datetime
from pathlib import Path

from teahouse_arena import games
from teahouse_arena.errors import ArenaError
from teahouse_arena.records import Record, record_file, server_record
from teahouse_client.client import Client, connect
from teahouse_client.net.dial import Dial
from teahouse_command import flags
from teahouse_command.asking import warn
from teahouse_command.bot_flags import MAX_COUNT, whole_number
from teahouse_command.flags import invitation_of, server_of
from teahouse_protocol import pb
from teahouse_terminal.players.identity import Identity
from teahouse_terminal.typed.parsing import sendable
from teahouse_terminal.typed.times import read_since


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_server(parser)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="the file to write")
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--game", choices=games.NAMES, help="the public games of this kind")
    which.add_argument("--room", type=sendable, metavar="ID", help="the games of this room")
    which.add_argument("--name", type=sendable, help="the games that this player took part in")
    which.add_argument("--id", type=sendable, help="one game")
    add("--since", metavar="WHEN", help="only games that ended since then, as for `teahouse export`")
    add("--games", type=whole_number(1), default=MAX_COUNT, metavar="N", help="only the newest N")
    add("--profile", help="read as this saved player, who also sees their own private games")
    flags.add_invitation(parser)
    flags.add_force(parser)


def run(args: argparse.Namespace) -> None:
    server, profiles = server_of(args)
    since = read_since(args.since, datetime.now()).timestamp() if args.since else 0
    if args.profile is None:
        identity = Identity.for_visit(profiles, warn)
    else:
        identity = Identity.for_subcommand(profiles, args.profile, warn)
        identity.player()
    identity.invitation = invitation_of(args)
    with record_file(args.file, force=args.force) as write:
        written = asyncio.run(_export(args, server, identity, since, write))
    print(f"Wrote {written} game{'s' * (written != 1)} to {args.file}.")


async def _export(
    args: argparse.Namespace, server: Dial, identity: Identity, since: float, write: Callable[[Record], None]
) -> int:
    written = 0
    async with await connect(server) as client:
        await identity.log_in(client)
        async for entry in _newest_first(client, args):
            if entry.ended_at < since or written == args.games:
                break
            write(server_record(entry.result, entry.ended_at))
            written += 1
    return written


async def _newest_first(client: Client, args: argparse.Namespace) -> AsyncIterator[pb.ResultList.Entry]:
    cursor, size = "", client.greeting.limits.page_size
    while True:
        page = await client.results(
            game=args.game, room_id=args.room, player=args.name, game_id=args.id, cursor=cursor, size=size
        )
        if args.room is not None and not cursor and not page.entries:
            await _check_room(client, args.room)
        for entry in page.entries:
            yield entry
        if not (cursor := page.next):
            return


async def _check_room(client: Client, room_id: str) -> None:
    """Only for a room with no games: one that has been closed may still have some."""
    rooms = [entry.room.id for entry in await client.rooms()]
    if room_id not in rooms:
        raise ArenaError(
            f"there is no room {room_id[:40]!r}, nor a game from one; the rooms are {', '.join(rooms)}"
        )
