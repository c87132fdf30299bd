"""`teahouse verify`: checks a finished game's draw."""

import argparse

from teahouse_client.errors import ClientError
from teahouse_client.fairness import verify
from teahouse_command.named_game import add_arguments as add_arguments
from teahouse_command.named_game import named_game
from teahouse_terminal.commands.verify import describe_verdict
from teahouse_terminal.ui.screen import print_line

ONLY_CONSISTENT = 3


def run(args: argparse.Namespace) -> int:
    result, receipts = named_game(args)
    verdict = verify(result, *receipts())
    *checks, conclusion = describe_verdict(result, verdict)
    for line in checks:
        print_line(line)
    if not verdict.consistent:
        raise ClientError(conclusion.plain)
    print_line(conclusion)
    return 0 if verdict.fair else ONLY_CONSISTENT
