"""`teahouse admin`: one of the terminal's admin commands, as whoever has logged in here."""

import argparse

from teahouse_client.client import connect
from teahouse_client.errors import ClientError
from teahouse_command import flags
from teahouse_command.as_typed import run_as_typed
from teahouse_command.logging_in import identity_of, log_in_with_token
from teahouse_terminal.commands.admin import admin_commands
from teahouse_terminal.i18n import CliSay, Say
from teahouse_terminal.text.columns import listed
from teahouse_terminal.typed.parsing import split_command
from teahouse_terminal.typed.vocabulary import command_word
from teahouse_terminal.ui.screen import LineScreen


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_player(parser)
    parser.add_argument("act", type=flags.text, metavar="COMMAND", help=CliSay.FLAG_ACT())
    parser.add_argument(
        "words", nargs="*", default=[], type=flags.text, metavar="WORD", help=CliSay.FLAG_WORDS()
    )


async def run(args: argparse.Namespace) -> None:
    server, identity = identity_of(args)
    if (player := identity.profile.load()) is None:
        raise ClientError(Say.ADMIN_NEEDS_LOGIN(profile=identity.profile.name))
    async with await connect(server) as client:
        commands = admin_commands(client, LineScreen(list, reads=False))
        if (name := split_command(args.act)[0]) not in commands:
            offered = listed(map(command_word, commands))
            raise ClientError(Say.NO_SUCH_ADMIN_COMMAND(text=name[:40], commands=offered))
        await log_in_with_token(client, player)
        await run_as_typed(commands, name, args.words)
