"""`teahouse report`: tells the admins about a player."""

import argparse

from teahouse_command import flags
from teahouse_command.as_typed import run_as_player
from teahouse_terminal.i18n import CliSay


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_player(parser)
    parser.add_argument("name", type=flags.text, metavar="NAME", help=CliSay.FLAG_REPORTED())
    parser.add_argument("words", nargs="+", type=flags.text, metavar="WORD", help=CliSay.FLAG_COMPLAINT())


async def run(args: argparse.Namespace) -> None:
    await run_as_player(args, args.name, *args.words)
