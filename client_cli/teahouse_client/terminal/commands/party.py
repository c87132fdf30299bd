"""The commands of an admin (巫师) who runs games. The server decides who is one."""

import re
from datetime import datetime
from functools import partial
from pathlib import Path

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.i18n import Say, sanitised
from teahouse_client.terminal.games import display_of
from teahouse_client.terminal.games.bobing_export import export, read_since
from teahouse_client.terminal.parsing import Command, normalised
from teahouse_client.terminal.room_lookup import find_room, find_table
from teahouse_client.terminal.text import column
from teahouse_client.terminal.ui.screen import Screen
from teahouse_client.terminal.ui.table_panel import names_of
from teahouse_protocol import pb

_ALL = "all"
_OVERVIEW_COLUMNS = (11, 10, 13, 28, 7, 6)


class PartyCommands:
    def __init__(self, client: Client, screen: Screen) -> None:
        self._client = client
        self._admin = client.admin
        self._screen = screen
        self.commands: dict[str, Command] = {
            "start": partial(self._set_rewards, True),
            "stop": partial(self._set_rewards, False),
            "pause": partial(self._set_paused, True),
            "resume": partial(self._set_paused, False),
            "startbp": self._begin,
            "nextbp": self._skip,
            "kout": self._put_out,
            "kkout": self._put_out,
            "stopbp": self._stop,
            "overview": self._overview,
            "export": self._export,
        }

    async def _room_or_all(self, word: str) -> str | None:
        return None if normalised(word) in ("", _ALL) else (await find_room(self._client, word)).room.id

    async def _set_rewards(self, on: bool, word: str) -> None:
        room_id = await self._room_or_all(word)
        await self._admin.set_rewards(on, room_id)
        self._screen.show((Say.DID_START if on else Say.DID_STOP)(room=room_id or Say.EVERY_ROOM()))

    async def _set_paused(self, on: bool, word: str) -> None:
        room_id = await self._room_or_all(word)
        await self._admin.set_paused(on, room_id)
        self._screen.show((Say.DID_PAUSE if on else Say.DID_RESUME)(room=room_id or Say.EVERY_ROOM()))

    async def _begin(self, word: str) -> None:
        """Also a seated player's own command, which needs no role outside a party."""
        client = self._client
        if normalised(word) == _ALL:
            await self._admin.begin()
            rooms = [each for each in await client.rooms() if not each.room.starts_when_ready]
            self._screen.show(Say.DID_BEGIN_ALL(games=sum(each.games for each in rooms)))
            if waiting := [each.room.id for each in rooms if each.players and not each.games]:
                self._screen.show(Text(Say.NOT_BEGUN(rooms=", ".join(waiting)), "yellow"))
            return
        table = await find_table(client, word)
        own = client.table is not None and client.table.table_id == table.table_id
        if own and not (table.room.party and (await client.get_account()).admin):
            await client.begin()
        else:
            await self._admin.begin(table.table_id)
            self._screen.show(Say.DID_BEGIN(room=table.room.id))

    async def _skip(self, word: str) -> None:
        table = await find_table(self._client, word)
        names = ", ".join(map(names_of(table), table.decision.seats))
        await self._admin.skip(table.table_id, table.decision.id)
        self._screen.show(Say.DID_SKIP(name=names, room=table.room.id))

    async def _stop(self, word: str) -> None:
        table = await find_table(self._client, word)
        await self._admin.stop(table.table_id)
        self._screen.show(Say.DID_END(room=table.room.id))

    async def _put_out(self, words: str) -> None:
        if not words:
            raise ClientError(Say.USAGE_KOUT())
        table, seat = await self._find_seat(words)
        name = seat.name
        await self._admin.put_out(table.table_id, seat.number)
        self._screen.show(Say.DID_PUT_OUT(name=name, room=table.room.id))

    async def _find_seat(self, words: str) -> tuple[pb.TableSnapshot, pb.Seat]:
        """A person's name wherever they sit; or a seat or name, and a room unless it is the admin's own."""
        everywhere = await self._tables(await self._client.rooms())
        if not normalised(words).isdecimal():
            for table in everywhere:
                for seat in table.seats:
                    if not seat.bot and normalised(seat.name) == normalised(words):
                        return table, seat
        if (own := self._client.table) and (found := _seat_called(own, words)):
            return own, found
        who, _, room = normalised(words).rpartition(" ")
        if who:
            table = await find_table(self._client, room)
            if found := _seat_called(table, who):
                return table, found
        elif own is None and room.isdecimal():
            raise ClientError(Say.USAGE_KOUT())
        raise ClientError(Say.NO_SUCH_PLAYER(who=words[:40]))

    async def _tables(self, rooms: list[pb.RoomList.Entry]) -> list[pb.TableSnapshot]:
        """Those whose games somebody has to begin: the others run themselves."""
        games = dict.fromkeys(each.room.game for each in rooms if not each.room.starts_when_ready)
        return [table for game in games for table in await self._admin.overview(game)]

    async def _overview(self, _: str) -> None:
        rooms = [each for each in await self._client.rooms() if not each.room.starts_when_ready]
        tables = await self._tables(rooms)
        lines = [_overview_row(*Say.OVERVIEW_COLUMNS().split(","))]
        lines[0].stylize("bold")
        for entry in rooms:
            open_here = [table for table in tables if table.room.id == entry.room.id]
            lines += [overview_line(entry, table) for table in open_here or [pb.TableSnapshot()]]
        self._screen.show_page(lines)

    async def _export(self, words: str) -> None:
        """Not split as a shell would, for Windows paths hold backslashes and spaces."""
        words, force = re.subn(r"(^|\s)--force(?=\s|$)", "", words)
        name, *since = re.split(r"(?:^|\s)--since(?:[\s=]|$)", words, maxsplit=1)
        if not (name := name.strip().strip("\"'")) or re.search(r"(^|\s)--", name):
            raise ClientError(Say.USAGE_EXPORT())
        path = Path(name).expanduser() if name.startswith(("~/", "~\\")) else Path(name)
        moment = read_since(since[0], datetime.now()) if since else None
        self._screen.show(await export(self._client, path, moment, force=bool(force)))


