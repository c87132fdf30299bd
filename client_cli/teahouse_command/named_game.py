"""The finished game that `replay` or `verify` is asked for. It is found while the profile is playing too."""

import argparse
import asyncio
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Awaitable, Callable
from pathlib import Path

from teahouse_client.client import Client, connect
from teahouse_client.errors import ClientError
from teahouse_client.net.dial import Dial
from teahouse_client.receipts import Receipt
from teahouse_command import flags
from teahouse_command.asking import warn
from teahouse_command.flags import invitation_of, server_of
from teahouse_command.logging_in import log_in, visitor_beside
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.finished_games import finished_game, is_export, read_saved_game, save_game
from teahouse_terminal.i18n import CliSay, Say, explain
from teahouse_terminal.i18n.study import StudySay
from teahouse_terminal.players.identity import Identity
from teahouse_terminal.players.profiles import DEFAULT, Profile, Profiles
from teahouse_terminal.players.recent_games import RecentGames
from teahouse_terminal.typed.parsing import normalised
from teahouse_terminal.ui.screen import print_line

Also = Callable[[Client, pb.GameResult, int], Awaitable[None]]
"""More to ask of the server about the game, for the account with that id."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_player(parser)
    flags.add_name(parser)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("game_id", nargs="?", type=flags.text, metavar="GAME", help=CliSay.FLAG_GAME_ID())
    source.add_argument("--file", type=Path, help=CliSay.FLAG_SAVED_GAME())
    parser.add_argument("--save", type=Path, metavar="FILE", help=CliSay.FLAG_SAVE())


def named_file(args: argparse.Namespace) -> Path | None:
    names_a_file = any(mark in (args.game_id or "") for mark in "./\\")
    path: Path | None = Path(args.game_id) if names_a_file else args.file
    if path and path.is_file():
        with path.open("rb") as file:
            if (start := file.read(2)) in (b"", BOM_UTF16_LE, BOM_UTF16_BE):
                raise ClientError((StudySay.FILE_IN_UTF16 if start else StudySay.EMPTY_FILE)(path=path))
    return path


def named_game(
    args: argparse.Namespace, also: Also | None = None
) -> tuple[pb.GameResult, Callable[[], list[Receipt]]]:
    """With a way to get the receipts that count: the account's, the browser's, or any on this machine."""
    server, profiles = server_of(args)
    account_id = enclosed = None
    if path := named_file(args):
        if is_export(path):
            raise ClientError(StudySay.EXPORT_NOT_VERIFIED())
        result, enclosed = read_saved_game(path)
    else:
        result, account_id = _fetch_game(args, server, profiles, also)
    if args.save:
        save_game(result, args.save)
    return (
        result,
        lambda: profiles.receipts.find(result.game.id, account_id, warn) if enclosed is None else enclosed,
    )


def _fetch_game(
    args: argparse.Namespace, server: Dial, profiles: Profiles, also: Also | None
) -> tuple[pb.GameResult, int]:
    profile: Profile | None
    if args.profile is not None:
        profile = profiles.named(args.profile)
    elif args.name:
        profile = profiles.holding(args.name, warn)
    else:
        profile = profiles.in_place_of_damaged(profiles.named(DEFAULT), warn)
    if profile is None:
        raise ClientError(Say.NOT_ON_THIS_MACHINE(name=args.name))
    identity, game_id = Identity(profiles, profile, print_line), normalised(args.game_id or "")
    if profile.claim():
        identity.invitation = invitation_of(args)
        return asyncio.run(_fetch_own(server, identity, game_id, also))
    name = identity.player().name
    with visitor_beside(profile, profiles) as visitor:
        visitor.invitation = invitation_of(args)
        found = asyncio.run(_fetch_as_visitor(server, visitor, name, game_id, profiles.recent_games(name)))
        if also:
            asyncio.run(_ask_as_visitor(server, visitor, also, *found))
        return found


async def _fetch_own(
    server: Dial, identity: Identity, game_id: str, also: Also | None
) -> tuple[pb.GameResult, int]:
    """With the id of the account that asked."""
    if not game_id and identity.profile.load() is None:
        raise ClientError(Say.NO_GAME_YET())
    async with await connect(server) as client:
        await log_in(client, identity)
        result = await finished_game(client, game_id)
        if also:
            await also(client, result, client.account.id)
        return result, client.account.id


async def _fetch_as_visitor(
    server: Dial, visitor: Identity, name: str, game_id: str, recent: RecentGames
) -> tuple[pb.GameResult, int]:
    """For a player who must not be logged in. Only `recent` has games at private tables."""
    if kept := recent.find(game_id):
        return kept
    async with await connect(server) as client:
        await log_in(client, visitor)
        account_id = (await client.profile(name)).account.id
        if game_id:
            return await finished_game(client, game_id), account_id
        public = (await client.results(player=name, size=1)).entries
    if kept := recent.newest_after(public[0].ended_at if public else 0):
        return kept
    if not public:
        raise ClientError(Say.NO_GAME_YET())
    return public[0].result, account_id


async def _ask_as_visitor(
    server: Dial, visitor: Identity, also: Also, result: pb.GameResult, account_id: int
) -> None:
    async with await connect(server) as client:
        await log_in(client, visitor)
        try:
            await also(client, result, account_id)
        except Refusal as refusal:
            raise ClientError(StudySay.NOT_REVIEWED(cause=explain(refusal))) from None
