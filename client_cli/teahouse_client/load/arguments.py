"""The command line of `teahouse load`."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from teahouse_client.games import GAMES

MOST_TABLES = 100_000
MOST_PROCESSES = 60  # Windows cannot wait on more
LONGEST_RUN_S = 30 * 86_400
CONNECTIONS_PER_S = 250  # in the default ramp-up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    seconds = _between(float, 0, 3600)
    usual_seats = ", ".join(f"{game.usual_seats} for {game.name}" for game in GAMES.values())
    add = parser.add_argument_group("the load").add_argument
    add(
        "--server",
        action="append",
        default=[],
        dest="servers",
        metavar="URL",
        help="ws://host:port/ws or host:port; repeat it for more addresses (default: a temporary server)",
    )
    add("--ca", type=Path, metavar="FILE", help="for wss://, trust the private authority in this PEM file")
    add("--game", required=True, choices=list(GAMES))
    add("--tables", required=True, type=_between(int, 1, MOST_TABLES), metavar="N")
    add("--seats", type=_between(int, 2, 100), metavar="N", help=f"default: {usual_seats}")
    add("--room", metavar="ID", help="default: the first that suits")
    add(
        "--seconds",
        required=True,
        type=_between(float, 0.1, LONGEST_RUN_S),
        metavar="S",
        help="how long to measure, after the ramp-up",
    )
    add(
        "--think",
        type=seconds,
        default=1.0,
        metavar="S",
        help="time from one move to the next at a table; 0 is flat out (default: 1)",
    )
    add(
        "--ramp-up",
        type=seconds,
        metavar="S",
        help=f"time in which the tables open (default: {CONNECTIONS_PER_S} players a second)",
    )
    add(
        "--wind-down",
        type=seconds,
        default=60.0,
        metavar="S",
        help="most time for finishing games and leaving (default: 60)",
    )
    add("--processes", type=_between(int, 1, MOST_PROCESSES), default=1, metavar="N", help="default: 1")

    add = parser.add_argument_group("the players").add_argument
    probability = partial(add, type=_between(float, 0, 1), default=0.0, metavar="P")
    probability("--drop-rate", help="chance, at each move, of losing the link and resuming")
    probability("--escape-rate", help="chance, after each move, of escaping (逃跑)")
    probability("--timeout-rate", help="chance of letting a turn run out")
    add("--hints", action="store_true", help="ask for hints at every turn, and play the first")
    add("--script", type=Path, metavar="FILE", help="a Python file whose choose(table, hints) picks moves")
    add("--seed", type=int, default=0, metavar="N", help="for the players' chances (default: 0)")

    add = parser.add_argument_group("the report").add_argument
    threshold = partial(add, type=_between(float, 0, 3_600_000), metavar="MS")
    threshold("--max-p50-ms", help="fail if the median latency is higher")
    threshold("--max-p99-ms", help="fail if the 99th percentile is higher")
    add("--json", action="store_true", help="print one JSON object instead of the summary")


def _between(kind: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            if least <= (value := kind(text)) <= most:
                return value
        except ValueError:
            pass
        noun = "whole number" if kind is int else "number"
        raise argparse.ArgumentTypeError(f"{text!r} is no {noun} from {least:,} to {most:,}")

    return read
