"""`teahouse play --web`: hands the profile's player to the server's page."""

import asyncio
import webbrowser
from contextlib import suppress
from threading import Thread
from urllib.parse import quote

from teahouse_client.client import Client, connect
from teahouse_client.net.addresses import page_of
from teahouse_client.net.dial import Dial, OpenSocket
from teahouse_terminal.i18n import CliSay
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.places.first_room import ask_until_room_fits
from teahouse_terminal.places.seating import choose_rooms
from teahouse_terminal.players.identity import Ask, Identity
from teahouse_terminal.typed.parsing import normalised
from teahouse_terminal.ui.screen import print_line

RENEW_S = 20
"""Well within the time that a server gives a connection to log in."""


async def play_in_browser(
    server: Dial, options: PlayOptions, identity: Identity, name: str, ask: Ask | None
) -> None:
    """A local server stops when nobody is connected, so a connection is held to it until Ctrl-C."""
    held, opened = await server(), ""
    try:
        while True:
            if held.url != opened:  # or again, if the local server died and came back on another port
                opened = held.url
                async with await connect(server) as client:
                    await identity.log_in(client, name, ask)
                    options = await ask_until_room_fits(client, options, ask)
                    link = await _announce_link(client, opened, options)
                # Some browsers' commands return only when the browser is closed.
                Thread(target=webbrowser.open, args=[link], daemon=options.local).start()
                if not options.local:
                    return
                print_line(CliSay.WEB_KEEP_OPEN())
            held = await _renew(server, held)
    finally:
        await held.websocket.close()


async def _announce_link(client: Client, websocket_url: str, options: PlayOptions) -> str:
    place = await _place(client, options)
    code = await client.create_login_code()
    route = "/".join(quote(part, safe="") for part in ("login", code.code, *place))
    link = f"{page_of(websocket_url)}#/{route}"
    print_line(CliSay.WEB_LINK(name=client.account.name, minutes=code.seconds // 60))
    print(link, flush=True)  # never wrapped
    return link


async def _place(client: Client, options: PlayOptions) -> tuple[str, ...]:
    if client.table or options.no_seat:
        return ()
    if options.code is not None:
        return "join", normalised(options.code).upper()
    if options.game or options.room or options.seats:
        return "room", choose_rooms(await client.rooms(), options)[0].id
    return ()


async def _renew(server: Dial, held: OpenSocket) -> OpenSocket:
    with suppress(TimeoutError):
        await asyncio.wait_for(held.websocket.wait_closed(), RENEW_S)
    following = await server()
    await held.websocket.close()
    return following
