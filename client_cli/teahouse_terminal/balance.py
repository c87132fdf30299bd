"""Keeps the points and coins in the lobby's heading current."""

import asyncio
from contextlib import suppress

from teahouse_client import events
from teahouse_client.client import Client
from teahouse_client.errors import ClientError
from teahouse_protocol.refusal import Refusal


def follow_balance(client: Client) -> None:
    """The server tells of an admin's changes, but not of what the games at a table came to."""
    asking: set[asyncio.Task[None]] = set()

    async def ask() -> None:
        with suppress(Refusal, ClientError):  # the next login brings the account
            await client.get_account()

    def on_event(event: events.Event) -> None:
        if isinstance(event, events.Unseated):
            asking.add(task := asyncio.create_task(ask()))
            task.add_done_callback(asking.discard)

    client.listen(on_event)
