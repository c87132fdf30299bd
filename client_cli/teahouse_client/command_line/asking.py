"""What several subcommands share: the invitation given, and ways to ask and to warn."""

import argparse
import sys

from teahouse_client.terminal.identity import Ask
from teahouse_client.terminal.links import first_route, invitation_in
from teahouse_client.terminal.ui.screen import at_terminal


def invitation_of(args: argparse.Namespace) -> str:
    return getattr(args, "invitation", "") or invitation_in(first_route(args.servers))


def asker() -> Ask | None:
    if not at_terminal():
        return None
    from teahouse_client.terminal.ui import fullscreen  # slow to load

    return fullscreen.ask


def warn(line: str) -> None:
    print(line, file=sys.stderr)
