"""The `teahouse` command."""

import argparse
import asyncio
import io
import os
import sys
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path

from teahouse_client import load
from teahouse_client.client import connect
from teahouse_client.dialling import Dial, server_url
from teahouse_client.errors import ClientError
from teahouse_client.local import LocalServer
from teahouse_client.profiles import Profiles, data_folder
from teahouse_client.terminal import errands
from teahouse_client.terminal.export import read_since
from teahouse_client.terminal.games import DISPLAYS
from teahouse_client.terminal.identity import Identity
from teahouse_client.terminal.panel import panel
from teahouse_client.terminal.screen import LineScreen, Screen, print_line
from teahouse_client.terminal.seating import Plan
from teahouse_client.terminal.tracer import STANDARD_ERROR, Tracer
from teahouse_client.terminal.visit import INTERRUPTED, Visit
from teahouse_client.words import Say
from teahouse_protocol.refusal import Refusal


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # not every locale has Chinese
    args = _parser().parse_args(argv)
    try:
        if args.command == "load":  # it has several servers and no profiles
            return load.run(args)
        if args.command == "protos":
            errands.copy_protos(args.folder, force=args.force)
            return 0
        data = data_folder()
        url = None if args.server is None else server_url(args.server)
        status: int | None = args.run(args, url or LocalServer(data).dial, Profiles(data, url))
    except (KeyboardInterrupt, EOFError):
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit complains
        return 1
    except (ClientError, Refusal, OSError) as error:
        print(Say.ERROR(cause=error), file=sys.stderr)
        return 1
    return status or 0


def _play(args: argparse.Namespace, server: str | Dial, profiles: Profiles) -> int:
    if args.game is None and str(args.trace) in DISPLAYS:  # `--trace bobing` names no file
        args.game, args.trace = str(args.trace), STANDARD_ERROR
    local = args.server is None
    plan = Plan(
        game=args.game,
        room=args.room,
        seats=args.seats,
        games=args.games,
        local=local,
        bots=args.bots or local,
        fast=args.fast,
        auto=args.auto,
        clock=args.clock,
        no_seat=args.no_seat,
    )
    return asyncio.run(_visit(server, plan, profiles, args))


async def _visit(server: str | Dial, plan: Plan, profiles: Profiles, args: argparse.Namespace) -> int:
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    tracer = Tracer(args.trace) if args.trace else None
    async with await connect(server, trace=tracer) as client:
        screen: Screen
        if plan.auto or not at_terminal:
            screen, ask_name = LineScreen(partial(panel, client), reads=not plan.auto), None
        else:
            from teahouse_client.terminal import fullscreen  # slow to load, and scripts never need it

            screen, ask_name = fullscreen.FullScreen(partial(panel, client)), fullscreen.ask_name
            if tracer:
                tracer.screen = screen
        identity = Identity.for_play(profiles, args.profile, args.name, screen.show)
        return await Visit(client, screen, plan, identity).run(args.name, ask_name)


def _register(args: argparse.Namespace, server: str | Dial, profiles: Profiles) -> None:
    holder = profiles.holding(args.name) if args.name and args.profile is None else None
    identity = Identity.for_errand(profiles, holder.name if holder else args.profile, print_line)
    asyncio.run(errands.register(server, identity, args.name, errands.read_password(new=True)))


def _login(args: argparse.Namespace, server: str | Dial, profiles: Profiles) -> None:
    identity = Identity.for_errand(profiles, args.profile, print_line)
    name = args.name or (input(Say.ASK_ACCOUNT()).strip() if sys.stdin.isatty() else "")
    if not name:
        raise ClientError(Say.NEEDS_NAME())
    asyncio.run(errands.log_in(server, identity, name, errands.read_password(new=False)))


def _logout(args: argparse.Namespace, server: str | Dial, profiles: Profiles) -> None:
    asyncio.run(errands.log_out(server, Identity.for_errand(profiles, args.profile, print_line)))


def _rooms(_: argparse.Namespace, server: str | Dial, profiles: Profiles) -> None:
    asyncio.run(errands.list_rooms(server))


def _export(args: argparse.Namespace, server: str | Dial, profiles: Profiles) -> None:
    if args.profile is None:  # anyone may read results, so the organiser's own terminal can stay open
        identity = Identity(profiles, profiles.claim_free(empty=False), print_line)
    else:
        identity = Identity.for_errand(profiles, args.profile, print_line)
    asyncio.run(errands.export_cakes(server, identity, args.file, args.since, force=args.force))


def _since(text: str) -> datetime:
    try:
        return read_since(text, datetime.now())
    except ClientError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(Say.NOT_A_COUNT(text=text))
    return int(text)


def _text(text: str) -> str:
    """Bytes that the locale cannot read come as lone surrogates, which no message can carry."""
    return text.encode(errors="replace").decode().strip()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="teahouse", description=Say.ABOUT())
    parser.add_argument("--version", action="version", version=version("teahouse"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, about: Say, run: Callable[..., int | None]) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=about(), description=about())
        sub.set_defaults(run=run)
        sub.add_argument("--server", metavar="URL", type=_text, help=Say.FLAG_SERVER())
        return sub

    play = command("play", Say.ABOUT_PLAY, _play)
    register = command("register", Say.ABOUT_REGISTER, _register)
    login = command("login", Say.ABOUT_LOGIN, _login)
    logout = command("logout", Say.ABOUT_LOGOUT, _logout)
    command("rooms", Say.ABOUT_ROOMS, _rooms)
    export = command("export", Say.ABOUT_EXPORT, _export)
    export.add_argument("file", type=Path, metavar="FILE", help=Say.FLAG_FILE())
    export.add_argument("--since", type=_since, metavar="WHEN", help=Say.FLAG_SINCE())
    export.add_argument("--force", action="store_true", help=Say.FLAG_FORCE())
    for sub in (play, register, login, logout, export):
        sub.add_argument("--profile", help=Say.FLAG_PROFILE())
    for sub, about in ((play, Say.FLAG_NAME), (register, Say.FLAG_NEW_NAME), (login, Say.FLAG_NAME)):
        sub.add_argument("--name", type=_text, default="", help=about())

    play.add_argument("game", nargs="?", choices=list(DISPLAYS), help=Say.FLAG_GAME())
    play.add_argument("--seats", type=_count, metavar="N", help=Say.FLAG_SEATS())
    play.add_argument("--room", metavar="ID", help=Say.FLAG_ROOM())
    play.add_argument("--games", type=_count, metavar="N", help=Say.FLAG_GAMES())
    play.add_argument("--bots", action="store_true", help=Say.FLAG_BOTS())
    manner = play.add_mutually_exclusive_group()
    manner.add_argument("--auto", action="store_true", help=Say.FLAG_AUTO())
    manner.add_argument("--no-seat", action="store_true", help=Say.FLAG_NO_SEAT())
    play.add_argument("--fast", action="store_true", help=Say.FLAG_FAST())
    play.add_argument("--clock", action="store_true", help=Say.FLAG_CLOCK())
    play.add_argument(
        "--trace", nargs="?", type=Path, const=STANDARD_ERROR, metavar="FILE", help=Say.FLAG_TRACE()
    )

    protos = commands.add_parser("protos", help=Say.ABOUT_PROTOS(), description=Say.ABOUT_PROTOS())
    protos.add_argument("folder", type=Path, metavar="DIR", help=Say.FLAG_FOLDER())
    protos.add_argument("--force", action="store_true", help=Say.FLAG_FORCE())

    load.add_arguments(commands.add_parser("load", help=load.ABOUT, description=load.ABOUT))
    return parser
