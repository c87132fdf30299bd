"""The `teahouse-server` command."""

import argparse
import io
import secrets
import sys
import time
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from teahouse_protocol.refusal import Refusal
from teahouse_server.api import passwords
from teahouse_server.app import GAMES
from teahouse_server.days import DAY_S
from teahouse_server.default_rooms import DEFAULT_ROOMS
from teahouse_server.logs import start_logging
from teahouse_server.net.tls import BadCertificate, Certificate
from teahouse_server.party_command import default_database, run_party
from teahouse_server.process import serve
from teahouse_server.server import CannotServe
from teahouse_server.settings import load
from teahouse_server.settings.schema import Mode, Settings
from teahouse_server.storage import accounts, admins, audit, backup, database, invitations, restore
from teahouse_server.storage.errors import UnusableDatabase, without_password
from teahouse_server.storage.location import is_shared, postgresql_url, sqlite_path

DEFAULTS = Settings()
DEV_DATABASE = "teahouse-dev.db"
EVERY_ADDRESS = "0.0.0.0"
LONGEST_CASE_BYTES = 4096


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

    command = commands.add_parser("serve", parents=[stored], help="run the server")
    command.add_argument(
        "--host", help=f"default: {DEFAULTS.listeners[0].host}; 0.0.0.0 lets other machines in"
    )
    command.add_argument(
        "--port", type=_port, help=f"default: {DEFAULTS.listeners[0].port}; 0 takes any free one"
    )
    command.add_argument(
        "--local",
        type=Path,
        metavar="FILE",
        help="as `teahouse play` runs it: write the URL to FILE, exit when idle",
    )
    command.add_argument(
        "--advertise", metavar="URL", help="in a cluster, where clients reach this very server"
    )
    command.add_argument("--load-test", action="store_true", help="lift the rate and per-address limits")
    command.add_argument(
        "--dev",
        action="store_true",
        help=f"take scripts and provoke faults; loopback only, in {DEV_DATABASE}",
    )
    command.set_defaults(run=_serve)

    _add_party(commands.add_parser("party", help="run a Bo Bing party (博饼) for phones on this network"))

    command = commands.add_parser("audit", parents=[stored], help="check ledger, balances and results agree")
    command.set_defaults(run=_audit)

    acts = commands.add_parser("admin", help="manage the admin (巫师) role").add_subparsers(
        required=True, metavar="ACT"
    )
    for name, about in (("grant", "make a player an admin"), ("revoke", "take the role away")):
        command = acts.add_parser(name, parents=[stored], help=about)
        command.add_argument("name", type=_text, help="the player's name")
        command.set_defaults(run=_set_role, admin=name == "grant")
    acts.add_parser("list", parents=[stored], help="name the admins").set_defaults(run=_list_admins)
    acts.add_parser("log", parents=[stored], help="show every admin action").set_defaults(run=_show_acts)

    command = commands.add_parser("invite", parents=[stored], help="print a code that lets new players in")
    command.add_argument(
        "--uses", type=_count, default=1, metavar="N", help="accounts that it opens; default: 1"
    )
    command.add_argument(
        "--days", type=_count, default=invitations.USUAL_DAYS, metavar="N", help="default: %(default)s"
    )
    command.add_argument("--withdraw-all", action="store_true", help="end every invitation instead")
    command.set_defaults(run=_invite)

    command = commands.add_parser("check-config", help="print the effective settings, or what is wrong")
    command.add_argument("config", type=Path, metavar="FILE")
    command.set_defaults(run=_check_config)

    commands.add_parser("example-config", help="print a commented settings file").set_defaults(run=_example)

    command = commands.add_parser(
        "backup", parents=[stored], help="copy the database, even while it is in use"
    )
    command.add_argument("file", type=Path, metavar="FILE")
    command.set_defaults(run=_back_up)

    command = commands.add_parser("restore", parents=[stored], help="replace the database with a backup")
    command.add_argument("file", type=Path, metavar="FILE")
    command.set_defaults(run=_restore)

    command = commands.add_parser(
        "after-restore", parents=[stored], help="void the games in a database put back by other means"
    )
    command.set_defaults(run=_after_restore)

    command = commands.add_parser(
        "copy-database", parents=[stored], help="copy SQLite into an empty PostgreSQL"
    )
    command.add_argument("target", metavar="URL", help="postgresql://…")
    command.set_defaults(run=_copy_database)

    command = commands.add_parser(
        "reset-password", parents=[stored], help="give a player a new, random password"
    )
    command.add_argument("name", type=_text, help="the player's name")
    command.set_defaults(run=_reset_password)

    command = commands.add_parser("judge", help="referee the cases on standard input, one a line")
    command.add_argument("game", choices=GAMES)
    command.set_defaults(run=_judge)
    return parser


def _add_party(command: argparse.ArgumentParser) -> None:
    command.add_argument("--host", help=f"default: {EVERY_ADDRESS}, which lets phones in")
    command.add_argument(
        "--port", type=_port, help=f"default: {DEFAULTS.listeners[0].port}; 0 takes any free one"
    )
    command.add_argument(
        "--database", metavar="PATH_OR_URL", help=f"default: {default_database()}".replace("%", "%%")
    )
    command.add_argument("--no-browser", action="store_true", help="do not open the organiser's link")
    command.add_argument(
        "--config",
        type=Path,
        metavar="FILE",
        help="a TOML settings file, whose host and database replace these defaults; flags override it",
    )
    command.add_argument(
        "--advertise", metavar="URL", help="in a cluster or with TLS, where clients reach this very server"
    )
    command.add_argument(
        "--dev", action="store_true", help=f"take scripted dice; loopback only, in {DEV_DATABASE}"
    )
    command.set_defaults(run=_party)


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


