"""`teahouse solve`: who wins an endgame with open hands, and how."""

import argparse
import json

from teahouse_arena import games
from teahouse_arena.errors import ArenaError
from teahouse_arena.games.solving import DEFAULT_STEPS, solve
from teahouse_command import flags
from teahouse_command.bot_flags import add_hands, hands_in, whole_number
from teahouse_protocol.cards import Unreadable

_MOST_STEPS = 100_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_language(parser)
    add = parser.add_argument
    add("game", choices=games.NAMES, metavar="GAME", help="doudizhu (two decks) or classic (one deck)")
    add_hands(parser, "the cards that a seat holds, as in 1=3333SX; give every seat's")
    add("--landlord", type=int, required=True, metavar="SEAT", help="the landlord's seat")
    add("--turn", type=int, required=True, metavar="SEAT", help="the seat that is to play")
    add("--to-beat", default="", metavar="CARDS", help="the play that stands, unless that seat leads")
    add("--by", type=int, metavar="SEAT", help="who made it")
    add("--yielder", type=int, metavar="SEAT", help="in doudizhu, the seat whose bombs are void")
    add(
        "--steps",
        type=whole_number(1, _MOST_STEPS),
        default=DEFAULT_STEPS,
        metavar="N",
        help="give up after searching so many positions (default: %(default)s)",
    )
    add("--json", action="store_true", help="print `winner` and `winning_moves` as one JSON object")


def run(args: argparse.Namespace) -> None:
    position = {
        name: getattr(args, name) for name in ("landlord", "turn", "to_beat", "by", "yielder", "steps")
    }
    try:
        solution = solve(args.game, hands_in(args), **position)
    except Unreadable as error:
        raise ArenaError(str(error)) from None
    if args.json:
        print(json.dumps(solution._asdict()))
        return
    print("The landlord wins." if solution.winner == "landlord" else "The farmers win.")
    moves = " ".join(solution.winning_moves)
    print(
        f"Winning moves for seat {args.turn}: {moves}" if moves else f"Seat {args.turn} has no winning move."
    )
