"""The `teahouse` command."""

import argparse
import asyncio
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from teahouse_client.errors import ClientError
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.device import prepare_device
from teahouse_terminal.i18n import CliSay, explain
from teahouse_terminal.i18n.argparse_words import translate_argparse
from teahouse_terminal.i18n.language import prepare_streams, set_language
from teahouse_terminal.options import INTERRUPTED

SUBCOMMANDS = {
    "play": CliSay.ABOUT_PLAY,
    "register": CliSay.ABOUT_REGISTER,
    "login": CliSay.ABOUT_LOGIN,
    "logout": CliSay.ABOUT_LOGOUT,
    "password": CliSay.ABOUT_PASSWORD,
    "relief": CliSay.ABOUT_RELIEF,
    "report": CliSay.ABOUT_REPORT,
    "download": CliSay.ABOUT_DOWNLOAD,
    "delete-account": CliSay.ABOUT_DELETE,
    "admin": CliSay.ABOUT_ADMIN,
    "rooms": CliSay.ABOUT_ROOMS,
    "export": CliSay.ABOUT_EXPORT,
    "replay": CliSay.ABOUT_REPLAY,
    "puzzle": CliSay.ABOUT_PUZZLE,
    "verify": CliSay.ABOUT_VERIFY,
    "protos": CliSay.ABOUT_PROTOS,
    "load": CliSay.ABOUT_LOAD,
    "arena": CliSay.ABOUT_ARENA,
    "solve": CliSay.ABOUT_SOLVE,
    "train": CliSay.ABOUT_TRAIN,
    "bot": CliSay.ABOUT_BOT,
    "export-games": CliSay.ABOUT_EXPORT_GAMES,
}


def build_parser(chosen: str = "") -> argparse.ArgumentParser:
    """Only the `chosen` subcommand is loaded, and so has flags: playing needs no rules and no load tester."""
    parser = argparse.ArgumentParser(prog="teahouse", description=CliSay.ABOUT())
    parser.add_argument("--version", action="version", version=version("teahouse"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, about in SUBCOMMANDS.items():
        subparser = commands.add_parser(name, help=about(), description=about())
        if name == chosen:
            module = import_module(f"teahouse_command.subcommands.{name.replace('-', '_')}")
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    prepare_device()
    prepare_streams()
    translate_argparse()
    early = argparse.ArgumentParser(add_help=False, allow_abbrev=False, prog="teahouse")
    early.add_argument("--lang", nargs="?")  # first, so that --help is in that language
    known, rest = early.parse_known_args(argv)
    set_language(known.lang)
    args = build_parser(*rest[:1]).parse_args(argv)
    try:
        outcome = args.run(args)
        return (asyncio.run(outcome) if asyncio.iscoroutine(outcome) else outcome) or 0
    except (KeyboardInterrupt, EOFError):
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit complains
        return 1
    except (ClientError, Refusal, OSError) as error:
        print(CliSay.ERROR(cause=explain(error)), file=sys.stderr)
        return 1
