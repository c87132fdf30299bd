"""`teahouse play`: the terminal client, or with --web the page."""

import argparse
import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from teahouse_client.client import connect
from teahouse_client.errors import ClientError
from teahouse_client.net.dial import Dial
from teahouse_command import flags
from teahouse_command.asking import asker
from teahouse_command.flags import invitation_of, server_of
from teahouse_terminal.app import App
from teahouse_terminal.browser import play_in_browser
from teahouse_terminal.games import DISPLAYS
from teahouse_terminal.i18n import CliSay
from teahouse_terminal.i18n.screen import ScreenSay
from teahouse_terminal.i18n.tournament import TournamentSay
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.players.identity import Identity
from teahouse_terminal.players.profiles import Profiles
from teahouse_terminal.typed.links import first_route, following
from teahouse_terminal.ui.screen import LineScreen, Screen, at_terminal, print_line
from teahouse_terminal.ui.table_panel import panel
from teahouse_terminal.ui.trace_output import STANDARD_ERROR, TraceOutput

_TERMINAL_ONLY = (
    "auto",
    "watch",
    "private",
    "games",
    "bots",
    "easy",
    "expert",
    "fast",
    "clock",
    "no_bell",
    "autopass",
    "trace",
    "table",
    "door_code",
    "tournament",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_player(parser)
    flags.add_name(parser)
    flags.add_invitation(parser)
    parser.add_argument("game", nargs="?", choices=list(DISPLAYS), help=CliSay.FLAG_GAME())
    parser.add_argument("--web", action="store_true", help=CliSay.FLAG_WEB())
    parser.add_argument("--seats", type=_count, metavar="N", help=CliSay.FLAG_SEATS())
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--room", type=flags.text, metavar="ID", help=CliSay.FLAG_ROOM())
    place.add_argument("--private", action="store_true", help=CliSay.FLAG_PRIVATE())
    place.add_argument("--code", type=flags.text, help=CliSay.FLAG_CODE())
    place.add_argument("--table", type=flags.text, help=CliSay.FLAG_TABLE())
    place.add_argument("--tournament", type=flags.text, metavar="LINK", help=TournamentSay.FLAG())
    parser.add_argument("--door-code", type=flags.text, metavar="CODE", help=CliSay.FLAG_DOOR_CODE())
    manner = parser.add_mutually_exclusive_group()
    manner.add_argument("--auto", action="store_true", help=CliSay.FLAG_AUTO())
    manner.add_argument(
        "--lobby", "--no-seat", dest="no_seat", action="store_true", help=CliSay.FLAG_NO_SEAT()
    )
    manner.add_argument(
        "--watch", nargs="?", const="", type=flags.text, metavar="PLACE", help=CliSay.FLAG_WATCH()
    )
    parser.add_argument("--games", type=_count, metavar="N", help=CliSay.FLAG_GAMES())
    parser.add_argument("--bots", action="store_true", help=CliSay.FLAG_BOTS())
    level = parser.add_mutually_exclusive_group()
    level.add_argument("--easy", action="store_true", help=CliSay.FLAG_EASY())
    level.add_argument("--expert", action="store_true", help=CliSay.FLAG_EXPERT())
    parser.add_argument("--fast", action="store_true", help=CliSay.FLAG_FAST())
    parser.add_argument("--no-bell", action="store_true", help=ScreenSay.FLAG_NO_BELL())
    parser.add_argument("--autopass", action="store_true", help=ScreenSay.FLAG_AUTOPASS())
    parser.add_argument("--clock", action="store_true", help=CliSay.FLAG_CLOCK())
    parser.add_argument(
        "--trace", nargs="?", type=Path, const=STANDARD_ERROR, metavar="FILE", help=CliSay.FLAG_TRACE()
    )


def run(args: argparse.Namespace) -> int:
    server, profiles = server_of(args)
    if args.game is None and str(args.trace) in DISPLAYS:  # `--trace bobing` names no file
        args.game, args.trace = str(args.trace), STANDARD_ERROR
    if (args.private or args.code is not None or args.tournament) and (
        args.no_seat or args.watch is not None
    ):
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
        expert=args.expert,
        auto=args.auto,
        clock=args.clock,
        autopass=args.autopass,
        bell=not args.no_bell,
        no_seat=args.no_seat,
        private=args.private,
        code=args.code,
        table=args.table or "",
        door_code=args.door_code or "",
        tournament=args.tournament or "",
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
            from teahouse_terminal.ui import fullscreen  # slow to load, and only a real terminal needs it

            screen, ask = fullscreen.FullScreen(partial(panel, client)), fullscreen.ask
            if tracer:
                tracer.screen = screen
        identity = _player(args, profiles, screen.show, attended=ask is not None)
        return await App(client, screen, options, identity).run(args.name, ask)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(CliSay.NOT_A_COUNT(text=text))
    return int(text)
