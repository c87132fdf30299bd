"""`teahouse login`: logs in with a password, and saves the login."""

import argparse
import asyncio
import sys

from teahouse_client.client import connect
from teahouse_client.errors import ClientError
from teahouse_client.net.dial import Dial
from teahouse_command import flags
from teahouse_command.logging_in import identity_of, print_retries
from teahouse_protocol import pb
from teahouse_terminal.i18n import Say
from teahouse_terminal.i18n.entry import EntrySay
from teahouse_terminal.players.identity import Identity
from teahouse_terminal.players.passwords import correctable, read_password
from teahouse_terminal.ui.event_log import describe_account
from teahouse_terminal.ui.screen import print_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_player(parser)
    flags.add_name(parser)


def run(args: argparse.Namespace) -> None:
    server, identity = identity_of(args)
    identity = identity.without_damage()
    name = args.name or (input(Say.ASK_ACCOUNT()).strip() if sys.stdin.isatty() else "")
    if not name:
        raise ClientError(Say.NEEDS_NAME())
    while True:
        with correctable(pb.ERROR_CODE_BAD_CREDENTIALS):
            return asyncio.run(_log_in(server, identity, name, read_password(new=False)))
        name = input(EntrySay.ASK_ACCOUNT_AGAIN(name=name)).strip() or name


async def _log_in(server: Dial, identity: Identity, name: str, password: str) -> None:
    async with await connect(server) as client:
        client.listen(print_retries)
        await client.log_in_with_password(name, password)
        identity.set_aside_other_player(client)
        identity.remember(client)
        print_line(describe_account(client.account))
