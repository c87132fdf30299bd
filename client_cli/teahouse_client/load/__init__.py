"""`teahouse load`: simulated players that load a server with real games, and check what it tells them."""

import argparse

from teahouse_client.load.arguments import add_arguments

__all__ = ["ABOUT", "add_arguments", "run"]

ABOUT = "load a server with scripted players, and check what it tells them"


def run(args: argparse.Namespace) -> int:
    """Prints the report and returns the exit status. Raises ClientError if the run cannot start."""
    from teahouse_client.load import command  # slow to load, and no other command needs it

    return command.run(args)
