"""Finding a table: the rooms and their tables, a seat, a private table, or a game to watch."""

import re
from dataclasses import replace

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.games import DISPLAYS, GAME_ALIASES
from teahouse_terminal.i18n import Say, sanitised
from teahouse_terminal.i18n.language import Language, current_language
from teahouse_terminal.i18n.not_understood import TypedSay
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.party.party_lookup import find_party, match_table
from teahouse_terminal.places.entrant import Entrant
from teahouse_terminal.places.party_guest import PartyGuest, goes_to_party
from teahouse_terminal.places.room_lookup import (
    find_room,
    is_code,
    match_room,
    names_a_table,
    party_table_id,
    spoken_table_number,
    table_number,
)
from teahouse_terminal.places.room_watcher import RoomWatcher
from teahouse_terminal.places.seating import list_rooms, players_wanted, sit_down, usual_game
from teahouse_terminal.text.columns import column, legible, listed
from teahouse_terminal.text.marks import name_of
from teahouse_terminal.typed.links import place_in
from teahouse_terminal.typed.parsing import Command, normalised
from teahouse_terminal.ui.pager import PAGE_ITEMS, Pager
from teahouse_terminal.ui.screen import Screen
from teahouse_terminal.ui.table_panel import describe_place, room_name

_BARE_CODE = re.compile("[2-9a-hj-np-z]{6}")  # no code has an I or an O, as most mistyped commands do
_SETTING = re.compile("(seats|stake|turn|人数|底分|限时)=([0-9]{1,6})")
_NUMERALS = {"两": 2} | {numeral: number for number, numeral in enumerate("二三四五六七八九十", 2)}
_SETTING_NAMES = {"人数": "seats", "底分": "stake", "限时": "turn"}


