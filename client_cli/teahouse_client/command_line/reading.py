"""The subcommands that only read, and so work while the profile is playing."""

import argparse
import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from teahouse_client.command_line.asking import invitation_of, warn
from teahouse_client.dial import Dial
from teahouse_client.errors import ClientError
from teahouse_client.fairness import verify
from teahouse_client.i18n import Say, explain
from teahouse_client.i18n.entry import EntrySay
from teahouse_client.receipts import Receipt
from teahouse_client.terminal import subcommands
from teahouse_client.terminal.commands.replay import replay_steps
from teahouse_client.terminal.commands.verify import describe_verdict
from teahouse_client.terminal.finished_games import read_saved_game, save_game
from teahouse_client.terminal.identity import Identity
from teahouse_client.terminal.parsing import normalised
from teahouse_client.terminal.profiles import DEFAULT, Profile, Profiles
from teahouse_client.terminal.ui.screen import at_terminal, print_line
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal


def run_rooms(_: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    asyncio.run(subcommands.show_rooms(server))


def run_export(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    def export(identity: Identity) -> None:
        identity.invitation = invitation_of(args)
        asyncio.run(
            subcommands.export_cakes(
                server, identity, args.file, args.since, force=args.force, rooms=args.rooms
            )
        )

    profile = profiles.named(DEFAULT if args.profile is None else args.profile)
    if args.profile is None and (free := profiles.claim_free()).path.exists() and not free.damaged():
        export(Identity(profiles, free, print_line))
    elif args.profile is None and free.name == DEFAULT:
        if free.damaged():
            warn(EntrySay.PROFILE_SKIPPED(path=free.path))
        export(Identity.for_visit(profiles, print_line))
    elif profile.claim():
        export(Identity(profiles, profile, print_line))
    else:
        with _visitor_beside(profile, profiles) as visitor:
            export(visitor)


@contextmanager
def _visitor_beside(playing: Profile, profiles: Profiles) -> Iterator[Identity]:
    """Reads what is public, since logging in as the player would take the game from the other terminal."""
    try:
        yield Identity.for_visit(profiles, print_line)
    except Refusal as refusal:
        raise ClientError(EntrySay.ONLY_THE_PLAYER(cause=explain(refusal), profile=playing.name)) from None


def _fetch_game(args: argparse.Namespace, server: Dial, profiles: Profiles) -> tuple[pb.GameResult, int]:
    profile: Profile | None = profiles.named(DEFAULT if args.profile is None else args.profile)
    if args.name and args.profile is None:
        profile = profiles.holding(args.name, warn)
    if profile is None:
        raise ClientError(Say.NOT_ON_THIS_MACHINE(name=args.name))
    identity, game_id = Identity(profiles, profile, print_line), normalised(args.game_id or "")
    if profile.claim():
        identity.invitation = invitation_of(args)
        return asyncio.run(subcommands.fetch_game(server, identity, game_id))
    name = identity.player().name
    with _visitor_beside(profile, profiles) as visitor:
        visitor.invitation = invitation_of(args)
        return asyncio.run(
            subcommands.fetch_game_of(server, visitor, name, game_id, profiles.recent_games(name))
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
        result, account_id = _fetch_game(args, server, profiles)
    if args.save:
        save_game(result, args.save)
    return (
        result,
        lambda: profiles.receipts.find(result.game.id, account_id, warn) if enclosed is None else enclosed,
    )


def run_replay(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    steps = replay_steps(_finished_game(args, server, profiles)[0])
    if at_terminal():
        from teahouse_client.terminal.ui.replay_viewer import step_through  # slow to load

        step_through(steps)
    else:
        for step in steps:
            for line in step:
                print_line(line)
            print_line("")


def run_verify(args: argparse.Namespace, server: Dial, profiles: Profiles) -> None:
    result, receipts = _finished_game(args, server, profiles)
    verdict = verify(result, *receipts())
    *checks, conclusion = describe_verdict(result, verdict)
    for line in checks:
        print_line(line)
    if not verdict.fair:
        raise ClientError(conclusion.plain)
    print_line(conclusion)
