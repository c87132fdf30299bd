"""What a typed line does."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError, Closed, Unreachable
from teahouse_client.state import own_decision, seat_at
from teahouse_client.terminal.games import DISPLAYS
from teahouse_client.terminal.identity import Identity
from teahouse_client.terminal.narrator import describe_account
from teahouse_client.terminal.organiser import Organiser
from teahouse_client.terminal.panel import alone_with_bots
from teahouse_client.terminal.places import find_room
from teahouse_client.terminal.reading import Reading
from teahouse_client.terminal.screen import Screen
from teahouse_client.terminal.seating import Plan, players_wanted, sit_down
from teahouse_client.terminal.typed import Command, normalised, split_command
from teahouse_client.words import Say, harmless
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal

HINTS_AT_ONCE = 8


class Commands:
    """No command's name may be readable as cards: `t`, `q` and `s` are plays."""

    def __init__(self, client: Client, screen: Screen, plan: Plan, identity: Identity) -> None:
        self._client = client
        self._screen = screen
        self._plan = plan
        self._identity = identity
        self._hints_shown = (0, 0)  # the decision, and how many of its hints
        self._actions: dict[str, Callable[[], Awaitable[None]]] = {
            "": self._enter,
            **dict.fromkeys(("hint", "hints", "h", "提示"), self._hint),
            **dict.fromkeys(("ready", "r", "准备"), client.ready),
            **dict.fromkeys(("trustee", "托管"), self._toggle_trustee),
            "trustee on": lambda: client.set_trustee(True),
            "trustee off": lambda: client.set_trustee(False),
            "bot": lambda: client.add_bot(fast=plan.fast),
            "bots": lambda: client.fill_with_bots(fast=plan.fast),
            "unbot": self._dismiss_bot,
            "me": self._show_account,
            "register": self._register,
        }
        self._commands: dict[str, Command] = {
            **dict.fromkeys(("join", "sit"), self._join),
            **Reading(client, screen, plan).commands,
            **Organiser(client, screen).commands,
        }

    async def run(self, line: str) -> None:
        """Carries out a line, and shows why if that fails."""
        text, (word, rest) = normalised(line), split_command(line)
        try:
            if word in ("help", "?", "帮助"):
                self._help(normalised(rest))
            elif text in ("table", "hand"):
                self._screen.show_table()
            elif not self._client.online and not self._screen.scripted:
                self._complain(Say.NOT_CONNECTED())
            elif action := self._actions.get(text):
                await action()
            elif command := self._commands.get(word):
                await command(rest)
            else:
                await self._move(text)
        except (Closed, Unreachable):
            raise
        except (Refusal, ClientError) as error:
            late = isinstance(error, Refusal) and error.code == pb.ERROR_CODE_STALE_DECISION
            self._complain(Say.TOO_LATE() if late else harmless(str(error)))
            if self._client.table and own_decision(self._client.table):
                self._screen.show_table()

    async def _join(self, word: str) -> None:
        if table := self._client.table:
            raise ClientError(Say.LEAVE_FIRST(room=table.room.name))
        if word:
            room = (await find_room(self._client, word)).room
            bots = self._plan.bots and room.bots_allowed
            await self.sit(replace(self._plan, game=room.game, room=room.id, seats=None, bots=bots))
        else:
            await self.sit()

    async def sit(self, plan: Plan | None = None) -> None:
        if plan and plan.game not in DISPLAYS:
            raise ClientError(Say.CANNOT_SHOW(game=plan.game))
        table = await sit_down(self._client, plan or self._plan)
        self._screen.show(Say.SEATED(table=table.table_id, room=table.room.name))
        await self.get_going()

    async def get_going(self) -> None:
        """Whoever has just come to a table has come to play."""
        table = self._client.table
        if self._plan.bots and table and table.room.bots_allowed and not table.status.rewards:
            players = players_wanted(table.room, self._plan)
            await self._client.fill_with_bots(fast=self._plan.fast, players=players)
        if not self._plan.auto:
            await self._client.ready()

    def _complain(self, sentence: str) -> None:
        self._screen.show(Text(sentence, "red"))

    def _help(self, topic: str) -> None:
        table = self._client.table
        game = table.room.game if table else self._plan.game
        parts = [*([DISPLAYS[game].help()] if game else []), Say.HELP()]
        if topic == "admin" or (self._client.account.admin and table is None and not topic):
            parts = [Say.HELP_ADMIN()]
        self._screen.show_page([Text(part) for part in parts])

    async def _enter(self) -> None:
        """Does the obvious thing, but never begins a game that other people may not be ready for."""
        if (table := self._client.table) is None:
            return
        if table.HasField("game"):
            if own_decision(table) and (move := DISPLAYS[table.room.game].read_move("", table.view)):
                await self._client.move(move, table.decision.id)
        elif table.room.starts_when_ready:
            await self._client.ready()
        elif alone_with_bots(table):
            await self._client.begin()

    async def _await_turn(self) -> None:
        """A script cannot watch for its turn, so its moves wait for it."""
        client = self._client
        if self._screen.scripted:
            await client.until(
                lambda: not client.table or not client.table.HasField("game") or own_decision(client.table)
            )

    async def _move(self, text: str) -> None:
        await self._await_turn()
        table = self._client.table
        if table is None:
            self._complain(Say.WAIT_SIT())
        elif (move := DISPLAYS[table.room.game].read_move(text, table.view)) is None:
            self._complain(Say.NOT_UNDERSTOOD(text=text[:40]))
        elif not table.HasField("game"):
            self._complain(Say.NO_GAME())
        else:
            await self._client.move(move, table.decision.id)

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
            moves = "  ".join(map(DISPLAYS[table.room.game].write_move, page))
            self._screen.show(Text((Say.MORE_HINTS if more else Say.HINTS)(moves=moves, count=more), "cyan"))

    async def _toggle_trustee(self) -> None:
        table = self._client.table
        own = seat_at(table, table.your_seat) if table else None
        await self._client.set_trustee(not (own and own.trustee))

    async def _dismiss_bot(self) -> None:
        if bots := [seat.number for seat in (self._client.table or pb.TableSnapshot()).seats if seat.bot]:
            await self._client.remove_bot(bots[-1])
        else:
            self._complain(Say.NO_BOT_HERE())

    async def _show_account(self) -> None:
        self._screen.show(describe_account(await self._client.get_account()))

    async def _register(self) -> None:
        if self._client.account.registered:
            self._complain(Say.ALREADY_REGISTERED(name=self._client.account.name))
        elif not (password := await self._screen.read(Say.ASK_NEW_PASSWORD(), secret=True)):
            self._complain(Say.NO_PASSWORD())
        elif password != await self._screen.read(Say.ASK_PASSWORD_AGAIN(), secret=True):
            self._complain(Say.PASSWORDS_DIFFER())
        else:
            account = await self._client.register(password)
            self._identity.remember(self._client)
            self._screen.show(Say.REGISTERED(name=account.name))
