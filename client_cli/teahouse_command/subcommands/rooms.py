"""`teahouse rooms`: lists them, with no login."""

import argparse

from teahouse_client.client import connect
from teahouse_command import flags
from teahouse_command.flags import server_of
from teahouse_terminal.places.seating import list_rooms
from teahouse_terminal.ui.screen import print_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_server(parser)


async def run(args: argparse.Namespace) -> None:
    server, _ = server_of(args)
    async with await connect(server) as client:
        for line in list_rooms(await client.rooms()):
            print_line(line)
