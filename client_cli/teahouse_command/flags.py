"""The flags that several subcommands share, and what they lead to."""

import argparse
from pathlib import Path

from teahouse_client.net.addresses import Addresses, trust
from teahouse_client.net.dial import Dial
from teahouse_terminal.i18n import CliSay
from teahouse_terminal.local_server import LocalServer
from teahouse_terminal.players.profiles import Profiles, data_folder
from teahouse_terminal.typed.links import first_route, invitation_in
from teahouse_terminal.typed.parsing import sendable


def text(typed: str) -> str:
    return sendable(typed).strip()


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", choices=("en", "zh"), help=CliSay.FLAG_LANG())


def add_server(parser: argparse.ArgumentParser) -> None:
    add, about = parser.add_argument, CliSay.FLAG_SERVER()
    add("--server", action="append", default=[], dest="servers", metavar="URL", type=text, help=about)
    add("--ca", type=Path, metavar="FILE", help=CliSay.FLAG_CA())
    add_language(parser)


def add_player(parser: argparse.ArgumentParser) -> None:
    """The server, and the saved player who acts there."""
    add_server(parser)
    parser.add_argument("--profile", help=CliSay.FLAG_PROFILE())


def add_name(parser: argparse.ArgumentParser, about: CliSay = CliSay.FLAG_NAME) -> None:
    parser.add_argument("--name", type=text, default="", help=about())


def add_invitation(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--invitation", type=text, default="", metavar="CODE", help=CliSay.FLAG_INVITATION())


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help=CliSay.FLAG_FORCE())


def server_of(args: argparse.Namespace) -> tuple[Dial, Profiles]:
    """Players are filed under the first address, wherever the connection then leads."""
    if not args.servers and "#" in (link := getattr(args, "tournament", None) or ""):
        args.servers = [link]
    data, addresses = data_folder(), Addresses(args.servers, trust(args.ca))
    if addresses.urls:
        return addresses.dial, Profiles(data, addresses.urls[0])
    return LocalServer(data).dial, Profiles(data, None)


def invitation_of(args: argparse.Namespace) -> str:
    return getattr(args, "invitation", "") or invitation_in(first_route(args.servers))
