"""`teahouse relief`: claims the day's relief (救济金)."""

import argparse

from teahouse_command import flags
from teahouse_command.as_typed import run_as_player


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_player(parser)


async def run(args: argparse.Namespace) -> None:
    await run_as_player(args)