def _seat_called(table: pb.TableSnapshot, word: str) -> pb.Seat | None:
    word = normalised(word)
    numbered = [seat for seat in table.seats if str(seat.number) == word]
    return next(iter(numbered or [seat for seat in table.seats if normalised(seat.name) == word]), None)


def overview_line(entry: pb.RoomList.Entry, table: pb.TableSnapshot) -> Text:
    room, names = entry.room, names_of(table)
    players = Text(f"{len(table.seats):2}")
    if offline := sum(not (seat.online or seat.bot) for seat in table.seats):
        players.append(Say.OVERVIEW_OFFLINE(count=offline), "red")
    state = Text(Say.OVERVIEW_WAITING() if table.seats else Say.EMPTY_SEAT(), "dim")
    rewards = Say.IS_ON() if entry.rewards else Say.IS_OFF()
    if display := display_of(table.view):
        state = display.summary(table.view, names)
        if entry.rewards and not table.status.rewards:
            rewards = Say.FROM_NEXT_GAME()
    return _overview_row(
        sanitised(room.id) if room.single_table or not table.table_id else f"#{table.table_id} {room.id}",
        players,
        ", ".join(map(names, table.decision.seats)),
        state,
        rewards,
        Text(Say.IS_PAUSED() if entry.paused or table.status.pause else "", "yellow"),
    )


def _overview_row(room: str, *cells: str | Text) -> Text:
    """A long id pushes its line out rather than lose the number that ends it."""
    first, *widths = _OVERVIEW_COLUMNS
    return Text(" ").join([Text(room.ljust(first)), *map(column, cells, widths)])
