"""The `teahouse` command."""

import argparse
import asyncio
import os
import sys
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path

from teahouse_client import load
from teahouse_client.addresses import Addresses, trust
from teahouse_client.client import connect
from teahouse_client.dialling import Dial
from teahouse_client.errors import ClientError
from teahouse_client.fairness import verify
from teahouse_client.local import LocalServer
from teahouse_client.profiles import Profiles, data_folder
from teahouse_client.terminal import errands, hindsight
from teahouse_client.terminal.export import read_since
from teahouse_client.terminal.games import DISPLAYS
from teahouse_client.terminal.identity import Identity
from teahouse_client.terminal.panel import panel
from teahouse_client.terminal.screen import LineScreen, Screen, at_terminal, print_line
from teahouse_client.terminal.seating import Plan
from teahouse_client.terminal.tracer import STANDARD_ERROR, Tracer
from teahouse_client.terminal.typed import sendable
from teahouse_client.terminal.visit import INTERRUPTED, Visit
from teahouse_client.words import CliSay, Say, Sentence, why
from teahouse_client.words.language import prepare_streams, speak
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    early = argparse.ArgumentParser(add_help=False, allow_abbrev=False, prog="teahouse")
    early.add_argument("--lang", nargs="?")  # first, so that --help is in that language
    speak(early.parse_known_args(argv)[0].lang)
    args = _parser().parse_args(argv)
    try:
        if args.command == "load":  # it has no profiles
            return load.run(args)
        if args.command == "protos":
            errands.copy_protos(args.folder, force=args.force)
            return 0
        data = data_folder()
        addresses = Addresses(args.servers, trust(args.ca))
        if addresses.urls:  # players are filed under the first, wherever the link then leads
            status: int | None = args.run(args, addresses.dial, Profiles(data, addresses.urls[0]))
        else:
            status = args.run(args, LocalServer(data).dial, Profiles(data, None))
    except (KeyboardInterrupt, EOFError):
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit complains
        return 1
    except (ClientError, Refusal, OSError) as error:
        print(CliSay.ERROR(cause=why(error)), file=sys.stderr)
        return 1
    return status or 0


def _play(args: argparse.Namespace, server: Dial, profiles: Profiles) -> int:
    if args.game is None and str(args.trace) in DISPLAYS:  # `--trace bobing` names no file
        args.game, args.trace = str(args.trace), STANDARD_ERROR
    if (args.private or args.code is not None) and (args.no_seat or args.watch is not None):
        raise ClientError(CliSay.NEEDS_SEAT())
    local = not args.servers
    plan = Plan(
        game=args.game,
        room=args.room,
        seats=args.seats,
        games=args.games,
        local=local,
        bots=args.bots or local,
        fast=args.fast,
        easy=args.easy,
        auto=args.auto,
        clock=args.clock,
        no_seat=args.no_seat,
        private=args.private,
        code=args.code,
        watch=args.room if args.watch == "" and args.room else args.watch,
    )
    return asyncio.run(_visit(server, plan, profiles, args))


async def _visit(server: Dial, plan: Plan, profiles: Profiles, args: argparse.Namespace) -> int:
    tracer = Tracer(args.trace) if args.trace else None
    async with await connect(server, trace=tracer) as client:
        screen: Screen
        if plan.auto or not at_terminal():
            screen, ask_name = LineScreen(partial(panel, client), reads=not plan.auto), None
        else:
            from teahouse_client.terminal import fullscreen  # slow to load, and scripts never need it

            screen, ask_name = fullscreen.FullScreen(partial(panel, client)), fullscreen.ask_name
            if tracer:
                tracer.screen = screen
        identity = Identity.for_play(profiles, args.profile, args.name, screen.show)
        return await Visit(client, screen, plan, identity).run(args.name, ask_name)


