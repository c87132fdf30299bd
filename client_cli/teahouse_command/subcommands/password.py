"""`teahouse password`: changes it."""

import argparse
import asyncio

from teahouse_client.errors import ClientError
from teahouse_client.net.dial import Dial
from teahouse_command import flags
from teahouse_command.logging_in import identity_of, logged_in
from teahouse_protocol import pb
from teahouse_terminal.i18n import Say
from teahouse_terminal.players.passwords import correctable, read_password
from teahouse_terminal.players.profiles import SavedPlayer
from teahouse_terminal.ui.screen import print_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_player(parser)


def run(args: argparse.Namespace) -> None:
    server, identity = identity_of(args)
    if not (player := identity.player()).registered:
        raise ClientError(Say.GUEST_PASSWORD(name=player.name))
    old, new = read_password(new=False), read_password(new=True)
    while True:
        with correctable(pb.ERROR_CODE_BAD_CREDENTIALS, pb.ERROR_CODE_BAD_PASSWORD) as refused:
            return asyncio.run(_change(server, player, old, new))
        if pb.ERROR_CODE_BAD_PASSWORD in refused:
            new = read_password(new=True)
        else:
            old = read_password(new=False)


async def _change(server: Dial, player: SavedPlayer, old: str, new: str) -> None:
    async with logged_in(server, player) as client:
        await client.change_password(old, new)
    print_line(Say.PASSWORD_CHANGED(name=player.name))
