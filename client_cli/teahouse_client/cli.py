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
from teahouse_client.dial import Dial
from teahouse_client.errors import ClientError
from teahouse_client.fairness import verify
from teahouse_client.i18n import CliSay, Say, Sentence, explain
from teahouse_client.i18n.language import prepare_streams, set_language
from teahouse_client.i18n.screen import ScreenSay
from teahouse_client.receipts import Receipt
from teahouse_client.terminal import subcommands
from teahouse_client.terminal.app import INTERRUPTED, App
from teahouse_client.terminal.browser import play_in_browser
from teahouse_client.terminal.commands.replay import replay_steps
from teahouse_client.terminal.commands.verify import describe_verdict
from teahouse_client.terminal.device import prepare_device
from teahouse_client.terminal.finished_games import read_saved_game, save_game
from teahouse_client.terminal.games import DISPLAYS
from teahouse_client.terminal.identity import Ask, Identity
from teahouse_client.terminal.local_server import LocalServer
from teahouse_client.terminal.options import PlayOptions
from teahouse_client.terminal.parsing import sendable, split_command
from teahouse_client.terminal.profiles import Profiles, data_folder
from teahouse_client.terminal.times import read_since
from teahouse_client.terminal.ui.screen import LineScreen, Screen, at_terminal, print_line
from teahouse_client.terminal.ui.table_panel import panel
from teahouse_client.terminal.ui.trace_output import STANDARD_ERROR, TraceOutput
from teahouse_protocol import pb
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
    "trace",
    "table",
    "door_code",
)


def main(argv: Sequence[str] | None = None) -> int:
    prepare_device()
    prepare_streams()
    early = argparse.ArgumentParser(add_help=False, allow_abbrev=False, prog="teahouse")
    early.add_argument("--lang", nargs="?")  # first, so that --help is in that language
    set_language(early.parse_known_args(argv)[0].lang)
    args = _parser().parse_args(argv)
    try:
        if args.command == "load":  # it has no profiles
            return load.run(args)
        if args.command == "protos":
            subcommands.copy_protos(args.folder, force=args.force)
            return 0
        data = data_folder()
        addresses = Addresses(args.servers, trust(args.ca))
        if addresses.urls:  # players are filed under the first, wherever the connection then leads
            status: int | None = args.run(args, addresses.dial, Profiles(data, addresses.urls[0]))
        else:
            status = args.run(args, LocalServer(data).dial, Profiles(data, None))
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
    if args.web:
        return _play_in_browser(server, options, profiles, args)
    return asyncio.run(_run_app(server, options, profiles, args))


def _play_in_browser(server: Dial, options: PlayOptions, profiles: Profiles, args: argparse.Namespace) -> int:
    for flag in _TERMINAL_ONLY:
        if getattr(args, flag) not in (None, False):
            raise ClientError(CliSay.NOT_WITH_WEB(flag=f"--{flag.replace('_', '-')}"))
    identity = Identity.for_play(profiles, args.profile, args.name, print_line)
    identity.invitation = args.invitation
    asyncio.run(play_in_browser(server, options, identity, args.name, _asker()))
    return 0


def _asker() -> Ask | None:
    if not at_terminal():
        return None
    from teahouse_client.terminal.ui import fullscreen  # slow to load

    return fullscreen.ask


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
        identity = Identity.for_play(profiles, args.profile, args.name, screen.show)
        identity.invitation = args.invitation
        return await App(client, screen, options, identity).run(args.name, ask)


