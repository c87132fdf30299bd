"""`teahouse load`: scripted players that load a server with real games, and check what it tells them."""

from teahouse_load.arguments import add_arguments
from teahouse_load.run import run

__all__ = ["add_arguments", "run"]
