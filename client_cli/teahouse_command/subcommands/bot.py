"""`teahouse bot`: a player at a server, unattended, under a saved login that is declared a bot."""

import argparse
import asyncio
import time
from collections.abc import Callable
from itertools import count

from teahouse_arena import games
from teahouse_arena.errors import ArenaError
from teahouse_arena.holdups import Holdups
from teahouse_arena.online import OnlinePlayer
from teahouse_arena.players import open_player
from teahouse_arena.records import Record, record_file, server_record
from teahouse_arena.turn import Player
from teahouse_client import events
from teahouse_client.client import FEWEST_PLAYERS, Client, connect
from teahouse_client.net.dial import Dial
from teahouse_client.snapshot import share_of
from teahouse_client.tournaments import entrant_of
from teahouse_command import flags
from teahouse_command.asking import warn
from teahouse_command.bot_flags import add_player_flags, whole_number
from teahouse_command.flags import invitation_of, server_of
from teahouse_command.stopping import orderly_stop
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_terminal.i18n import sanitised
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.places.refill import Refill
from teahouse_terminal.places.seating import players_wanted, sit_down
from teahouse_terminal.players.profiles import Profile, Profiles, SavedPlayer
from teahouse_terminal.typed.parsing import sendable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_server(parser)
    add = parser.add_argument
    add("game", choices=games.NAMES, metavar="GAME", help=", ".join(games.NAMES))
    add_player_flags(parser)
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--room", type=sendable, metavar="ID", help="default: the first that allows bots")
    place.add_argument("--code", type=sendable, help="join the private table with this code")
    place.add_argument(
        "--tournament", type=sendable, metavar="LINK", help="enter this tournament, and play it"
    )
    add("--games", type=whole_number(1), metavar="N", help="leave after this many (default: play on)")
    add(
        "--seats",
        type=whole_number(2, 12),
        metavar="N",
        help="the table's size; in bobing, begin with so many",
    )
    add("--bots", action="store_true", help="fill the table with the server's bots, as without --server")
    level = parser.add_mutually_exclusive_group()
    level.add_argument("--easy", action="store_true", help="those bots are easy ones")
    level.add_argument("--expert", action="store_true", help="those bots are experts")
    add("--fast", action="store_true", help="those bots move at once")
    add("--name", type=sendable, default="", help="the bot's name; its login is saved and used again")
    add("--profile", help="the saved login (default: the first of bot, bot-2 and so on that is free)")
    flags.add_invitation(parser)


def run(args: argparse.Namespace) -> int:
    if args.tournament and (args.games or args.seats or args.bots):
        raise ArenaError(
            "a tournament seats its own tables, so --games, --seats and --bots do not go with it"
        )
    server, profiles = server_of(args)
    profile = _claim_profile(args, profiles)
    with (
        orderly_stop(),
        record_file(args.export, force=args.force) as write,
        open_player(args.player, args.timeout) as player,
    ):
        return asyncio.run(_run(args, server, profiles, profile, player, write))


def _claim_profile(args: argparse.Namespace, profiles: Profiles) -> Profile:
    if args.profile is not None:
        profile: Profile | None = profiles.named(args.profile)
    else:
        profile = profiles.holding(args.name, warn) if args.name else None
    if profile is None:
        in_turn = (profiles.named(f"bot-{number}" if number > 1 else "bot") for number in count(1))
        return next(each for each in in_turn if not (args.name and each.path.exists()) and each.claim())
    if not profile.claim():
        raise ArenaError(f"the profile {profile.name} is in use; give another --name or --profile")
    if args.name and (saved := profile.load()) and saved.name.casefold() != args.name.casefold():
        raise ArenaError(f"the profile {profile.name} holds {saved.name}; give --name or --profile alone")
    return profile


async def _log_in(client: Client, args: argparse.Namespace, profiles: Profiles, profile: Profile) -> None:
    if saved := profile.load():
        try:
            await client.log_in_with_token(saved.token)
        except Refusal as refusal:
            if refusal.code != pb.ERROR_CODE_BAD_TOKEN:
                raise
            if saved.registered:
                raise ArenaError(
                    f"the login of {saved.name} has expired; run `teahouse login --profile {profile.name}`"
                ) from None
            kept = profiles.set_aside(profile)
            warn(sanitised(f"The server does not know {saved.name}, whose login is kept as {kept.name}."))
            saved = None
    if not saved:
        invitation = invitation_of(args).rpartition("/invite/")[2]
        await client.log_in_as_guest(args.name, invitation=invitation, bot=True)
    account = client.account
    if not account.bot:
        raise ArenaError(
            f"{account.name} is a person's account; give a new --name or --profile, which becomes a bot's"
        )
    profile.save(SavedPlayer(account.name, client.token, account.registered))