def _register(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    holder = profiles.holding(args.name) if args.name and args.profile is None else None
    identity = Identity.for_subcommand(profiles, holder.name if holder else args.profile, print_line)
    identity.invitation, password = args.invitation, subcommands.read_password(new=True)
    asyncio.run(subcommands.register(server, identity, args.name, password, _asker()))


def _login(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_subcommand(profiles, args.profile, print_line)
    name = args.name or (input(Say.ASK_ACCOUNT()).strip() if sys.stdin.isatty() else "")
    if not name:
        raise ClientError(Say.NEEDS_NAME())
    asyncio.run(subcommands.log_in(server, identity, name, subcommands.read_password(new=False)))


def _logout(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_subcommand(profiles, args.profile, print_line)
    asyncio.run(subcommands.log_out(server, identity, everywhere=args.everywhere))


def _password(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_subcommand(profiles, args.profile, print_line)
    if not (player := identity.player()).registered:
        raise ClientError(Say.GUEST_PASSWORD(name=player.name))
    old, new = subcommands.read_password(new=False), subcommands.read_password(new=True)
    asyncio.run(subcommands.change_password(server, player, old, new))


def _admin(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_subcommand(profiles, args.profile, print_line)
    asyncio.run(subcommands.administer(server, identity, split_command(args.act)[0], args.words))


def _as_player(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_subcommand(profiles, args.profile, print_line)
    words = [getattr(args, "first", ""), *getattr(args, "words", [])]
    asyncio.run(subcommands.act_as_player(server, identity, args.command, words))


def _delete_account(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_subcommand(profiles, args.profile, print_line)
    asyncio.run(subcommands.delete_account(server, identity))


def _rooms(_: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    asyncio.run(subcommands.show_rooms(server))


def _export(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    if args.profile is None:  # anyone may read results, so the organiser's own terminal can stay open
        identity = Identity(profiles, profiles.claim_free(empty=False), print_line)
    else:
        identity = Identity.for_subcommand(profiles, args.profile, print_line)
    asyncio.run(
        subcommands.export_cakes(server, identity, args.file, args.since, force=args.force, rooms=args.rooms)
    )


def _finished_game(
    args: argparse.Namespace, server: Dial, profiles: Profiles
) -> tuple[pb.GameResult, Callable[[], list[Receipt]]]:
    """With a way to get the receipts that count: the account's, the browser's, or any on this machine."""
    account_id = enclosed = None
    names_a_file = any(mark in (args.game_id or "") for mark in "./\\")
    if path := Path(args.game_id) if names_a_file else args.file:
        result, enclosed = read_saved_game(path)
    else:
        holder = profiles.holding(args.name) if args.name and args.profile is None else None
        if args.name and args.profile is None and holder is None:
            raise ClientError(Say.NOT_ON_THIS_MACHINE(name=args.name))
        identity = Identity.for_subcommand(profiles, holder.name if holder else args.profile, print_line)
        result, account_id = asyncio.run(subcommands.fetch_game(server, identity, args.game_id or ""))
    if args.save:
        save_game(result, args.save)
    return (
        result,
        lambda: profiles.receipts.find(result.game.id, account_id) if enclosed is None else enclosed,
    )


def _replay(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    steps = replay_steps(_finished_game(args, server, profiles)[0])
    if at_terminal():
        from teahouse_client.terminal.ui.replay_viewer import step_through  # slow to load

        step_through(steps)
    else:
        for step in steps:
            for line in step:
                print_line(line)
            print_line("")


def _verify(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    result, receipts = _finished_game(args, server, profiles)
    verdict = verify(result, *receipts())
    *checks, conclusion = describe_verdict(result, verdict)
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
    relief = command("relief", CliSay.ABOUT_RELIEF, _as_player)
    report = command("report", CliSay.ABOUT_REPORT, _as_player)
    report.add_argument("first", type=_text, metavar="NAME", help=CliSay.FLAG_REPORTED())
    report.add_argument("words", nargs="+", type=_text, metavar="WORD", help=CliSay.FLAG_COMPLAINT())
    download = command("download", CliSay.ABOUT_DOWNLOAD, _as_player)
    download.add_argument("first", nargs="?", default="", metavar="FILE", help=CliSay.FLAG_DATA_FILE())
    delete = command("delete-account", CliSay.ABOUT_DELETE, _delete_account)
    admin = command("admin", CliSay.ABOUT_ADMIN, _admin)
    admin.add_argument("act", type=_text, metavar="COMMAND", help=CliSay.FLAG_ACT())
    admin.add_argument("words", nargs="*", default=[], type=_text, metavar="WORD", help=CliSay.FLAG_WORDS())
    command("rooms", CliSay.ABOUT_ROOMS, _rooms)
    export = command("export", CliSay.ABOUT_EXPORT, _export)
    export.add_argument("file", type=Path, metavar="FILE", help=CliSay.FLAG_FILE())
    export.add_argument("--since", type=_since, metavar="WHEN", help=CliSay.FLAG_SINCE())
    export.add_argument("--force", action="store_true", help=CliSay.FLAG_FORCE())
    export.add_argument("--rooms", action="store_true", help=CliSay.FLAG_ROOMS())
    replay = command("replay", CliSay.ABOUT_REPLAY, _replay)
    check = command("verify", CliSay.ABOUT_VERIFY, _verify)
    for sub in (replay, check):
        source = sub.add_mutually_exclusive_group()
        source.add_argument("game_id", nargs="?", type=_text, metavar="GAME", help=CliSay.FLAG_GAME_ID())
        source.add_argument("--file", type=Path, help=CliSay.FLAG_SAVED_GAME())
        sub.add_argument("--save", type=Path, metavar="FILE", help=CliSay.FLAG_SAVE())
    for sub in (
        play,
        register,
        login,
        logout,
        password,
        relief,
        report,
        download,
        delete,
        admin,
        export,
        replay,
        check,
    ):
        sub.add_argument("--profile", help=CliSay.FLAG_PROFILE())
    for sub in (play, register, login, replay, check):
        about = CliSay.FLAG_NEW_NAME if sub is register else CliSay.FLAG_NAME
        sub.add_argument("--name", type=_text, default="", help=about())
    for sub in (play, register):
        sub.add_argument(
            "--invitation", type=_text, default="", metavar="CODE", help=CliSay.FLAG_INVITATION()
        )
    _add_play_arguments(play)

    protos = commands.add_parser("protos", help=CliSay.ABOUT_PROTOS(), description=CliSay.ABOUT_PROTOS())
    protos.add_argument("folder", type=Path, metavar="DIR", help=CliSay.FLAG_FOLDER())
    protos.add_argument("--force", action="store_true", help=CliSay.FLAG_FORCE())

    load.add_arguments(commands.add_parser("load", help=load.ABOUT, description=load.ABOUT))
    return parser


def _add_play_arguments(play: argparse.ArgumentParser) -> None:
    play.add_argument("game", nargs="?", choices=list(DISPLAYS), help=CliSay.FLAG_GAME())
    play.add_argument("--web", action="store_true", help=CliSay.FLAG_WEB())
    play.add_argument("--seats", type=_count, metavar="N", help=CliSay.FLAG_SEATS())
    place = play.add_mutually_exclusive_group()
    place.add_argument("--room", metavar="ID", help=CliSay.FLAG_ROOM())
    place.add_argument("--private", action="store_true", help=CliSay.FLAG_PRIVATE())
    place.add_argument("--code", type=_text, help=CliSay.FLAG_CODE())
    place.add_argument("--table", type=_text, help=CliSay.FLAG_TABLE())
    play.add_argument("--door-code", type=_text, metavar="CODE", help=CliSay.FLAG_DOOR_CODE())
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
    play.add_argument("--no-bell", action="store_true", help=ScreenSay.FLAG_NO_BELL())
    play.add_argument("--clock", action="store_true", help=CliSay.FLAG_CLOCK())
    play.add_argument(
        "--trace", nargs="?", type=Path, const=STANDARD_ERROR, metavar="FILE", help=CliSay.FLAG_TRACE()
    )
