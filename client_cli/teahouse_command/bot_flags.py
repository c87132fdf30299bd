"""The flags that the bot authors' subcommands share."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path

from teahouse_arena.errors import ArenaError
from teahouse_arena.outside import DEFAULT_TIMEOUT_S, MAX_TIMEOUT_S
from teahouse_arena.players import CHOICES
from teahouse_command.flags import add_force

MAX_COUNT = 1_000_000


def whole_number(lowest: int, highest: int = MAX_COUNT) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and len(text) <= len(str(highest)) and lowest <= int(text) <= highest):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {lowest} to {highest:,}")
        return int(text)

    return read


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= MAX_TIMEOUT_S:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a number of seconds above 0, up to {MAX_TIMEOUT_S}"
        )
    return seconds


def add_player_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--player", default="normal", help=f"{CHOICES} (default: %(default)s)")
    parser.add_argument(
        "--timeout",
        type=_seconds,
        default=DEFAULT_TIMEOUT_S,
        metavar="SECONDS",
        help="for each answer of a file or program; the first includes its start (default: %(default)g)",
    )
    parser.add_argument("--export", type=Path, metavar="FILE", help="write the games to it, as JSON Lines")
    add_force(parser)


def add_hands(parser: argparse.ArgumentParser, about: str) -> None:
    parser.add_argument("--hand", type=_hand, action="append", default=[], metavar="SEAT=CARDS", help=about)


def hands_in(args: argparse.Namespace) -> dict[int, str]:
    if len(hands := dict(args.hand)) < len(args.hand):
        raise ArenaError("--hand names a seat twice; give all its cards at once")
    return hands


def _hand(text: str) -> tuple[int, str]:
    seat, equals, cards = text.partition("=")
    if not (equals and seat.isdecimal()):
        raise argparse.ArgumentTypeError(f"{text!r} is not SEAT=CARDS, as in 1=3333SX")
    return int(seat), cards
