"""Watching a room of one table while it fills, empties and fills again, as a projector does."""

import asyncio
from collections.abc import Awaitable, Callable

from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.i18n import Say, explain
from teahouse_terminal.ui.screen import Screen
from teahouse_terminal.ui.table_panel import room_name

LOOK_EVERY_S = 1


class RoomWatcher:
    def __init__(self, client: Client, screen: Screen, on_watching: Callable[[], Awaitable[None]]) -> None:
        self._client = client
        self._screen = screen
        self._on_watching = on_watching
        self._task: asyncio.Task[None] | None = None

    def start(self, room: pb.Room) -> None:
        self._task = asyncio.create_task(self._follow(room))

    def stop(self) -> bool:
        """Returns whether a room was being watched."""
        task, self._task = self._task, None
        return task is not None and task.cancel()

    async def _follow(self, room: pb.Room) -> None:
        try:
            while True:
                if not await self._watch(room):
                    self._screen.show(Say.AWAITING_ROOM(room=room_name(room)))
                    while not await self._watch(room):
                        await asyncio.sleep(LOOK_EVERY_S)
                await self._on_watching()
                await self._client.until(lambda: not self._client.watching)
        except (Refusal, ClientError) as error:
            self._screen.show(explain(error))

    async def _watch(self, room: pb.Room) -> bool:
        try:
            await self._client.watch(room.id)
        except Refusal as refusal:
            if refusal.code != pb.ERROR_CODE_NO_SUCH_TABLE:
                raise
            return False
        return True
