"""For `--bots`: a bot takes the place of a person who goes, or the table would wait for ever."""

import asyncio
from contextlib import suppress

from teahouse_client import events
from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.options import PlayOptions


class Refill:
    """A private table's seats are for friends, and a bot that was dismissed stays away."""

    def __init__(self, client: Client, options: PlayOptions) -> None:
        self._client = client
        self._options = options
        self._people: set[tuple[int, int]] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Updated | events.Synced):
            return
        table, before = event.table, self._people
        self._people = {(table.table_id, seat.account_id) for seat in table.seats if not seat.bot}
        someone_left = any(table_id == table.table_id for table_id, _ in before - self._people)
        if someone_left and self._options.bots and _takes_bots(table):
            self._tasks.add(task := asyncio.create_task(self._fill()))
            task.add_done_callback(self._tasks.discard)

    async def _fill(self) -> None:
        options = self._options
        with suppress(Refusal, ClientError):  # the player has gone too, which is reported elsewhere
            await self._client.fill_with_bots(fast=options.fast, easy=options.easy, expert=options.expert)


def _takes_bots(table: pb.TableSnapshot) -> bool:
    return bool(
        table.your_seat and table.room.starts_when_ready and table.room.bots_allowed and not table.code
    )
