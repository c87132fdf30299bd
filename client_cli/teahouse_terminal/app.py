"""One run of `teahouse play`, from logging in to quitting."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from typing import Any

from rich.text import Text

from teahouse_client import events
from teahouse_client.client import FEWEST_PLAYERS, Client
from teahouse_client.errors import ClientError, Closed
from teahouse_client.receipts import Receipt
from teahouse_client.snapshot import own_decision, seat_at
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.balance import follow_balance
from teahouse_terminal.commands.auto_pass import AutoPass
from teahouse_terminal.commands.dispatch import Dispatcher
from teahouse_terminal.games import DISPLAYS
from teahouse_terminal.games.display import describe_quote
from teahouse_terminal.i18n import AccountSay, PartySay, Say, explain
from teahouse_terminal.options import INTERRUPTED, PlayOptions
from teahouse_terminal.party.party_lookup import leads_at_a_party
from teahouse_terminal.places.refill import Refill
from teahouse_terminal.players.identity import Ask, Identity
from teahouse_terminal.players.personal_data import delete_own_account
from teahouse_terminal.typed.parsing import YES, normalised, split_command
from teahouse_terminal.ui.bell import Bell
from teahouse_terminal.ui.event_log import EventLog, describe_account
from teahouse_terminal.ui.screen import Screen
from teahouse_terminal.ui.table_panel import awaits_a_seat, describe_place

_QUIT_TIMEOUT_S = 5  # how long quitting waits for the server


class _LeaveOutcome(Enum):
    LEFT = auto()
    STAYS = auto()
    DISCONNECTS = auto()


class App:
    """One task at a time acts for the player. Ctrl-C, or the last game's end, replaces it."""

    def __init__(self, client: Client, screen: Screen, options: PlayOptions, identity: Identity) -> None:
        self._client = client
        self._screen = screen
        self._options = options
        self._identity = identity
        self._commands = Dispatcher(client, screen, options, identity)
        self._event_log = EventLog()
        self._bell = Bell(on=options.bell)
        self._auto_pass = AutoPass(client, on=options.autopass)
        self._games_left = options.games
        self._prompted: object = None
        self._quitting = False
        self._deleting = False
        self._task: asyncio.Task[int] | None = None
        self._exit: asyncio.Future[int] = asyncio.get_running_loop().create_future()

    async def run(self, name: str, ask: Ask | None) -> int:
        """Returns the exit status."""
        self._client.listen(self._on_event)
        self._client.listen(Refill(self._client, self._options).on_event)
        follow_balance(self._client)
        self._client.keep_receipts(self._keep_receipt)
        await self._identity.log_in(self._client, name, ask)
        self._screen.show(describe_account(self._client.account))
        if self._client.greeting.development:
            self._screen.show(Text(Say.DEVELOPMENT(), "bold yellow"))
        self._on_event(events.StatusChanged(self._client.status))  # the greeting came before we listened
        if (table := self._client.table) and table.room.game not in DISPLAYS:
            raise ClientError(Say.UNKNOWN_GAME(game=table.room.game))
        async with self._screen.running(self._on_interrupt):
            holding = asyncio.create_task(self._identity.hold())
            self._replace_task(self._play())
            try:
                return await self._exit
            finally:
                holding.cancel()
                if self._task:
                    self._task.cancel()

    def _keep_receipt(self, receipt: Receipt) -> None:
        try:
            self._identity.receipts.save(self._client.account.id, receipt)
        except OSError as error:
            self._screen.show(Text(Say.RECEIPT_LOST(cause=error), "yellow"))

    def _replace_task(self, work: Coroutine[Any, Any, int]) -> None:
        if self._task:
            self._task.cancel()
        self._task = asyncio.create_task(work)
        self._task.add_done_callback(self._on_done)

    def _on_done(self, task: asyncio.Task[int]) -> None:
        if not task.cancelled():
            self._finish(task.exception() or task.result())

    def _finish(self, outcome: int | BaseException) -> None:
        if self._exit.done():
            return
        if isinstance(outcome, int):
            self._exit.set_result(outcome)
        else:
            self._exit.set_exception(outcome)

    def _on_interrupt(self) -> None:
        if self._quitting:
            self._disconnect()
            self._finish(INTERRUPTED)
        else:
            self._replace_task(self._interrupted())

    def _on_event(self, event: events.Event) -> None:
        try:
            for line in self._event_log.lines_for(event):
                self._screen.show(line)
            if self._client.online:
                self._identity.remember_seat(self._client)
            if self._task and not self._exit.done():
                self._follow(event)
        except Exception as error:  # such as a closed pipe, which the library would only log
            self._finish(error)

    def _follow(self, event: events.Event) -> None:
        self._screen.refresh()
        if isinstance(event, events.Ended):
            if isinstance(event.error, Closed) and event.error.code == pb.CLOSE_CODE_DELETED:
                self._identity.forget(self._client.account.id)
                if self._deleting:
                    return
            self._finish(event.error)
        elif self._options.auto and event == events.Unseated(pb.SeatVacated.REASON_KICKED):
            self._finish(ClientError(Say.SEAT_TAKEN_AWAY()))  # rather than sit straight down again
        elif self._games_left and self._ends_a_game(event):
            self._games_left -= 1
            if not self._games_left:
                self._replace_task(self._quit_after_last_game())
        # Once the whole message is shown, so that a result comes before the prompt for the next game.
        asyncio.get_running_loop().call_soon(self._prompt)

    def _ends_a_game(self, event: events.Event) -> bool:
        if isinstance(event, events.Updated) and self._client.watching:
            return any(each.HasField("result") for each in event.update.events)
        return isinstance(event, events.GameEnded) and not self._client.watching

    def _prompt(self) -> None:
        """Shows the table whenever it newly waits for this player, or for more players."""
        table = self._client.table
        if self._quitting or self._exit.done() or not self._client.online:
            return
        prompt_key: object = None
        if table is None:
            prompt_key = (
                "unseated"
                if self._prompted and not (self._options.auto or awaits_a_seat(self._client))
                else None
            )
        elif not table.your_seat:
            self._prompted = "watching"
        elif table.room.tournament and not table.decision.seats:
            prompt_key = None  # the tournament says what it is waiting for
        elif not table.room.starts_when_ready and not table.HasField("game"):
            prompt_key = (
                None
                if self._options.auto
                else ("begin", table.table_id, table.status.seed_hash, len(table.seats) > 1)
            )
        elif table.room.starts_when_ready and len(table.seats) < table.room.seats:
            prompt_key = (
                None
                if self._options.bots and table.room.bots_allowed and not table.code
                else ("short", len(table.seats))
            )
        elif self._options.auto:
            return
        elif own_decision(table):
            prompt_key = ("decision", table.table_id, table.decision.id)
            own = seat_at(table, table.your_seat)
            if prompt_key != self._prompted and not (table.status.auto_play or (own and own.trustee)):
                self._bell.ring()
                self._auto_pass.consider()
        elif table.HasField("last_result") and not table.HasField("game"):
            own = seat_at(table, table.your_seat)
            prompt_key = None if own and own.ready else ("ready", table.last_result.game.id)
        if prompt_key and prompt_key != self._prompted:
            self._prompted = prompt_key
            with suppress(BrokenPipeError):  # the next line of the log will meet it too
                self._screen.show_table()

    async def _play(self) -> int:
        if table := self._client.table:
            self._screen.show(describe_place(table, Say.BACK_IN_SEAT, Say.BACK_IN_ROOM))
            await self._client.get_account()  # any request tells the server that missed results arrived
            await self._commands.lobby.prepare_to_play()
        elif self._options.no_seat:
            self._screen.show_table()
        else:
            await self._commands.enter_first_room()
        if not self._screen.piped:
            await self._commands.load_room_ids()
        return await (self._autoplay() if self._options.auto else self._read_commands())

    async def _autoplay(self) -> int:
        if code := self._options.tournament or (self._client.table and self._client.table.room.tournament):
            await self._client.tournaments.play(code, lambda _, hints: hints.moves[0])
            return 0
        begin_with = self._options.seats or FEWEST_PLAYERS
        while True:
            await self._client.until(lambda: self._client.table)  # a latecomer waits to be admitted
            try:
                await self._client.play_game(lambda _, hints: hints.moves[0], begin_with=begin_with)
                await self._commands.lobby.prepare_to_play()
            except Refusal as refusal:
                if refusal.code != pb.ERROR_CODE_NOT_SEATED:
                    raise
            if self._client.table is None:
                await self._commands.lobby.enter()

    async def _read_commands(self) -> int:
        while (line := await self._screen.read()) is not None:
            word, rest = split_command(line)
            text = f"{word} {rest}".strip()
            if text == "disconnect":
                self._disconnect()
                return 0
            if text == "leave":
                if await self._leave_table():
                    return 0
            elif text == "delete-account":
                if await self._delete_account():
                    return 0
            elif word == "bell":
                self._screen.show(self._bell.switch(rest))
            elif word == "autopass":
                self._screen.show(self._auto_pass.switch(rest))
            elif text != "quit":
                await self._commands.run(line)
            elif await self._quit():
                return 0
        if self._options.watch is not None and self._screen.piped:  # a spectator needs no input
            await self._client.until(lambda: not self._client.watching)
        await self._quit(ask=False)
        return 0

    async def _delete_account(self) -> bool:
        async def read_name() -> str | None:
            name = await self._screen.read(AccountSay.ASK_NAME_TO_DELETE())
            self._deleting = True
            return name

        read_password = partial(self._screen.read, Say.ASK_PASSWORD(), secret=True)
        try:
            await delete_own_account(
                self._client, self._identity, self._screen.show, read_name, read_password
            )
        except (Refusal, ClientError) as error:
            self._screen.show(Text(explain(error), "red"))
            self._deleting = False
        return self._deleting

    async def _interrupted(self) -> int:
        if await self._quit(ask=not self._options.auto and not self._screen.piped):
            return INTERRUPTED if self._options.auto or self._screen.piped else 0
        return await self._read_commands()

    async def _quit_after_last_game(self) -> int:
        await self._quit(ask=False)
        return 0

    async def _leave_table(self) -> bool:
        """Gives up the seat but stays connected. True if the player chooses to disconnect instead."""
        waiting = self._commands.lobby.room_watcher.stop()
        if self._client.table is None:
            self._screen.show(Say.WATCH_OVER() if waiting else Text(Say.WAIT_SIT(), "red"))
            return False
        try:
            if await self._confirm_and_leave(ask=True) is _LeaveOutcome.DISCONNECTS:
                self._disconnect()
                return True
            if self._client.table is None:
                async with asyncio.timeout(_QUIT_TIMEOUT_S):
                    await self._client.get_account()  # the lobby shows its points
        except (TimeoutError, Refusal) as error:
            self._screen.show(Text(explain(error) or Say.NOT_CONNECTED(), "red"))
        return False

    async def _quit(self, *, ask: bool = True) -> bool:
        """Leaves the table and the server. False if the player stays after all."""
        self._quitting = True
        self._commands.lobby.room_watcher.stop()
        try:
            match await self._confirm_and_leave(ask=ask):
                case _LeaveOutcome.STAYS:
                    self._quitting = False
                    return False
                case _LeaveOutcome.DISCONNECTS:
                    self._disconnect()
                case _LeaveOutcome.LEFT:
                    async with asyncio.timeout(_QUIT_TIMEOUT_S):
                        self._screen.show(describe_account(await self._client.get_account()))
        except (TimeoutError, Refusal) as error:
            if isinstance(error, Refusal):
                self._screen.show(explain(error))
            self._disconnect()
        return True

    async def _confirm_and_leave(self, *, ask: bool) -> _LeaveOutcome:
        """Leaves if that is free, and otherwise never pays unasked."""
        leads = leads_at_a_party(self._client.table)
        quote = pb.Quote() if leads else await self._leave(None)
        while quote is not None:
            cost = PartySay.LEAVING_LOSES_LEAD() if leads else self._describe_cost(quote)
            self._screen.show(Text(cost, "bold yellow"))
            question = Say.ASK_LEAVE if quote.points or quote.coins else AccountSay.ASK_LEAVE
            answer = await self._screen.read(question()) if ask else None
            if answer is None or normalised(answer) in ("d", "disconnect", "断开"):
                return _LeaveOutcome.DISCONNECTS
            if normalised(answer) not in YES:
                self._screen.show(Say.STAYING())
                return _LeaveOutcome.STAYS
            quote = await self._leave(quote)
        return _LeaveOutcome.LEFT

    def _describe_cost(self, quote: pb.Quote) -> str:
        if (table := self._client.table) and (display := DISPLAYS.get(table.room.game)):
            return display.leaving_cost(quote, bool(table.code))
        return describe_quote(quote)

    async def _leave(self, accept: pb.Quote | None) -> pb.Quote | None:
        if self._client.table is None:
            return None
        async with asyncio.timeout(_QUIT_TIMEOUT_S if self._client.online or accept else 0):
            return await self._client.leave(accept)

    def _disconnect(self) -> None:
        if (table := self._client.table) and table.your_seat and not table.room.tournament:
            durations = table.room.durations
            between_games = table.room.starts_when_ready and not table.HasField("game")
            kept_ms = durations.ready_ms if between_games and not table.code else durations.grace_ms
            sentence = Say.DISCONNECTED_LOCAL if self._options.local else Say.DISCONNECTED
            self._screen.show(sentence(seconds=kept_ms // 1000))
