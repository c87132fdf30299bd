"""The `teahouse` command."""

import argparse
import asyncio
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial

from teahouse_client import load
from teahouse_client.addresses import Addresses, trust
from teahouse_client.client import connect
from teahouse_client.command_line import account, reading
from teahouse_client.command_line.abbreviations import spelled_out
from teahouse_client.command_line.arguments import build_parser
from teahouse_client.command_line.asking import asker, invitation_of
from teahouse_client.dial import Dial
from teahouse_client.errors import ClientError
from teahouse_client.i18n import CliSay, explain
from teahouse_client.i18n.argparse_words import translate_argparse
from teahouse_client.i18n.language import prepare_streams, set_language
from teahouse_client.terminal import subcommands
from teahouse_client.terminal.app import INTERRUPTED, App
from teahouse_client.terminal.browser import play_in_browser
from teahouse_client.terminal.device import prepare_device
from teahouse_client.terminal.games import DISPLAYS
from teahouse_client.terminal.identity import Identity
from teahouse_client.terminal.links import first_route, following
from teahouse_client.terminal.local_server import LocalServer
from teahouse_client.terminal.options import PlayOptions
from teahouse_client.terminal.profiles import Profiles, data_folder
from teahouse_client.terminal.ui.screen import LineScreen, Screen, at_terminal, print_line
from teahouse_client.terminal.ui.table_panel import panel
from teahouse_client.terminal.ui.trace_output import STANDARD_ERROR, TraceOutput
from teahouse_protocol.refusal import Refusal

_TERMINAL_ONLY = (
    "auto",
    "watch",
    "private",
    "games",
    "bots",
    "easy",
    "fast",
    "clock",
    "no_bell",
    "trace",
    "table",
    "door_code",
)


def main(argv: Sequence[str] | None = None) -> int:
    prepare_device()
    prepare_streams()
    translate_argparse()
    early = argparse.ArgumentParser(add_help=False, allow_abbrev=False, prog="teahouse")
    early.add_argument("--lang", nargs="?")  # first, so that --help is in that language
    known, rest = early.parse_known_args(argv)
    set_language(known.lang)
    args = build_parser(*rest[:1]).parse_args(spelled_out(sys.argv[1:] if argv is None else argv))
    try:
        if args.command == "load":  # it has no profiles
            return load.run(args)
        if args.command == "protos":
            subcommands.copy_protos(args.folder, force=args.force)
            return 0
        if args.command == "arena":  # it has no server
            args.run(args)
            return 0
        data, run = data_folder(), _COMMANDS.get(args.command) or args.run
        addresses = Addresses(args.servers, trust(args.ca))
        if addresses.urls:  # players are filed under the first, wherever the connection then leads
            status = run(args, addresses.dial, Profiles(data, addresses.urls[0]))
        else:
            status = run(args, LocalServer(data).dial, Profiles(data, None))
    except (KeyboardInterrupt, EOFError):
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit complains
        return 1
    except (ClientError, Refusal, OSError) as error:
        print(CliSay.ERROR(cause=explain(error)), file=sys.stderr)
        return 1
    return status or 0


def _play(args: argparse.Namespace, server: Dial, profiles: Profiles) -> int:
    if args.game is None and str(args.trace) in DISPLAYS:  # `--trace bobing` names no file
        args.game, args.trace = str(args.trace), STANDARD_ERROR
    if (args.private or args.code is not None) and (args.no_seat or args.watch is not None):
        raise ClientError(CliSay.NEEDS_SEAT())
    if args.door_code and (args.room or args.private or args.code is not None):
        raise ClientError(CliSay.ONLY_AT_PARTY())
    local = not args.servers
    options = PlayOptions(
        game=args.game,
        room=args.room,
        seats=args.seats,
        games=args.games,
        local=local,
        bots=args.bots or (local and not (args.web and args.room)),
        fast=args.fast,
        easy=args.easy,
        auto=args.auto,
        clock=args.clock,
        bell=not args.no_bell,
        no_seat=args.no_seat,
        private=args.private,
        code=args.code,
        table=args.table or "",
        door_code=args.door_code or "",
        watch=args.room if args.watch == "" and args.room else args.watch,
    )
    options = following(first_route(args.servers), options)
    if args.web:
        return _play_in_browser(server, options, profiles, args)
    return asyncio.run(_run_app(server, options, profiles, args))


def _play_in_browser(server: Dial, options: PlayOptions, profiles: Profiles, args: argparse.Namespace) -> int:
    for flag in _TERMINAL_ONLY:
        if getattr(args, flag) not in (None, False):
            raise ClientError(CliSay.NOT_WITH_WEB(flag=f"--{flag.replace('_', '-')}"))
    identity = _player(args, profiles, print_line, attended=at_terminal())
    asyncio.run(play_in_browser(server, options, identity, args.name, asker()))
    return 0


def _player(
    args: argparse.Namespace, profiles: Profiles, show: Callable[[str], None], *, attended: bool
) -> Identity:
    if attended and args.watch is not None and args.profile is None and not args.name:
        identity = Identity.for_watching(profiles, show)
    else:
        identity = Identity.for_play(profiles, args.profile, args.name, show)
    identity.invitation = invitation_of(args)
    return identity.without_damage() if attended else identity


async def _run_app(server: Dial, options: PlayOptions, profiles: Profiles, args: argparse.Namespace) -> int:
    tracer = TraceOutput(args.trace) if args.trace else None
    async with await connect(server, trace=tracer) as client:
        screen: Screen
        if options.auto or not at_terminal():
            screen, ask = LineScreen(partial(panel, client), reads=not options.auto), None
        else:
            from teahouse_client.terminal.ui import (
                fullscreen,  # slow to load, and only a real terminal needs it
            )

            screen, ask = fullscreen.FullScreen(partial(panel, client)), fullscreen.ask
            if tracer:
                tracer.screen = screen
        identity = _player(args, profiles, screen.show, attended=ask is not None)
        return await App(client, screen, options, identity).run(args.name, ask)


_COMMANDS: dict[str, Callable[[argparse.Namespace, Dial, Profiles], int | None]] = {
    "play": _play,
    "register": account.run_register,
    "login": account.run_login,
    "logout": account.run_logout,
    "password": account.run_password,
    **dict.fromkeys(("relief", "report", "download"), account.run_as_player),
    "delete-account": account.run_delete_account,
    "admin": account.run_admin,
    "rooms": reading.run_rooms,
    "export": reading.run_export,
    "replay": reading.run_replay,
    "verify": reading.run_verify,
}
