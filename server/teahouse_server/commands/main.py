"""The `teahouse-server` command."""

import argparse
import io
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from teahouse_protocol.refusal import Refusal
from teahouse_server.accounts import invitations
from teahouse_server.app import GAMES
from teahouse_server.commands import club, databases, people
from teahouse_server.commands.configuration import DEFAULTS, check_config, print_example, settings_of
from teahouse_server.commands.party import default_database, run_party
from teahouse_server.commands.serve import serve
from teahouse_server.net.server import CannotServe
from teahouse_server.net.tls import BadCertificate
from teahouse_server.runtime.logs import start_logging
from teahouse_server.settings import load
from teahouse_server.settings.schema import Mode
from teahouse_server.storage.engine.errors import UnusableDatabase

DEV_DATABASE = "teahouse-dev.db"
EVERY_ADDRESS = "0.0.0.0"
LONGEST_CASE_BYTES = 4096
_ABOUT_PORT = f"default: {DEFAULTS.listeners[0].port}; 0 takes any free one"
Run = Callable[[argparse.Namespace], None]
Add = Callable[..., object]
"""A parser's `add_argument`."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments = _parser().parse_args()
    try:
        arguments.run(arguments)
    except (BadCertificate, CannotServe, load.SettingsError, UnusableDatabase, Refusal) as error:
        sys.exit(f"teahouse-server: {error}")
    except (BrokenPipeError, KeyboardInterrupt):
        sys.exit(1)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="teahouse-server", description="The Teahouse game server.")
    parser.add_argument("--version", action="version", version=version("teahouse"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    stored = argparse.ArgumentParser(add_help=False)
    stored.add_argument("--database", metavar="PATH_OR_URL", help=f"default: {DEFAULTS.database}")
    stored.add_argument("--config", type=Path, metavar="FILE", help="a TOML settings file; flags override it")

    def command(
        name: str, run: Run, about: str, under: Any = commands, *, opens_database: bool = True
    ) -> Add:
        subparser: argparse.ArgumentParser = under.add_parser(
            name, parents=[stored] * opens_database, help=about
        )
        subparser.set_defaults(run=run)
        return subparser.add_argument

    _add_serve_flags(command("serve", _serve, "run the server"))
    about = "run a Bo Bing party (博饼) for phones on this network"
    _add_party_flags(command("party", _party, about, opens_database=False))
    command("audit", databases.check_books, "check ledger, balances and results agree")

    admin = commands.add_parser("admin", help="manage the admin (巫师) role")
    acts = admin.add_subparsers(required=True, metavar="ACT", dest="act")
    for name, about in (("grant", "make a player an admin"), ("revoke", "take the role away")):
        command(name, people.set_role, about, acts)("name", type=_text, help="the player's name")
    command("list", people.list_admins, "name the admins", acts)
    add = command("log", people.show_acts, "show every admin action", acts)
    add("--lang", choices=("en", "zh"), default="en", help="default: %(default)s")

    add = command("invite", people.invite, "print a code that lets new players in")
    add("--uses", type=_count, default=1, metavar="N", help="accounts that it opens; default: 1")
    add("--days", type=_count, default=invitations.USUAL_DAYS, metavar="N", help="default: %(default)s")
    add("--withdraw-all", action="store_true", help="end every invitation instead")

    about = "print the effective settings, or what is wrong"
    command("check-config", check_config, about, opens_database=False)("config", type=Path, metavar="FILE")
    command("example-config", print_example, "print a commented settings file", opens_database=False)
    about = "print the settings, service unit and Caddyfile for https at a domain"
    add = command("club-config", club.print_config, about, opens_database=False)
    add("domain", type=club.domain, metavar="DOMAIN", help="such as tea.example.org")
    add("part", nargs="?", choices=club.PARTS, help="only this one, to send to its file")
    _add_backup_commands(command)
    add = command("copy-database", databases.copy_database, "copy SQLite into an empty PostgreSQL")
    add("target", metavar="URL", help="postgresql://…")
    add = command("reset-password", people.reset_password, "give a player a new, random password")
    add("name", type=_text, help="the player's name")
    add = command("judge", _judge, "referee the cases on standard input, one a line", opens_database=False)
    add("game", choices=GAMES)
    return parser


def _add_backup_commands(command: Callable[..., Add]) -> None:
    add = command("backup", databases.back_up, "copy the database, even while it is in use")
    about = "a new file, or a folder, which keeps the latest days' copies; default: the daily backups' folder"
    add("target", nargs="?", metavar="FILE_OR_FOLDER", help=about)
    exactly = "bring back even deleted accounts, old passwords and revoked logins"
    add = command("restore", databases.restore_backup, "replace the database with a backup")
    add("file", type=Path, metavar="FILE_OR_FOLDER", help="of a folder, its newest backup")
    add("--exactly", action="store_true", help=exactly)
    add = command(
        "after-restore", databases.after_restore, "void the games in a database put back by other means"
    )
    add("--replaced", metavar="PATH_OR_URL", help="the database that it replaces, whose deletions then hold")
    add("--exactly", action="store_true", help=exactly)


def _add_serve_flags(add: Add) -> None:
    add("--host", help=f"default: {DEFAULTS.listeners[0].host}; 0.0.0.0 lets other machines in")
    add("--port", type=_port, help=_ABOUT_PORT)
    about = "as `teahouse play` runs it: write the URL to FILE, exit when idle"
    add("--local", type=Path, metavar="FILE", help=about)
    add("--advertise", metavar="URL", help="in a cluster, where clients reach this very server")
    add("--load-test", action="store_true", help="lift the rate and per-address limits")
    about = f"take scripts and provoke faults; loopback only, in {DEV_DATABASE}"
    add("--dev", action="store_true", help=about)


def _add_party_flags(add: Add) -> None:
    add("--host", help=f"default: {EVERY_ADDRESS}, which lets phones in")
    add("--port", type=_port, help=_ABOUT_PORT)
    add("--database", metavar="PATH_OR_URL", help=f"default: {default_database()}".replace("%", "%%"))
    add(
        "--no-browser",
        action="store_true",
        help="print the organiser's link, even to a file, and do not open it",
    )
    about = "a TOML settings file, whose host and database replace these defaults; flags override it"
    add("--config", type=Path, metavar="FILE", help=about)
    add("--advertise", metavar="URL", help="in a cluster or with TLS, where clients reach this very server")
    add("--dev", action="store_true", help=f"take scripted dice; loopback only, in {DEV_DATABASE}")


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) < 2**16):
        raise argparse.ArgumentTypeError(f"{text!r} is no port from 0 to 65535")
    return int(text)


def _count(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and int(text)):
        raise argparse.ArgumentTypeError(f"{text!r} is no whole number from 1 up")
    return int(text)


def _text(text: str) -> str:
    """Bytes that the locale cannot read come as lone surrogates, which cannot be stored."""
    return text.encode(errors="replace").decode()


def _serve(arguments: argparse.Namespace) -> None:
    if arguments.dev and arguments.database is None:  # fixed games must not reach a real ledger by oversight
        arguments.database = DEV_DATABASE
    settings = settings_of(arguments)
    start_logging(settings.log)
    serve(settings, Mode(arguments.local is not None, arguments.load_test, arguments.dev), arguments.local)


def _party(arguments: argparse.Namespace) -> None:
    if arguments.dev and arguments.database is None:
        arguments.database = DEV_DATABASE
    if not (arguments.config or arguments.dev):
        arguments.host = arguments.host or EVERY_ADDRESS
        arguments.database = arguments.database or str(default_database())
    settings = settings_of(arguments)
    start_logging(settings.log)
    run_party(settings, Mode(development=arguments.dev), open_browser=not arguments.no_browser)


def _judge(arguments: argparse.Namespace) -> None:
    rules = GAMES[arguments.game]
    for line in sys.stdin.buffer:
        if len(line) > LONGEST_CASE_BYTES:
            verdict, reason = "unreadable", f"a case has at most {LONGEST_CASE_BYTES} bytes"
        else:
            verdict, reason = rules.judge(line.decode("utf-8-sig", errors="replace").strip())
        print(f"{verdict}\t{reason}" if reason else verdict, flush=True)