def _settings(arguments: argparse.Namespace) -> Settings:
    def given(*names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}

    settings = load.read_file(arguments.config, GAMES, DEFAULT_ROOMS) if arguments.config else DEFAULTS
    first, *others = settings.listeners
    return replace(
        settings,
        listeners=(replace(first, **given("host", "port")), *others),
        **given("database", "advertise"),
    )


def _serve(arguments: argparse.Namespace) -> None:
    if arguments.dev and arguments.database is None:  # fixed games must not reach a real ledger by oversight
        arguments.database = DEV_DATABASE
    settings = _settings(arguments)
    start_logging(settings.log)
    serve(
        settings,
        Mode(arguments.local is not None, arguments.load_test, arguments.dev),
        arguments.local,
    )


def _party(arguments: argparse.Namespace) -> None:
    if arguments.dev and arguments.database is None:
        arguments.database = DEV_DATABASE
    if not (arguments.config or arguments.dev):
        arguments.host = arguments.host or EVERY_ADDRESS
        arguments.database = arguments.database or str(default_database())
    settings = _settings(arguments)
    start_logging(settings.log)
    run_party(settings, Mode(development=arguments.dev), open_browser=not arguments.no_browser)


def _check_config(arguments: argparse.Namespace) -> None:
    settings = _settings(arguments)
    (postgresql_url if is_shared(settings.database) else sqlite_path)(settings.database)
    for listener in settings.listeners:
        if listener.certificate:
            Certificate(listener.certificate, listener.key)
    sys.stdout.buffer.write(
        load.to_toml(replace(settings, database=without_password(settings.database)), GAMES).encode()
    )  # TOML is UTF-8 in any locale


def _example(_: argparse.Namespace) -> None:
    sys.stdout.buffer.write(files("teahouse_server.settings").joinpath("example.toml").read_bytes())


def _back_up(arguments: argparse.Namespace) -> None:
    backup.back_up(_settings(arguments).database, arguments.file)
    print(f"Backed up to {arguments.file}.")


def _restore(arguments: argparse.Namespace) -> None:
    kept = restore.restore(_settings(arguments).database, arguments.file, GAMES, int(time.time()))
    print(f"Restored {arguments.file}." + (f" What it replaced is kept as {kept}." if kept else ""))
    print("Its tables are closed, and any games at them void: their cards and dice may have been seen since.")


def _after_restore(arguments: argparse.Namespace) -> None:
    closed = restore.after_restore(_settings(arguments).database, GAMES, int(time.time()))
    print(f"Closed {closed.tables} tables and voided {closed.void_games} games. The server may be started.")


def _copy_database(arguments: argparse.Namespace) -> None:
    copied = database.copy_to_postgresql(_settings(arguments).database, arguments.target)
    print(f"Copied {sum(copied.values())} rows: {copied['accounts']} accounts, {copied['results']} results.")


def _reset_password(arguments: argparse.Namespace) -> None:
    password = secrets.token_hex(8)
    password_hash = passwords.digest(password)
    with database.for_command(_settings(arguments).database, write=True) as connection:
        account = accounts.named(connection, arguments.name)
        accounts.set_password(connection, account.id, password_hash)
        admins.log_act(
            connection, None, None, f"reset password: {account.name}", int(time.time()), account.id
        )
    print(f"Every token of {account.name} is revoked. Their password is now:\n{password}")


def _audit(arguments: argparse.Namespace) -> None:
    with database.for_command(_settings(arguments).database) as connection:
        found = 0
        for discrepancy in audit.discrepancies(connection):
            print(discrepancy, file=sys.stderr)
            found += 1
        checked = ", ".join(f"{count} {name}" for name, count in audit.row_counts(connection).items())
    if found:
        sys.exit(f"Audit failed: {found} disagreements among {checked}.")
    print(f"Audit passed: {checked}.")


def _set_role(arguments: argparse.Namespace) -> None:
    with database.for_command(_settings(arguments).database, write=True) as connection:
        name = admins.set_role(connection, arguments.name, arguments.admin, int(time.time()))
    print(f"{name} is {'now' if arguments.admin else 'no longer'} an admin.")


def _list_admins(arguments: argparse.Namespace) -> None:
    with database.for_command(_settings(arguments).database) as connection:
        for name in admins.names(connection):
            print(name)


def _show_acts(arguments: argparse.Namespace) -> None:
    with database.for_command(_settings(arguments).database) as connection:
        for done_at, name, act in admins.acts(connection):
            when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(done_at))
            print(when, name or "(command line)", act, sep="\t")


def _invite(arguments: argparse.Namespace) -> None:
    invitation = invitations.draw_up(arguments.uses, arguments.days * DAY_S, secrets.token_bytes)
    with database.for_command(_settings(arguments).database, write=True) as connection:
        if arguments.withdraw_all:
            invitations.withdraw_all(connection, int(time.time()))
            outcome = "Every invitation is withdrawn."
        else:
            invitations.issue(connection, invitation, None, int(time.time()))
            outcome = f"Give this code, or the page's address with #/invite/CODE added:\n{invitation.code}"
    print(outcome)


def _judge(arguments: argparse.Namespace) -> None:
    rules = GAMES[arguments.game]
    for line in sys.stdin.buffer:
        if len(line) > LONGEST_CASE_BYTES:
            verdict, reason = "unreadable", f"a case has at most {LONGEST_CASE_BYTES} bytes"
        else:
            verdict, reason = rules.judge(line.decode("utf-8-sig", errors="replace").strip())
        print(f"{verdict}\t{reason}" if reason else verdict, flush=True)