class LobbyCommands:
    def __init__(self, client: Client, screen: Screen, pager: Pager, options: PlayOptions) -> None:
        self._client = client
        self._screen = screen
        self._pager = pager
        self._options = options
        self._guest = PartyGuest(client, screen, options)
        self._entrant = Entrant(client, screen)
        self.room_watcher = RoomWatcher(client, screen, self._show_watched)
        self.commands: dict[str, Command] = {
            "rooms": self._rooms,
            "tables": self._tables,
            "join": self._join,
            "private": self._open_private,
            "watch": self._watch,
            **self._entrant.commands,
        }

    async def enter(self) -> None:
        """Goes where the command line said."""
        options = self._options
        if options.tournament:
            await self._entrant.enter(options.tournament)
        elif options.watch is not None:
            await self._watch(options.watch)
        elif options.code is not None:
            await self._on_seated(await self._client.join_private(normalised(options.code)))
        elif options.room and await names_a_table(self._client, options.room):
            await self._join(options.room)
        elif options.private:
            await self._open_private(f"seats={options.seats}" if options.seats else "")
        else:
            await self._sit_anywhere(options)

    async def _sit_anywhere(self, options: PlayOptions) -> None:
        if await goes_to_party(self._client, options):
            await self._join_party("")
        else:
            await self._on_seated(await sit_down(self._client, options))

    async def _join_party(self, word: str) -> None:
        if await self._guest.join(word) and (table := self._client.table):
            await self._on_seated(table, bots=False)

    async def prepare_to_play(self, *, bots: bool = True) -> None:
        """Adds the bots that the options ask for, and gets ready."""
        options, table = self._options, self._client.table
        if table and table.code and options.local and not options.auto:
            bots = False  # nobody asked for them, and the seats are for friends
        if bots and options.bots and table and table.room.bots_allowed and not table.status.rewards:
            await self._client.fill_with_bots(
                fast=options.fast,
                easy=options.easy,
                expert=options.expert,
                players=players_wanted(table.room, options),
            )
        if not options.auto:
            await self._client.ready()

    async def _on_seated(self, table: pb.TableSnapshot, *, bots: bool = True) -> None:
        await self._check_showable(table)
        self._screen.show(describe_place(table, Say.SEATED, Say.SEATED_IN_ROOM))
        if table.code:
            self._screen.show(Text(Say.YOUR_CODE(code=table.code), "bold green"))
        await self.prepare_to_play(bots=bots)

    async def _check_showable(self, table: pb.TableSnapshot) -> None:
        if table.room.game not in DISPLAYS:
            await self._client.leave()
            raise ClientError(Say.CANNOT_SHOW(game=table.room.game))

    def _require_no_seat(self) -> None:
        if (table := self._client.table) and table.your_seat:
            raise ClientError(Say.LEAVE_FIRST(room=room_name(table.room)))
        self.room_watcher.stop()

    async def _offered(self) -> list[pb.RoomList.Entry]:
        return [each for each in await self._client.rooms() if self._options.game in (None, each.room.game)]

    async def _rooms(self, _: str) -> None:
        self._screen.show_page(list_rooms(await self._offered()))

    async def _tables(self, word: str) -> None:
        rooms = [await find_room(self._client, word)] if word else await self._offered()
        ids = [each.room.id for each in rooms if each.tables]
        if not ids:
            raise ClientError(Say.NO_TABLES())
        by_id = {each.room.id: each.room for each in rooms}

        async def tables(cursor: str) -> tuple[list[Text], str]:
            """The cursor is a place in `ids`, and the server's own within that room."""
            number, _, within = cursor.partition(" ")
            place, lines = int(number or 0), list[Text]()
            while place < len(ids) and len(lines) < PAGE_ITEMS:
                page = await self._client.tables(ids[place], cursor=within, size=PAGE_ITEMS - len(lines))
                lines += [
                    _describe_table(each, by_id[ids[place]], max(map(len, ids))) for each in page.tables
                ]
                within = page.next
                place += not within
            return lines, f"{place} {within}" if place < len(ids) else ""

        await self._pager.show([Text(Say.TABLES(), "bold")], tables)

    async def _join(self, word: str) -> None:
        self._require_no_seat()
        word = place_in(word)
        client, options, plain = self._client, self._options, normalised(word)
        if number := table_number(word):
            await self._on_seated(await client.sit(number), bots=False)
        elif not word:
            await self._sit_anywhere(options)
        elif (game := GAME_ALIASES.get(plain, plain)) in DISPLAYS:
            await self._sit_anywhere(
                replace(options, game=game, room=None, seats=None, table="", door_code="")
            )
        elif match_table(await find_party(client), word):
            await self._join_party(word)
        elif number := spoken_table_number(word):
            await self._on_seated(await client.sit(number), bots=False)
        elif is_code(await client.rooms(), word):
            await self._on_seated(await client.join_private(plain), bots=False)
        else:
            room = (await find_room(client, word)).room
            if room.game not in DISPLAYS:
                raise ClientError(Say.CANNOT_SHOW(game=room.game))
            chosen = replace(
                options, game=room.game, room=room.id, seats=None, bots=options.bots and room.bots_allowed
            )
            await self._on_seated(await sit_down(client, chosen))

    async def join_by_code(self, text: str, quoted: str) -> None:
        """For a line that names no command, typed away from any table."""
        if place_in(text) != text:
            await self._join(text)
            return
        if not _BARE_CODE.fullmatch(text):
            raise ClientError(TypedSay.IN_LOBBY(text=quoted))
        try:
            table = await self._client.join_private(text)
        except Refusal as refusal:
            if refusal.code != pb.ERROR_CODE_NO_SUCH_TABLE:
                raise
            raise ClientError(TypedSay.NO_SUCH_CODE(text=quoted)) from None
        self.room_watcher.stop()
        await self._on_seated(table, bots=False)

    async def _open_private(self, words: str) -> None:
        self._require_no_seat()
        game, late, settings = usual_game(await self._client.rooms(), self._options), False, {}
        for word in _private_words(words):
            if GAME_ALIASES.get(word, word) in DISPLAYS:
                game = GAME_ALIASES.get(word, word)
            elif word in ("late", "中途加入"):
                late = True
            elif setting := _SETTING.fullmatch(word):
                settings[_SETTING_NAMES.get(setting[1], setting[1])] = int(setting[2])
            else:
                raise ClientError(Say.USAGE_PRIVATE(games="|".join(_game_names())))
        seats, stake, turn_s = (settings.get(name, 0) for name in ("seats", "stake", "turn"))
        if turn_s and not 5 <= turn_s <= 600:  # the server would answer in milliseconds
            raise ClientError(Say.BAD_TURN())
        untimed = self._options.local and not (self._options.clock or turn_s)
        table = await self._client.open_private(
            game, seats=seats, stake=stake, turn_s=turn_s, late_join=late, untimed=untimed
        )
        await self._on_seated(table)

    async def _watch(self, word: str) -> None:
        self._require_no_seat()
        word = place_in(word)
        client, plain = self._client, normalised(word)
        if word and (
            number := table_number(word) or await party_table_id(client, word) or spoken_table_number(word)
        ):
            await client.watch(number)
        elif GAME_ALIASES.get(plain, plain) not in DISPLAYS and is_code(await client.rooms(), word):
            await client.watch(code=plain)
        elif not self._screen.piped and (room := await self._room_of_one_table(plain)):
            self.room_watcher.start(room)
            return
        else:
            await client.watch(await self._table_to_watch(plain))
        await self._show_watched()

    async def _room_of_one_table(self, word: str) -> pb.Room | None:
        named = word and GAME_ALIASES.get(word, word) not in DISPLAYS
        entry = match_room(await self._client.rooms(), word) if named else None
        return entry.room if entry and entry.room.single_table else None

    async def _show_watched(self) -> None:
        if table := self._client.table:
            await self._check_showable(table)
            self._screen.show(describe_place(table, Say.WATCHING, Say.WATCHING_ROOM))
            self._screen.show_table()

    async def _table_to_watch(self, word: str) -> int:
        """In a room, of a game, or anywhere: a table in play, or else one that is filling."""
        if (game := GAME_ALIASES.get(word, word)) in DISPLAYS:
            rooms = [each for each in await self._client.rooms() if each.room.game == game]
        else:
            rooms = [await find_room(self._client, word)] if word else await self._offered()
        for entry in sorted(rooms, key=lambda each: not each.games):
            if entry.tables and (tables := (await self._client.tables(entry.room.id)).tables):
                return min(tables, key=lambda each: not each.playing).table_id
        raise ClientError(Say.NOTHING_TO_WATCH())


