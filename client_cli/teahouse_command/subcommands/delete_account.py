"""`teahouse delete-account`: from a pipe, it reads the name and then the password."""

import argparse
import asyncio
import sys

from teahouse_client.net.dial import Dial
from teahouse_command import flags
from teahouse_command.logging_in import identity_of, logged_in
from teahouse_protocol import pb
from teahouse_terminal.i18n import AccountSay
from teahouse_terminal.players.identity import Identity
from teahouse_terminal.players.passwords import correctable, read_password
from teahouse_terminal.players.personal_data import delete_own_account
from teahouse_terminal.typed.parsing import sendable
from teahouse_terminal.ui.screen import MAX_LINE_CHARS, print_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_player(parser)


def run(args: argparse.Namespace) -> None:
    server, identity = identity_of(args)
    while True:
        with correctable(pb.ERROR_CODE_BAD_CREDENTIALS):
            return asyncio.run(_delete(server, identity))


async def _delete(server: Dial, identity: Identity) -> None:
    async with logged_in(server, identity.player()) as client:
        await delete_own_account(client, identity, print_line, _read_name, _read_password)


async def _read_name() -> str:
    print(AccountSay.ASK_NAME_TO_DELETE() if sys.stdin.isatty() else "", end="", flush=True)
    return sendable(sys.stdin.readline(MAX_LINE_CHARS))


async def _read_password() -> str:
    return read_password(new=False)
