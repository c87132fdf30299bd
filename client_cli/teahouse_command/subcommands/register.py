"""`teahouse register`: gives the saved guest a password."""

import argparse
import asyncio

from teahouse_client.client import connect
from teahouse_client.errors import ClientError
from teahouse_client.net.dial import Dial
from teahouse_command import flags
from teahouse_command.asking import asker, warn
from teahouse_command.flags import invitation_of, server_of
from teahouse_command.logging_in import log_in
from teahouse_protocol import pb
from teahouse_terminal.i18n import CliSay, Say
from teahouse_terminal.i18n.entry import EntrySay
from teahouse_terminal.players.identity import BAD_NAMES, Identity
from teahouse_terminal.players.passwords import correctable, read_password
from teahouse_terminal.typed.parsing import sendable
from teahouse_terminal.ui.screen import print_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_player(parser)
    flags.add_name(parser, CliSay.FLAG_NEW_NAME)
    flags.add_invitation(parser)


def run(args: argparse.Namespace) -> None:
    server, profiles = server_of(args)
    holder = profiles.holding(args.name, warn) if args.name and args.profile is None else None
    identity = Identity.for_subcommand(profiles, holder.name if holder else args.profile, print_line)
    identity.without_damage().invitation = invitation_of(args)
    name, password, saved = args.name, read_password(new=True), identity.profile.load()
    while True:
        with correctable(pb.ERROR_CODE_BAD_PASSWORD, *BAD_NAMES) as refused:
            return asyncio.run(_register(server, identity, name, password))
        if pb.ERROR_CODE_BAD_PASSWORD in refused:
            password = read_password(new=True)
            if identity.profile.load() != saved:  # the attempt opened the account, and settled its name
                name = ""
        elif not (name := sendable(input(EntrySay.ASK_OTHER_NAME())).strip()):
            raise ClientError(Say.NEEDS_NAME())


async def _register(server: Dial, identity: Identity, name: str, password: str) -> None:
    async with await connect(server) as client:
        saved = identity.profile.load()
        await log_in(client, identity, name, asker())
        known = saved is not None and saved.token == client.token
        # A new guest has just been named, perhaps otherwise than was first asked.
        account = await client.register(password, name if known else "")
        identity.remember(client)
        print_line(Say.REGISTERED(name=account.name))
