"""The commands of an admin (巫师) who runs games. The server decides who is one."""

import re
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import TEMPORARY, ClientError
from teahouse_client.organiser import FINAL_TABLE
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.commands.consent import with_consent
from teahouse_terminal.i18n import PartySay, Say, explain
from teahouse_terminal.party.bobing_export import export
from teahouse_terminal.party.party_lookup import find_party, is_party_table, match_table, table_name
from teahouse_terminal.places.room_lookup import find_room, find_table, own_table
from teahouse_terminal.text.columns import listed
from teahouse_terminal.text.marks import player_name
from teahouse_terminal.typed.parsing import Command, normalised
from teahouse_terminal.typed.player_argument import AmbiguousName, Reading, readings
from teahouse_terminal.typed.times import read_since
from teahouse_terminal.ui.overview import party_overview, rooms_overview
from teahouse_terminal.ui.screen import Screen
from teahouse_terminal.ui.table_panel import names_of, room_name

_ALL = ("all", "全部")
_CANNOT_BEGIN = (pb.ERROR_CODE_TOO_FEW_PLAYERS, pb.ERROR_CODE_NO_GAME, pb.ERROR_CODE_PAUSED)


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
            "stopbp": self._stop,
            "finish": partial(self._finish, True),
            "unfinish": partial(self._finish, False),
            "overview": self._overview,
            "export": self._export,
        }

    async def _room_or_all(self, word: str) -> str | None:
        return None if normalised(word) in ("", *_ALL) else (await find_room(self._client, word)).room.id

    async def _set_rewards(self, on: bool, word: str) -> None:
        room_id = await self._room_or_all(word)
        await self._admin.set_rewards(on, room_id)
        self._screen.show((Say.DID_START if on else Say.DID_STOP)(room=room_id or Say.EVERY_ROOM()))

    async def _set_paused(self, on: bool, word: str) -> None:
        party = await find_party(self._client)
        if party and (table := match_table(party, word)):
            await self._admin.party.set_paused(on, table.number)
            place = table_name(party, table.number)
        else:
            room_id = await self._room_or_all(word)
            await self._admin.set_paused(on, room_id)
            if party and room_id is None:
                await self._admin.party.set_paused(on)
            place = room_id or Say.EVERY_ROOM()
        self._screen.show((Say.DID_PAUSE if on else Say.DID_RESUME)(room=place))

    async def _begin(self, word: str) -> None:
        """Also a seated player's own command, which needs no role outside a party."""
        client = self._client
        if normalised(word) in _ALL:
            await self._begin_all()
            return
        party = await find_party(client) if word or is_party_table(own_table(client).room.id) else None
        if party and (chosen := match_table(party, word or own_table(client).room.id)):
            await with_consent(self._admin.party, self._screen, lambda each: each.begin(chosen.number))
            self._screen.show(Say.DID_BEGIN(room=table_name(party, chosen.number)))
            return
        table = await find_table(client, word)
        own = client.table is not None and client.table.table_id == table.table_id
        if own and not (table.room.party and (await client.get_account()).admin):
            await client.begin()
        else:
            await self._admin.begin(table.table_id)
            self._screen.show(Say.DID_BEGIN(room=_label(table.room)))

    async def _begin_all(self) -> None:
        """Beside a party the rooms are begun one by one: beginning everywhere could include its final."""
        beginnings: list[Callable[[], Awaitable[None]]] = [self._admin.begin]
        if await find_party(self._client):
            waiting = [each for each in await self._idle_in_rooms() if not _has_played(each)]
            beginnings = [
                self._admin.party.begin,
                *(partial(self._admin.begin, each.table_id) for each in waiting),
            ]
        refusals = 0
        for begin in beginnings:
            try:
                await begin()
            except Refusal as refusal:
                if refusal.code not in _CANNOT_BEGIN:
                    raise
                refusals += 1
        await self._report_beginning()
        if refusals == len(beginnings):
            raise ClientError(PartySay.NONE_BEGUN())

    async def _idle_in_rooms(self) -> list[pb.TableSnapshot]:
        """With their last results, which the overview leaves out."""
        rooms = await self._client.rooms()
        ids = {each.room.id for each in rooms}
        idle = [
            each for each in await self._tables(rooms) if each.room.id in ids and not each.HasField("game")
        ]
        return [await self._client.look(each.table_id) for each in idle if each.seats]

    async def _report_beginning(self) -> None:
        idle = await self._idle_in_rooms()
        finished = [each.room.id for each in idle if _has_played(each)]
        waiting = [each.room.id for each in idle if not _has_played(each)]
        games = sum(each.games for each in await self._client.rooms() if not each.room.starts_when_ready)
        party = await find_party(self._client) or pb.Party()
        for table in party.tables:
            if table.status == pb.Party.STATUS_PLAYING:
                games += 1
            elif table.status == pb.Party.STATUS_FINISHED:
                finished.append(table_name(party, table.number))
            elif table.guests and table.number != FINAL_TABLE:
                waiting.append(table_name(party, table.number))
        self._screen.show(Say.DID_BEGIN_ALL(games=games))
        for sentence, names in ((PartySay.ALREADY_PLAYED, finished), (Say.NOT_BEGUN, waiting)):
            if names:
                self._screen.show(Text(sentence(rooms=listed(names)), "yellow"))

    async def _at_tables(self, word: str, act: Callable[[pb.TableSnapshot], Awaitable[str]]) -> None:
        """At one table; or with `all`, wherever a party's game is in progress."""
        if normalised(word) not in _ALL:
            self._screen.show(await act(await find_table(self._client, word)))
            return
        tables = await self._tables(await self._client.rooms())
        if not (playing := [each for each in tables if each.room.party and each.HasField("game")]):
            raise ClientError(PartySay.NONE_PLAYING())
        for table in playing:
            try:
                self._screen.show(await act(table))
            except Refusal as refusal:  # one table must not hold up the others
                self._screen.show(Text(f"{_label(table.room)}: {explain(refusal)}", "red"))

    async def _skip(self, word: str) -> None:
        async def skip(table: pb.TableSnapshot) -> str:
            names = listed(map(names_of(table), table.decision.seats))
            await self._admin.skip(table.table_id, table.decision.id)
            return Say.DID_SKIP(name=names, room=_label(table.room))

        await self._at_tables(word, skip)

    async def _stop(self, word: str) -> None:
        async def stop(table: pb.TableSnapshot) -> str:
            await self._admin.stop(table.table_id)
            return Say.DID_END(room=_label(table.room))

        await self._at_tables(word, stop)

    async def _finish(self, on: bool, word: str) -> None:
        async def finish(table: pb.TableSnapshot) -> str:
            await self._admin.auto_play(table.table_id, on)
            return (PartySay.DID_FINISH if on else PartySay.DID_UNFINISH)(room=_label(table.room))

        await self._at_tables(word, finish)

    async def _put_out(self, words: str) -> None:
        if not words:
            raise ClientError(Say.USAGE_KOUT())
        table, seat = await self._find_seat(words)
        name = seat.name
        await self._admin.put_out(table.table_id, seat.number)
        self._screen.show(Say.DID_PUT_OUT(name=name, room=_label(table.room)))

    async def _find_seat(self, words: str) -> tuple[pb.TableSnapshot, pb.Seat]:
        """A person's name wherever they sit; or a seat or name, and a room unless it is the admin's own."""
        everywhere, own = await self._tables(await self._client.rooms()), self._client.table
        found: dict[tuple[int, int], tuple[Reading, pb.TableSnapshot, pb.Seat]] = {}
        for reading in readings(words):
            name = normalised(reading.name)
            if reading.rest:
                try:
                    tables = [await find_table(self._client, reading.rest)]
                except ClientError:
                    continue
                except Refusal as refusal:
                    if refusal.code in TEMPORARY:
                        raise
                    continue
            else:
                by_name = reading.delimited or not name.isdecimal()
                tables = [each for each in everywhere if by_name and _seats_person(each, name)]
                tables = tables or ([own] if own else [])
            for table in tables:
                if seat := _seat_called(table, name, by_number=not reading.delimited):
                    found.setdefault((table.table_id, seat.number), (reading, table, seat))
        if len(found) > 1:
            meant = [reading._replace(name=seat.name) for reading, _, seat in found.values()]
            raise AmbiguousName("kout", meant)
        for _, table, seat in found.values():
            return table, seat
        if own is None and normalised(words).isdecimal():
            raise ClientError(Say.USAGE_KOUT())
        raise ClientError(Say.NO_SUCH_PLAYER(who=words[:40]))

    async def _tables(self, rooms: list[pb.RoomList.Entry]) -> list[pb.TableSnapshot]:
        """Those whose games somebody has to begin: the others run themselves."""
        games = dict.fromkeys(each.room.game for each in rooms if not each.room.starts_when_ready)
        if await find_party(self._client, pb.GetParty.DETAIL_UNSPECIFIED):
            games["bobing"] = None
        return [table for game in games for table in await self._admin.overview(game)]

    async def _overview(self, _: str) -> None:
        rooms = [each for each in await self._client.rooms() if not each.room.starts_when_ready]
        tables = await self._tables(rooms)
        lines = []
        if party := await find_party(self._client, pb.GetParty.DETAIL_ORGANISER):
            lines = party_overview(party)
            rooms = [each for each in rooms if each.players or each.room.party]
        if rooms or party is None:
            lines += rooms_overview(rooms, tables)
        self._screen.show_page(lines)

    async def _export(self, words: str) -> None:
        """Not split as a shell would, for Windows paths hold backslashes and spaces."""
        words, force = re.subn(r"(^|\s)--force(?=\s|$)", "", words)
        words, rooms = re.subn(r"(^|\s)--rooms(?=\s|$)", "", words)
        name, *since = re.split(r"(?:^|\s)--since(?:[\s=]|$)", words, maxsplit=1)
        if not (name := name.strip().strip("\"'")) or re.search(r"(^|\s)--", name):
            raise ClientError(Say.USAGE_EXPORT())
        path = Path(name).expanduser() if name.startswith(("~/", "~\\")) else Path(name)
        moment = read_since(since[0], datetime.now()) if since else None
        self._screen.show(await export(self._client, path, moment, force=bool(force), rooms=bool(rooms)))


def _label(room: pb.Room) -> str:
    """What the admin would type for it."""
    return room_name(room) if is_party_table(room.id) else room.id


def _has_played(table: pb.TableSnapshot) -> bool:
    return table.last_result.ending not in (pb.ENDING_UNSPECIFIED, pb.ENDING_VOID)


def _seats_person(table: pb.TableSnapshot, name: str) -> bool:
    return any(not seat.bot and normalised(seat.name) == name for seat in table.seats)


def _seat_called(table: pb.TableSnapshot, word: str, *, by_number: bool) -> pb.Seat | None:
    numbered = [seat for seat in table.seats if by_number and str(seat.number) == word]
    return next(
        iter(
            numbered
            or [seat for seat in table.seats if word in map(normalised, (seat.name, player_name(seat.name)))]
        ),
        None,
    )
