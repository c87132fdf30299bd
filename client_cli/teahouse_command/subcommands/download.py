"""`teahouse download`: saves all that the server keeps about the player."""

import argparse

from teahouse_command import flags
from teahouse_command.as_typed import run_as_player
from teahouse_terminal.i18n import CliSay


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_player(parser)
    parser.add_argument("file", nargs="?", default="", metavar="FILE", help=CliSay.FLAG_DATA_FILE())


async def run(args: argparse.Namespace) -> None:
    await run_as_player(args, args.file)
