"""Passing by itself when nothing beats the play, and the command that switches that."""

import asyncio
from contextlib import suppress

from rich.text import Text

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_client.snapshot import own_decision, seat_at
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.i18n.screen import ScreenSay
from teahouse_terminal.typed.parsing import switched

PAUSE_S = 1
"""To see the play."""


class AutoPass:
    def __init__(self, client: Client, *, on: bool) -> None:
        self._client = client
        self._on = on
        self._waiting: asyncio.Task[None] | None = None

    def switch(self, setting: str) -> Text:
        """Returns the answer to show."""
        if (on := switched(setting, self._on)) is None:
            return Text(ScreenSay.USAGE_AUTOPASS(), "red")
        self._on = on
        self.consider()
        return Text(ScreenSay.AUTOPASS_ON() if on else ScreenSay.AUTOPASS_OFF())

    def consider(self) -> None:
        """When a decision may have opened."""
        if self._waiting:
            self._waiting.cancel()
        if self._on and (table := self._client.table) and own_decision(table):
            self._waiting = asyncio.create_task(self._pass(table.decision.id))

    async def _pass(self, decision_id: int) -> None:
        await asyncio.sleep(PAUSE_S)
        table = self._client.table
        own = seat_at(table, table.your_seat) if table and table.decision.id == decision_id else None
        if own is None or own.trustee:  # a move would end the trusteeship
            return
        with suppress(Refusal, ClientError):  # the player was quicker, or will be asked again
            hints = await self._client.hints()
            if hints.nothing_beats and hints.decision_id == decision_id:
                await self._client.move(hints.moves[0], decision_id)
