"""`teahouse arena`: two players against each other, with no server."""

import argparse
import json
import sys
from collections.abc import Generator
from contextlib import closing, redirect_stdout
from functools import partial
from typing import Any

from teahouse_arena import games
from teahouse_arena.errors import ArenaError
from teahouse_arena.game import Game
from teahouse_arena.match import SIDES, Match, Score, figures_of
from teahouse_arena.players import open_player
from teahouse_arena.records import Record, arena_record, record_file
from teahouse_command import flags
from teahouse_command.bot_flags import add_hands, add_player_flags, hands_in, whole_number
from teahouse_command.jobs import MAX_JOBS, shared_out
from teahouse_command.progress import Progress
from teahouse_command.stopping import orderly_stop
from teahouse_protocol.cards import Unreadable

_LABELS = {
    "landlord_": "as landlord",
    "farmer_": "as farmers",
    "one_seat_": "in one seat",
    "other_seats_": "in the rest",
    "": "both sides",
}
_ECHOED = ("game", "player", "against", "deals", "seed", "first_deal", "roles")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_language(parser)
    add = parser.add_argument
    add("game", choices=games.NAMES, metavar="GAME", help="doudizhu (two decks) or classic (one deck)")
    add_player_flags(parser)
    add("--against", default="normal", metavar="PLAYER", help="the other player (default: %(default)s)")
    add("--deals", type=whole_number(1), default=200, metavar="N", help="each played twice (default: 200)")
    add(
        "--seed", type=whole_number(0, 2**64 - 1), default=1, metavar="S", help="fixes the deals (default: 1)"
    )
    add("--first-deal", type=whole_number(0), default=0, metavar="N", help="begin at this deal (default: 0)")
    add("--seats", type=int, metavar="N", help="3, or in doudizhu 4")
    add("--roles", action="store_true", help="play the whole game, with bidding, grab, yield, spring and cap")
    add("--side", choices=SIDES, help="play each deal only from this side")
    add("--landlord", type=int, metavar="SEAT", help="make this seat the landlord of every deal")
    add_hands(parser, "deal these cards to a seat, as in 1=3333SX; the rest are random")
    add("--kitty", default="", metavar="CARDS", help="put these cards in the kitty")
    add(
        "--jobs",
        type=whole_number(1, MAX_JOBS),
        default=1,
        metavar="N",
        help=f"share the deals among this many processes, up to {MAX_JOBS} (default: 1)",
    )
    add("--json", action="store_true", help="print the figures as one JSON object")


def run(args: argparse.Namespace) -> None:
    game = Game(args.game, seats=args.seats, roles=args.roles)
    numbers = range(args.first_deal, args.first_deal + args.deals)
    sides = 1 if args.side else len(SIDES)
    scores: list[Score] = []
    with (
        orderly_stop(),
        record_file(args.export, force=args.force) as write,
        closing(Progress(args.deals, "deals")) as progress,
        closing(shared_out(partial(_play, args), numbers, args.jobs, items_each=sides)) as played,
    ):
        for score, record in played:
            scores.append(score)
            if record:
                write(record)
            progress.show(len(scores) // sides)
    figures = figures_of(scores)
    if args.json:
        print(
            json.dumps({name: getattr(args, name) for name in _ECHOED} | {"seats": len(game.seats)} | figures)
        )
        return
    deals = f"{args.deals} deal{'s' * (args.deals > 1)}"
    terms = f"{args.game}, {len(game.seats)} seats, {deals}, seed {args.seed}"
    print(f"{args.player} against {args.against}: {terms}")
    for prefix, label in _LABELS.items():
        if f"{prefix}win_rate" in figures and (prefix or not args.side):
            print(f"{label:12} {_describe(figures, prefix)}")
    print("Brackets hold 95% intervals.")


def _play(args: argparse.Namespace, numbers: range) -> Generator[tuple[Score, Record | None], None, None]:
    """One job's deals, with players of its own."""
    game, hands = Game(args.game, seats=args.seats, roles=args.roles), hands_in(args)
    record = None

    def export(game: Game, own: list[int]) -> None:
        nonlocal record
        record = arena_record(
            game, {seat: args.player if seat in own else args.against for seat in game.seats}
        )

    with (
        redirect_stdout(sys.stderr),  # what a script prints is not among the figures
        open_player(args.player, args.timeout) as player,
        open_player(args.against, args.timeout) as against,
    ):
        match = Match(game, player, against, args.side, args.landlord, hands, args.kitty)
        match.on_game = export if args.export else None
        try:
            for score in match.play(numbers, args.seed):
                yield score, record
        except Unreadable as error:
            raise ArenaError(str(error)) from None


def _describe(figures: dict[str, Any], prefix: str) -> str:
    low, high = figures[f"{prefix}win_rate_interval"]
    text = f"wins {figures[f'{prefix}win_rate']:.1%} ({low:.1%} to {high:.1%})"
    text += f", {figures[f'{prefix}points_per_deal']:+.2f} points a deal"
    if interval := figures[f"{prefix}points_per_deal_interval"]:
        text += f" ({interval[0]:+.2f} to {interval[1]:+.2f})"
    return text
