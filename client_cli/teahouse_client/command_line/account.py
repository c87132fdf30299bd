"""The subcommands that act as the profile's player."""

import argparse
import asyncio
import sys

from teahouse_client.command_line.asking import asker, invitation_of, warn
from teahouse_client.dial import Dial
from teahouse_client.errors import ClientError
from teahouse_client.i18n import Say
from teahouse_client.i18n.entry import EntrySay
from teahouse_client.terminal import subcommands
from teahouse_client.terminal.identity import BAD_NAMES, Identity
from teahouse_client.terminal.parsing import sendable, split_command
from teahouse_client.terminal.passwords import correctable, read_password
from teahouse_client.terminal.profiles import Profiles
from teahouse_client.terminal.ui.screen import print_line
from teahouse_protocol import pb


def run_register(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    holder = profiles.holding(args.name, warn) if args.name and args.profile is None else None
    identity = Identity.for_subcommand(profiles, holder.name if holder else args.profile, print_line)
    identity.without_damage().invitation = invitation_of(args)
    name, password, saved = args.name, read_password(new=True), identity.profile.load()
    while True:
        with correctable(pb.ERROR_CODE_BAD_PASSWORD, *BAD_NAMES) as refused:
            return asyncio.run(subcommands.register(server, identity, name, password, asker()))
        if pb.ERROR_CODE_BAD_PASSWORD in refused:
            password = read_password(new=True)
            if identity.profile.load() != saved:  # the attempt opened the account, and settled its name
                name = ""
        elif not (name := sendable(input(EntrySay.ASK_OTHER_NAME())).strip()):
            raise ClientError(Say.NEEDS_NAME())


def run_login(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_subcommand(profiles, args.profile, print_line).without_damage()
    name = args.name or (input(Say.ASK_ACCOUNT()).strip() if sys.stdin.isatty() else "")
    if not name:
        raise ClientError(Say.NEEDS_NAME())
    while True:
        with correctable(pb.ERROR_CODE_BAD_CREDENTIALS):
            return asyncio.run(subcommands.log_in(server, identity, name, read_password(new=False)))
        name = input(EntrySay.ASK_ACCOUNT_AGAIN(name=name)).strip() or name


def run_logout(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_subcommand(profiles, args.profile, print_line)
    asyncio.run(subcommands.log_out(server, identity, everywhere=args.everywhere))


def run_password(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_subcommand(profiles, args.profile, print_line)
    if not (player := identity.player()).registered:
        raise ClientError(Say.GUEST_PASSWORD(name=player.name))
    old, new = read_password(new=False), read_password(new=True)
    while True:
        with correctable(pb.ERROR_CODE_BAD_CREDENTIALS, pb.ERROR_CODE_BAD_PASSWORD) as refused:
            return asyncio.run(subcommands.change_password(server, player, old, new))
        if pb.ERROR_CODE_BAD_PASSWORD in refused:
            new = read_password(new=True)
        else:
            old = read_password(new=False)


def run_admin(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_subcommand(profiles, args.profile, print_line)
    asyncio.run(subcommands.administer(server, identity, split_command(args.act)[0], args.words))


def run_as_player(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_subcommand(profiles, args.profile, print_line)
    words = [getattr(args, "first", ""), *getattr(args, "words", [])]
    asyncio.run(subcommands.act_as_player(server, identity, args.command, words))


def run_delete_account(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    identity = Identity.for_subcommand(profiles, args.profile, print_line)
    while True:
        with correctable(pb.ERROR_CODE_BAD_CREDENTIALS):
            return asyncio.run(subcommands.delete_account(server, identity))
