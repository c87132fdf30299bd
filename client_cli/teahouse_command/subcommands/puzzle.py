"""`teahouse puzzle`: plays one puzzle (残局)."""

import argparse
import asyncio

from teahouse_client.client import connect
from teahouse_command import flags
from teahouse_command.asking import asker
from teahouse_command.logging_in import identity_of, log_in
from teahouse_terminal.commands.replay import puzzle_named
from teahouse_terminal.i18n.study import StudySay
from teahouse_terminal.options import INTERRUPTED
from teahouse_terminal.study.practice import practise
from teahouse_terminal.ui.screen import LineScreen


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_player(parser)
    flags.add_name(parser)
    flags.add_invitation(parser)
    parser.add_argument("puzzle", nargs="?", default="", type=flags.text, help=StudySay.FLAG_PUZZLE())


async def run(args: argparse.Namespace) -> int:
    server, identity = identity_of(args)
    identity.invitation, screen = flags.invitation_of(args), LineScreen(list, reads=True)
    async with await connect(server) as client:
        await log_in(client, identity, args.name, asker())
        playing = asyncio.create_task(practise(client, screen, puzzle_named(args.puzzle)))

        def stop() -> None:
            playing.cancel()

        async with screen.running(stop):
            await asyncio.wait([playing])
    if playing.cancelled():
        return INTERRUPTED
    playing.result()
    return 0
