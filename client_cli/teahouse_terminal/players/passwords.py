"""Reading passwords for the subcommands, and asking again after a mistake."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from getpass import getpass

from teahouse_client.errors import ClientError
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.i18n import Say, explain
from teahouse_terminal.i18n.entry import EntrySay
from teahouse_terminal.ui.screen import MAX_LINE_CHARS, print_line


def read_password(*, new: bool) -> str:
    """Unechoed from a terminal, or else the first line of standard input."""
    if sys.stdin.isatty():
        question = Say.ASK_NEW_PASSWORD() if new else Say.ASK_PASSWORD()
        while (password := getpass(question)) and new and password != getpass(Say.ASK_PASSWORD_AGAIN()):
            print_line(EntrySay.PASSWORDS_DIFFER())
    else:
        password = sys.stdin.readline(MAX_LINE_CHARS).rstrip("\r\n")
    if not password:
        raise ClientError(Say.NO_PASSWORD())
    return password


@contextmanager
def correctable(*codes: int) -> Iterator[list[int]]:
    """At a terminal, shows a refusal with one of these codes instead of raising it, and notes its code."""
    refused: list[int] = []
    try:
        yield refused
    except Refusal as refusal:
        if refusal.code not in codes or not sys.stdin.isatty():
            raise
        print_line(explain(refusal))
        refused.append(refusal.code)
