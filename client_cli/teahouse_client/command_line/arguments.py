"""The subcommands and flags of `teahouse`."""

import argparse
from datetime import datetime
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from teahouse_client import load
from teahouse_client.errors import ClientError
from teahouse_client.i18n import CliSay, Sentence
from teahouse_client.i18n.arena import ArenaSay
from teahouse_client.i18n.screen import ScreenSay
from teahouse_client.terminal.games import DISPLAYS
from teahouse_client.terminal.parsing import sendable
from teahouse_client.terminal.times import read_since
from teahouse_client.terminal.ui.trace_output import STANDARD_ERROR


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


def build_parser(chosen: str = "") -> argparse.ArgumentParser:
    """The arena's commands load the games' rules, so only the `chosen` one gets its flags and its `run`."""
    parser = argparse.ArgumentParser(prog="teahouse", description=CliSay.ABOUT())
    parser.add_argument("--version", action="version", version=version("teahouse"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, about: Sentence) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=about(), description=about())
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

    play = command("play", CliSay.ABOUT_PLAY)
    register = command("register", CliSay.ABOUT_REGISTER)
    login = command("login", CliSay.ABOUT_LOGIN)
    logout = command("logout", CliSay.ABOUT_LOGOUT)
    logout.add_argument("--everywhere", action="store_true", help=CliSay.FLAG_EVERYWHERE())
    password = command("password", CliSay.ABOUT_PASSWORD)
    relief = command("relief", CliSay.ABOUT_RELIEF)
    report = command("report", CliSay.ABOUT_REPORT)
    report.add_argument("first", type=_text, metavar="NAME", help=CliSay.FLAG_REPORTED())
    report.add_argument("words", nargs="+", type=_text, metavar="WORD", help=CliSay.FLAG_COMPLAINT())
    download = command("download", CliSay.ABOUT_DOWNLOAD)
    download.add_argument("first", nargs="?", default="", metavar="FILE", help=CliSay.FLAG_DATA_FILE())
    delete = command("delete-account", CliSay.ABOUT_DELETE)
    admin = command("admin", CliSay.ABOUT_ADMIN)
    admin.add_argument("act", type=_text, metavar="COMMAND", help=CliSay.FLAG_ACT())
    admin.add_argument("words", nargs="*", default=[], type=_text, metavar="WORD", help=CliSay.FLAG_WORDS())
    command("rooms", CliSay.ABOUT_ROOMS)
    export = command("export", CliSay.ABOUT_EXPORT)
    export.add_argument("file", type=Path, metavar="FILE", help=CliSay.FLAG_FILE())
    export.add_argument("--since", type=_since, metavar="WHEN", help=CliSay.FLAG_SINCE())
    export.add_argument("--force", action="store_true", help=CliSay.FLAG_FORCE())
    export.add_argument("--rooms", action="store_true", help=CliSay.FLAG_ROOMS())
    replay = command("replay", CliSay.ABOUT_REPLAY)
    check = command("verify", CliSay.ABOUT_VERIFY)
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

    about_arena = ArenaSay.ABOUT_ARENA()
    arena = commands.add_parser("arena", help=about_arena, description=about_arena)
    arena.add_argument("--lang", choices=("en", "zh"), help=CliSay.FLAG_LANG())
    added = {
        "arena": arena,
        "bot": command("bot", ArenaSay.ABOUT_BOT),
        "export-games": command("export-games", ArenaSay.ABOUT_EXPORT_GAMES),
    }
    if chosen in added:
        module = import_module(f"teahouse_arena.commands.{chosen.replace('-', '_')}")
        module.add_arguments(added[chosen])
        added[chosen].set_defaults(run=module.run)
    return parser


def _add_play_arguments(play: argparse.ArgumentParser) -> None:
    play.add_argument("game", nargs="?", choices=list(DISPLAYS), help=CliSay.FLAG_GAME())
    play.add_argument("--web", action="store_true", help=CliSay.FLAG_WEB())
    play.add_argument("--seats", type=_count, metavar="N", help=CliSay.FLAG_SEATS())
    place = play.add_mutually_exclusive_group()
    place.add_argument("--room", type=_text, metavar="ID", help=CliSay.FLAG_ROOM())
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