def _private_words(typed: str) -> list[str]:
    """With each setting as name=number, however it was said: 四人, 底分2, 限时 60 秒."""
    text = re.sub("[,、]", " ", normalised(typed))
    text = re.sub(r"(人数|底分|限时) ?[=:]? ?([0-9]+)(?: ?秒|人(?!数))?", r" \1=\2 ", text)
    text = re.sub(
        f"(?<![=0-9十二])([0-9]+|[{''.join(_NUMERALS)}]) ?个?人(?!数)",
        lambda said: f" 人数={_NUMERALS.get(said[1], said[1])} ",
        text,
    )
    for alias, game in GAME_ALIASES.items():
        if " " in alias:  # one name, though either word may be a game's
            text = text.replace(alias, game)
    return text.split()


def _game_names() -> list[str]:
    chinese = current_language() is Language.CHINESE
    return [display.aliases[0] if chinese else game for game, display in DISPLAYS.items()]


def _describe_table(entry: pb.TableList.Entry, room: pb.Room, id_columns: int) -> Text:
    state = Say.TABLE_OPEN if entry.open else Say.TABLE_PLAYING if entry.playing else Say.TABLE_FULL
    line = Text.assemble(
        column(legible(room.name), 13),
        " " * 6 if room.single_table else f" #{entry.table_id:<4}",
        f" {sanitised(room.id):{id_columns}} {len(entry.seats):2}/{room.seats:<2} ",
        column(Text(state(), "green" if entry.open else ""), 11),
        (f"{Say.TABLE_WATCHED(count=entry.spectators)}; " if entry.spectators else "", "dim"),
        listed(name_of(seat, admin=seat.admin) for seat in entry.seats),
    )
    return column(line, 80)
