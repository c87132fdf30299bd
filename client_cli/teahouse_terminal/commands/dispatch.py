"""Finds the command or move that a typed line names, and carries it out."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError, Closed, Unreachable
from teahouse_client.snapshot import own_decision, seat_at
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.commands.admin import admin_commands
from teahouse_terminal.commands.help import TOPICS, example_at, help_page
from teahouse_terminal.commands.lobby import LobbyCommands
from teahouse_terminal.commands.party_setup import SETTINGS
from teahouse_terminal.commands.player import PlayerCommands
from teahouse_terminal.commands.records import BOARDS, RecordCommands
from teahouse_terminal.commands.replay import ReplayCommands
from teahouse_terminal.commands.verify import VerifyCommand
from teahouse_terminal.games import DISPLAYS, display_for
from teahouse_terminal.i18n import AccountSay, Say, explain, sanitised
from teahouse_terminal.i18n.language import Language, set_language
from teahouse_terminal.i18n.not_understood import TypedSay
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.places.first_room import FirstRoom
from teahouse_terminal.players.identity import Identity
from teahouse_terminal.typed.parsing import Command, normalised, split_command
from teahouse_terminal.typed.vocabulary import ALIASES, COMMANDS
from teahouse_terminal.ui.completion import TabCompletion
from teahouse_terminal.ui.event_log import describe_account
from teahouse_terminal.ui.pager import Pager
from teahouse_terminal.ui.screen import Screen
from teahouse_terminal.ui.table_panel import alone_with_bots

HINTS_AT_ONCE = 8
_LANGUAGES = {"中文": "zh", "英文": "en", "英语": "en"}


class Dispatcher:
    """No command's name may be readable as cards: `t`, `q` and `s` are plays."""

    def __init__(self, client: Client, screen: Screen, options: PlayOptions, identity: Identity) -> None:
        self._client = client
        self._screen = screen
        self._options = options
        self._identity = identity
        self._hints_shown = (0, 0)  # the decision, and how many of its hints
        self._actions: dict[str, Callable[[], Awaitable[None]]] = {
            "": self._enter,
            "hint": self._hint,
            "ready": client.ready,
            "trustee": self._toggle_trustee,
            "trustee on": lambda: client.set_trustee(True),
            "trustee off": lambda: client.set_trustee(False),
            "bot": lambda: client.add_bot(fast=options.fast, easy=options.easy, expert=options.expert),
            "bots": lambda: client.fill_with_bots(
                fast=options.fast, easy=options.easy, expert=options.expert
            ),
            "unbot": self._dismiss_bot,
            "me": self._show_account,
            "register": self._register,
        }
        pager = Pager(screen)
        self.lobby = LobbyCommands(client, screen, pager, options)
        self._commands: dict[str, Command] = {
            "say": self._say,
            **self.lobby.commands,
            **RecordCommands(client, screen, pager, options).commands,
            **ReplayCommands(client, screen, pager).commands,
            **VerifyCommand(client, screen, identity.receipts).commands,
            **PlayerCommands(client, screen).commands,
            **admin_commands(client, screen, pager),
        }
        self._first_room = FirstRoom(client, screen, options)
        self._room_ids: list[str] = []
        screen.set_completion(TabCompletion(client, self._vocabulary))

    async def run(self, line: str) -> None:
        """Carries out a line, and shows why if that fails."""
        word, rest = split_command(line)
        text = f"{word} {normalised(rest)}".strip()
        try:
            if word == "help":
                self._screen.show_page(help_page(self._client, normalised(rest)))
            elif word == "lang":
                self._switch_language(normalised(rest))
            elif text == "table":
                self._screen.show_table()
            elif not self._client.online and not self._screen.piped:
                self._show_error(Say.NOT_CONNECTED())
            elif action := self._actions.get(text):
                await action()
            elif command := self._commands.get(word):
                await self._registering_if_needed(lambda: command(rest))
            elif self._first_room.asking:
                go = partial(self._commands[self._first_room.command], line.strip())
                await self._first_room.enter(lambda: self._registering_if_needed(go))
            else:
                await self._move(text, line.strip()[:40])
        except (Closed, Unreachable):
            raise
        except (Refusal, ClientError) as error:
            self._refused(error)

    async def enter_first_room(self) -> None:
        """Goes where the command line said."""
        await self._first_room.enter(lambda: self._registering_if_needed(self.lobby.enter))

    def _attended(self) -> bool:
        """A script's next line must never be taken for a password."""
        return not (self._screen.piped or self._options.auto)

    async def _registering_if_needed(self, act: Callable[[], Awaitable[None]]) -> None:
        try:
            await act()
        except Refusal as refusal:
            if refusal.code != pb.ERROR_CODE_REGISTRATION_NEEDED or not self._attended():
                raise
            self._screen.show(Text(AccountSay.REGISTER_NOW(), "yellow"))
            try:
                await self._register()
            except Refusal as refused_password:
                self._refused(refused_password)
            if not self._client.account.registered:
                raise
            await act()

    async def load_room_ids(self) -> None:
        """So that Tab can complete their ids without asking the server."""
        self._room_ids = [sanitised(each.room.id) for each in await self._client.rooms()]

    def _vocabulary(self, command: str) -> list[str]:
        if not command:
            names = (name for name in COMMANDS if " " not in name)
            return [*sorted(names), *(word for word in ALIASES if not word.isascii())]
        lists: dict[str, Iterable[str]] = {
            "ROOMS": self._room_ids,
            "GAMES": DISPLAYS,
            "TOPICS": TOPICS,
            "SETTINGS": SETTINGS,
            "BOARDS": BOARDS,
        }
        entry = COMMANDS.get(ALIASES.get(command, command))
        return [each for word in entry.offers.split() for each in lists.get(word, [word])] if entry else []

    def _show_error(self, sentence: str) -> None:
        self._screen.show(Text(sentence, "red"))

    def _refused(self, error: Exception, **refusal_fields: str) -> None:
        late = isinstance(error, Refusal) and error.code == pb.ERROR_CODE_STALE_DECISION
        self._show_error(Say.TOO_LATE() if late else explain(error, **refusal_fields))
        if self._client.table and own_decision(self._client.table):
            self._screen.show_table()

    def _switch_language(self, code: str) -> None:
        code = _LANGUAGES.get(code, code)
        if code not in ("en", "zh") or (set_language(code) is not Language.CHINESE and code == "zh"):
            raise ClientError(Say.USAGE_LANG())
        self._screen.show(Say.LANGUAGE_CHANGED())

    async def _say(self, text: str) -> None:
        if not text:
            raise ClientError(Say.USAGE_SAY())
        await self._client.say(text)

    async def _enter(self) -> None:
        """Does the obvious thing, but never begins a game that other people may not be ready for."""
        if (table := self._client.table) is None or not table.your_seat:
            return
        if table.HasField("game"):
            if own_decision(table) and (move := display_for(table.room.game).read_move("", table.view)):
                await self._client.move(move, table.decision.id)
        elif table.room.starts_when_ready:
            await self._client.ready()
        elif alone_with_bots(table):
            await self._client.begin()

    async def _await_turn(self) -> None:
        """Piped input cannot watch for its turn, so its moves wait for it."""
        client = self._client
        if self._screen.piped and not client.watching:
            await client.until(
                lambda: not client.table or not client.table.HasField("game") or own_decision(client.table)
            )

    async def _move(self, text: str, quoted: str) -> None:
        await self._await_turn()
        table = self._client.table
        if table is None:
            await self._registering_if_needed(lambda: self.lobby.join_by_code(text, quoted))
            return
        if not table.your_seat:
            raise ClientError(Say.ONLY_WATCHING())
        display = display_for(table.room.game)
        if (move := display.read_move(text, table.view)) is None:
            raise ClientError(TypedSay.AT_TABLE(text=quoted, example=example_at(table)))
        if not table.HasField("game"):
            raise ClientError(Say.NO_GAME())
        refusal_fields = display.refusal_fields(move, table.view, table.your_seat)
        try:
            await self._client.move(move, table.decision.id)
        except Refusal as refusal:
            self._refused(refusal, **refusal_fields)

    async def _hint(self) -> None:
        await self._await_turn()
        hints = await self._client.hints()
        if hints.nothing_beats:
            self._screen.show(Text(Say.NOTHING_BEATS(), "cyan"))
        elif table := self._client.table:
            decision_id, shown = self._hints_shown
            start = shown if decision_id == hints.decision_id and shown < len(hints.moves) else 0
            page = hints.moves[start : start + HINTS_AT_ONCE]
            self._hints_shown = (hints.decision_id, start + len(page))
            more = len(hints.moves) - start - len(page)
            moves = "  ".join(map(display_for(table.room.game).write_move, page))
            self._screen.show(Text((Say.MORE_HINTS if more else Say.HINTS)(moves=moves, count=more), "cyan"))
        await self._screen.offer_hint()

    async def _toggle_trustee(self) -> None:
        table = self._client.table
        own = seat_at(table, table.your_seat) if table else None
        await self._client.set_trustee(not (own and own.trustee))

    async def _dismiss_bot(self) -> None:
        if bots := [seat.number for seat in (self._client.table or pb.TableSnapshot()).seats if seat.bot]:
            await self._client.remove_bot(bots[-1])
        else:
            self._show_error(Say.NO_BOT_HERE())

    async def _show_account(self) -> None:
        self._screen.show(describe_account(await self._client.get_account()))

    async def _register(self) -> None:
        if self._client.account.registered:
            self._show_error(Say.ALREADY_REGISTERED(name=self._client.account.name))
        elif not (password := await self._screen.read(Say.ASK_NEW_PASSWORD(), secret=True)):
            self._show_error(Say.NO_PASSWORD())
        elif password != await self._screen.read(Say.ASK_PASSWORD_AGAIN(), secret=True):
            self._show_error(Say.PASSWORDS_DIFFER())
        else:
            try:
                account = await self._client.register(password)
            except Refusal as refusal:
                if refusal.code != pb.ERROR_CODE_BAD_PASSWORD or not self._attended():
                    raise
                self._refused(refusal)
                await self._register()
                return
            self._identity.remember(self._client)
            self._screen.show(Say.REGISTERED(name=account.name))
