"""`teahouse export`: who won which cakes, for Excel. It works while the profile is playing."""

import argparse
from datetime import datetime
from pathlib import Path

from teahouse_client.client import connect
from teahouse_client.errors import ClientError
from teahouse_command import flags
from teahouse_command.asking import warn
from teahouse_command.flags import invitation_of, server_of
from teahouse_command.logging_in import log_in, visitor_beside
from teahouse_terminal.i18n import CliSay
from teahouse_terminal.i18n.entry import EntrySay
from teahouse_terminal.party.bobing_export import export
from teahouse_terminal.players.identity import Identity
from teahouse_terminal.players.profiles import DEFAULT
from teahouse_terminal.typed.times import read_since
from teahouse_terminal.ui.screen import print_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_player(parser)
    parser.add_argument("file", type=Path, metavar="FILE", help=CliSay.FLAG_FILE())
    parser.add_argument("--since", type=_since, metavar="WHEN", help=CliSay.FLAG_SINCE())
    parser.add_argument("--rooms", action="store_true", help=CliSay.FLAG_ROOMS())
    flags.add_force(parser)


async def run(args: argparse.Namespace) -> None:
    server, profiles = server_of(args)

    async def export_as(identity: Identity) -> None:
        identity.invitation = invitation_of(args)
        async with await connect(server) as client:
            await log_in(client, identity)
            print_line(await export(client, args.file, args.since, force=args.force, rooms=args.rooms))

    profile = profiles.named(DEFAULT if args.profile is None else args.profile)
    if args.profile is None and (free := profiles.claim_free()).path.exists() and not free.damaged():
        await export_as(Identity(profiles, free, print_line))
    elif args.profile is None and free.name == DEFAULT:
        if free.damaged():
            warn(EntrySay.PROFILE_SKIPPED(path=free.path))
        await export_as(Identity.for_visit(profiles, print_line))
    elif profile.claim():
        await export_as(Identity(profiles, profile, print_line))
    else:
        with visitor_beside(profile, profiles) as visitor:
            await export_as(visitor)


def _since(text: str) -> datetime:
    try:
        return read_since(text, datetime.now())
    except ClientError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