def _register(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    holder = profiles.holding(args.name) if args.name and args.profile is None else None
    identity = Identity.for_errand(profiles, holder.name if holder else args.profile, print_line)
    asyncio.run(errands.register(server, identity, args.name, errands.read_password(new=True)))


def _login(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_errand(profiles, args.profile, print_line)
    name = args.name or (input(Say.ASK_ACCOUNT()).strip() if sys.stdin.isatty() else "")
    if not name:
        raise ClientError(Say.NEEDS_NAME())
    asyncio.run(errands.log_in(server, identity, name, errands.read_password(new=False)))


def _logout(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_errand(profiles, args.profile, print_line)
    asyncio.run(errands.log_out(server, identity, everywhere=args.everywhere))


def _password(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_errand(profiles, args.profile, print_line)
    if not (player := identity.player()).registered:
        raise ClientError(Say.GUEST_PASSWORD(name=player.name))
    old, new = errands.read_password(new=False), errands.read_password(new=True)
    asyncio.run(errands.change_password(server, player, old, new))


def _admin(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_errand(profiles, args.profile, print_line)
    asyncio.run(errands.administer(server, identity, args.act.lower(), args.words))


def _rooms(_: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    asyncio.run(errands.show_rooms(server))


def _export(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    if args.profile is None:  # anyone may read results, so the organiser's own terminal can stay open
        identity = Identity(profiles, profiles.claim_free(empty=False), print_line)
    else:
        identity = Identity.for_errand(profiles, args.profile, print_line)
    asyncio.run(errands.export_cakes(server, identity, args.file, args.since, force=args.force))


def _finished_game(
    args: argparse.Namespace, server: Dial, profiles: Profiles
) -> tuple[pb.GameResult, int | None]:
    """With the account whose receipt counts; for a file, any on this machine."""
    if args.file:
        result, account_id = hindsight.read_record(args.file), None
    else:
        holder = profiles.holding(args.name) if args.name and args.profile is None else None
        if args.name and args.profile is None and holder is None:
            raise ClientError(Say.NOT_ON_THIS_MACHINE(name=args.name))
        identity = Identity.for_errand(profiles, holder.name if holder else args.profile, print_line)
        result, account_id = asyncio.run(errands.fetch_game(server, identity, args.game_id or ""))
    if args.save:
        hindsight.save_record(result, args.save)
    return result, account_id


def _replay(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    steps = hindsight.replay_steps(_finished_game(args, server, profiles)[0])
    if at_terminal():
        from teahouse_client.terminal.stepper import step_through  # slow to load

        step_through(steps)
    else:
        for step in steps:
            for line in step:
                print_line(line)
            print_line("")


def _verify(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    result, account_id = _finished_game(args, server, profiles)
    verdict = verify(result, *profiles.receipts.find(result.game.id, account_id))
    *checks, conclusion = hindsight.describe_verdict(result, verdict)
    for line in checks:
        print_line(line)
    if not verdict.fair:
        raise ClientError(conclusion.plain)
    print_line(conclusion)


def _since(text: str) -> datetime:
    try:
        return read_since(text, datetime.now())
    except ClientError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(CliSay.NOT_A_COUNT(text=text))
    return int(text)


def _text(text: str) -> str:
    return sendable(text).strip()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="teahouse", description=CliSay.ABOUT())
    parser.add_argument("--version", action="version", version=version("teahouse"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, about: Sentence, run: Callable[..., int | None]) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=about(), description=about())
        sub.set_defaults(run=run)
        sub.add_argument(
            "--server",
            action="append",
            default=[],
            dest="servers",
            metavar="URL",
            type=_text,
            help=CliSay.FLAG_SERVER(),
        )
        sub.add_argument("--ca", type=Path, metavar="FILE", help=CliSay.FLAG_CA())
        sub.add_argument("--lang", choices=("en", "zh"), help=CliSay.FLAG_LANG())
        return sub

    play = command("play", CliSay.ABOUT_PLAY, _play)
    register = command("register", CliSay.ABOUT_REGISTER, _register)
    login = command("login", CliSay.ABOUT_LOGIN, _login)
    logout = command("logout", CliSay.ABOUT_LOGOUT, _logout)
    logout.add_argument("--everywhere", action="store_true", help=CliSay.FLAG_EVERYWHERE())
    password = command("password", CliSay.ABOUT_PASSWORD, _password)
    admin = command("admin", CliSay.ABOUT_ADMIN, _admin)
    admin.add_argument("act", type=_text, metavar="COMMAND", help=CliSay.FLAG_ACT())
    admin.add_argument("words", nargs="*", default=[], type=_text, metavar="WORD", help=CliSay.FLAG_WORDS())
    command("rooms", CliSay.ABOUT_ROOMS, _rooms)
    export = command("export", CliSay.ABOUT_EXPORT, _export)
    export.add_argument("file", type=Path, metavar="FILE", help=CliSay.FLAG_FILE())
    export.add_argument("--since", type=_since, metavar="WHEN", help=CliSay.FLAG_SINCE())
    export.add_argument("--force", action="store_true", help=CliSay.FLAG_FORCE())
    replay = command("replay", CliSay.ABOUT_REPLAY, _replay)
    check = command("verify", CliSay.ABOUT_VERIFY, _verify)
    for sub in (replay, check):
        source = sub.add_mutually_exclusive_group()
        source.add_argument("game_id", nargs="?", type=_text, metavar="GAME", help=CliSay.FLAG_GAME_ID())
        source.add_argument("--file", type=Path, help=CliSay.FLAG_RECORD())
        sub.add_argument("--save", type=Path, metavar="FILE", help=CliSay.FLAG_SAVE())
    for sub in (play, register, login, logout, password, admin, export, replay, check):
        sub.add_argument("--profile", help=CliSay.FLAG_PROFILE())
    for sub in (play, register, login, replay, check):
        about = CliSay.FLAG_NEW_NAME if sub is register else CliSay.FLAG_NAME
        sub.add_argument("--name", type=_text, default="", help=about())
    _add_play_arguments(play)

    protos = commands.add_parser("protos", help=CliSay.ABOUT_PROTOS(), description=CliSay.ABOUT_PROTOS())
    protos.add_argument("folder", type=Path, metavar="DIR", help=CliSay.FLAG_FOLDER())
    protos.add_argument("--force", action="store_true", help=CliSay.FLAG_FORCE())

    load.add_arguments(commands.add_parser("load", help=load.ABOUT, description=load.ABOUT))
    return parser


def _add_play_arguments(play: argparse.ArgumentParser) -> None:
    play.add_argument("game", nargs="?", choices=list(DISPLAYS), help=CliSay.FLAG_GAME())
    play.add_argument("--seats", type=_count, metavar="N", help=CliSay.FLAG_SEATS())
    place = play.add_mutually_exclusive_group()
    place.add_argument("--room", metavar="ID", help=CliSay.FLAG_ROOM())
    place.add_argument("--private", action="store_true", help=CliSay.FLAG_PRIVATE())
    place.add_argument("--code", type=_text, help=CliSay.FLAG_CODE())
    manner = play.add_mutually_exclusive_group()
    manner.add_argument("--auto", action="store_true", help=CliSay.FLAG_AUTO())
    manner.add_argument(
        "--lobby", "--no-seat", dest="no_seat", action="store_true", help=CliSay.FLAG_NO_SEAT()
    )
    manner.add_argument("--watch", nargs="?", const="", type=_text, metavar="PLACE", help=CliSay.FLAG_WATCH())
    play.add_argument("--games", type=_count, metavar="N", help=CliSay.FLAG_GAMES())
    play.add_argument("--bots", action="store_true", help=CliSay.FLAG_BOTS())
    play.add_argument("--easy", action="store_true", help=CliSay.FLAG_EASY())
    play.add_argument("--fast", action="store_true", help=CliSay.FLAG_FAST())
    play.add_argument("--clock", action="store_true", help=CliSay.FLAG_CLOCK())
    play.add_argument(
        "--trace", nargs="?", type=Path, const=STANDARD_ERROR, metavar="FILE", help=CliSay.FLAG_TRACE()
    )