async def _sit(client: Client, args: argparse.Namespace, options: PlayOptions) -> pb.TableSnapshot:
    """A seat left by an earlier run is kept only to finish its game."""
    if client.table and not client.table.HasField("game"):
        await client.leave()
    if table := client.table:
        if table.room.game != args.game:
            raise ArenaError(f"this bot has a game to finish; run `teahouse bot {table.room.game}` first")
        return table
    table = await (client.join_private(args.code) if args.code else sit_down(client, options))
    if table.room.game != args.game:
        await client.leave()
        raise ArenaError(f"that table plays {table.room.game}, not {args.game}")
    return table


async def _run(
    args: argparse.Namespace,
    server: Dial,
    profiles: Profiles,
    profile: Profile,
    player: Player,
    write: Callable[[Record], None],
) -> int:
    options = PlayOptions(
        game=args.game,
        room=args.room,
        seats=args.seats,
        local=not args.servers,
        bots=True,
        fast=args.fast,
        easy=args.easy,
        expert=args.expert,
    )
    async with await connect(server) as client:
        client.listen(Holdups(client, warn).on_event)
        await _log_in(client, args, profiles, profile)
        if args.tournament:
            return await _play_tournament(client, args, player, write)
        if args.bots:
            client.listen(Refill(client, options).on_event)
        table = await _sit(client, args, options)
        place = f"table {table.table_id} of {table.room.id}"
        _say(f"{client.account.name} (profile {profile.name}) sits at {place}.")
        online = OnlinePlayer(client, player, lambda line: warn(sanitised(line)))
        played = won = score = 0
        while played != args.games and not online.ended:
            begin_with = min(args.seats or FEWEST_PLAYERS, table.room.seats)
            if args.bots or (options.local and not args.code):
                wanted = players_wanted(table.room, options)
                await client.fill_with_bots(
                    fast=args.fast, easy=args.easy, expert=args.expert, players=wanted
                )
            result = await online.play_game(begin_with)
            write(server_record(result, int(time.time())))
            share = share_of(result, client.account.id) or pb.GameResult.Share()
            played, won, score = played + 1, won + share.won, score + share.score
            _say(f"Game {result.game.id}: {_verdict(result, share)}")
        if client.table:
            await client.leave()
    left = f" The trustee took over {online.failures} of its decisions." if online.failures else ""
    _say(f"Won {won} of {played}, {score:+} in all.{left}")
    return int(online.ended)


async def _play_tournament(
    client: Client, args: argparse.Namespace, player: Player, write: Callable[[Record], None]
) -> int:
    def report(event: events.Event) -> None:
        if isinstance(event, events.GameEnded) and (share := share_of(event.result, client.account.id)):
            write(server_record(event.result, int(time.time())))
            _say(f"Deal {event.result.game.duplicate.deal}: {_verdict(event.result, share)}")

    tournament = await client.tournaments.get(args.tournament)
    if tournament.setup.game != args.game:
        raise ArenaError(f"that tournament plays {tournament.setup.game}, not {args.game}")
    await client.tournaments.enter(args.tournament)
    _say(f"{client.account.name} has entered {tournament.setup.name}.")
    client.listen(report)
    online = OnlinePlayer(client, player, lambda line: warn(sanitised(line)))
    tournament = await client.tournaments.play_through(args.tournament, online.decide)
    own = entrant_of(tournament, client.account.id)
    if own is None or own.status != pb.Tournament.STATUS_ENTERED:
        raise ArenaError(f"{client.account.name} is out of the tournament")
    placed = sum(bool(each.place) for each in tournament.entrants)
    _say(
        f"Place {own.place} of {placed}, with {own.percent:.1f}%." if own.place else "It ended before a deal."
    )
    return int(online.ended)


def _verdict(result: pb.GameResult, share: pb.GameResult.Share) -> str:
    if result.ending == pb.ENDING_VOID:
        return "void, +0"
    passed_out = result.view.classic.one_deal and not result.view.classic.landlord
    return f"{'passed out' if passed_out else 'won' if share.won else 'lost'}, {share.score:+}"


def _say(line: str) -> None:
    print(sanitised(line), flush=True)
