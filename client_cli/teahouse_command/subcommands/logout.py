"""`teahouse logout`: revokes the saved login."""

import argparse

from teahouse_client.errors import ClientError
from teahouse_command import flags
from teahouse_command.logging_in import LoginExpired, identity_of, logged_in
from teahouse_terminal.i18n import CliSay, Say
from teahouse_terminal.ui.screen import print_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_player(parser)
    parser.add_argument("--everywhere", action="store_true", help=CliSay.FLAG_EVERYWHERE())


async def run(args: argparse.Namespace) -> None:
    server, identity = identity_of(args)
    if not (player := identity.player()).registered:
        raise ClientError(Say.GUEST_LOGOUT(name=player.name))
    try:
        async with logged_in(server, player) as client:
            await client.log_out(everywhere=args.everywhere)
    except LoginExpired:
        if args.everywhere:  # the other machines' tokens still stand
            raise
    identity.profile.forget()
    print_line((Say.LOGGED_OUT_EVERYWHERE if args.everywhere else Say.LOGGED_OUT)(name=player.name))
