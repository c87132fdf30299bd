"""Logging in for a subcommand that does one thing and exits."""

import argparse
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from teahouse_client import events
from teahouse_client.client import Client, connect
from teahouse_client.errors import ClientError
from teahouse_client.net.dial import Dial
from teahouse_command.flags import server_of
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.i18n import Say, explain
from teahouse_terminal.i18n.entry import EntrySay
from teahouse_terminal.players.identity import Ask, Identity
from teahouse_terminal.players.profiles import Profile, Profiles, SavedPlayer
from teahouse_terminal.ui.event_log import describe_correction, describe_restriction, describe_result
from teahouse_terminal.ui.screen import print_line


class LoginExpired(ClientError):
    """The server no longer takes the profile's token."""


async def log_in(client: Client, identity: Identity, name: str = "", ask: Ask | None = None) -> None:
    client.listen(print_retries)
    _print_missed(await identity.log_in(client, name, ask))


async def log_in_with_token(client: Client, player: SavedPlayer) -> None:
    """Unlike `log_in`, it never opens an account."""
    client.listen(print_retries)
    try:
        _print_missed(await client.log_in_with_token(player.token))
    except Refusal as refusal:
        if refusal.code != pb.ERROR_CODE_BAD_TOKEN:
            raise
        raise LoginExpired(Say.LOG_IN_AGAIN(name=player.name)) from None


def print_retries(event: events.Event) -> None:
    if isinstance(event, events.LoginRefused) and event.temporary:
        print(Say.TRYING_AGAIN(cause=explain(event.refusal)), file=sys.stderr)


def _print_missed(welcome: pb.Welcome) -> None:
    """The next request counts as having seen them."""
    if welcome.escaped_from:
        print_line(Say.ESCAPED_FROM(id=welcome.escaped_from))
    if welcome.HasField("mute"):
        print_line(describe_restriction(pb.Restricted(mute=welcome.mute)))
    if welcome.HasField("correction"):
        print_line(describe_correction(welcome.correction))
    for result in welcome.missed:
        print_line(Say.WHILE_AWAY())
        for line in describe_result(result, welcome.account.id):
            print_line(line)


def identity_of(args: argparse.Namespace) -> tuple[Dial, Identity]:
    server, profiles = server_of(args)
    return server, Identity.for_subcommand(profiles, args.profile, print_line)


@asynccontextmanager
async def logged_in(server: Dial, player: SavedPlayer) -> AsyncIterator[Client]:
    async with await connect(server) as client:
        await log_in_with_token(client, player)
        yield client


@contextmanager
def visitor_beside(playing: Profile, profiles: Profiles) -> Iterator[Identity]:
    """Reads what is public, since logging in as the player would take the game from the other terminal."""
    try:
        yield Identity.for_visit(profiles, print_line)
    except Refusal as refusal:
        raise ClientError(EntrySay.ONLY_THE_PLAYER(cause=explain(refusal), profile=playing.name)) from None
