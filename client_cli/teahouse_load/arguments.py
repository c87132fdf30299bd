"""The command line of `teahouse load`."""

import argparse
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from teahouse_client.games import GAMES
from teahouse_protocol.tournament import ALLOWED, MOST_ENTRANTS, USUAL

MOST_TABLES = 100_000
MOST_PROCESSES = 60  # Windows cannot wait on more
LONGEST_RUN_S = 30 * 86_400
MOST_STAGES = 100
CONNECTIONS_PER_S = 250  # in the default ramp-up
STANDARD_OUTPUT = "-"
_NOT_IN_A_TOURNAMENT = (
    *("mix", "stages", "search", "seconds", "room", "ramp_up", "wind_down", "processes", "spectators"),
    *("escape_rate", "timeout_rate", "chat_rate", "lobby_rate", "min_rate", "csv"),
)


class Stage(NamedTuple):
    tables: int
    seconds: float


class Rate(NamedTuple):
    """Moves a second, or a percentage of the rate that the tables and their think time ask for."""

    value: float
    percent: bool

    def __str__(self) -> str:
        return f"{self.value:.10g}{'%' if self.percent else ''}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    seconds = _between(float, 0, 3600)
    usual_seats = ", ".join(f"{game.usual_seats} for {game.name}" for game in GAMES.values())
    parser.set_defaults(usage_error=parser.error)
    group = parser.add_argument_group("the load")
    add = group.add_argument
    add(
        "--server",
        action="append",
        default=[],
        dest="servers",
        metavar="URL",
        help="ws://host:port/ws or host:port; repeat it for more addresses (default: a temporary server)",
    )
    add("--ca", type=Path, metavar="FILE", help="for wss://, trust the private authority in this PEM file")
    game = group.add_mutually_exclusive_group(required=True).add_argument
    game("--game", choices=list(GAMES))
    game("--mix", type=_mix, metavar="GAME=N,...", help="several games, in these proportions of the tables")
    size = group.add_mutually_exclusive_group(required=True).add_argument
    size("--tables", type=_tables, metavar="N", help="needs --seconds, or --tournament")
    size("--stages", type=_stages, metavar="N:S,...", help="N tables for S seconds, then the next stage")
    add(
        "--search",
        action="store_true",
        help="find the most tables, up to --tables, that hold the thresholds for --seconds",
    )
    add("--tournament", action="store_true", help="play one tournament at --tables tables, and check it")
    for name, each in (("rounds", "in the tournament"), ("deals", "in each round")):
        size_of = _between(int, ALLOWED[name][0], ALLOWED[name][-1])
        add(f"--{name}", type=size_of, metavar="N", help=f"{each} (default: {USUAL[name]})")
    add("--seats", type=_between(int, 2, 100), metavar="N", help=f"default: {usual_seats}")
    add("--room", metavar="ID", help="default: the first that suits")
    add("--seconds", type=_duration, metavar="S", help="how long to measure, once the tables have a game")
    add(
        "--think",
        type=_think,
        metavar="S",
        help="time from one move to the next at a table, or a range such as 0.5-3; "
        "0 is flat out (default: 1, or 0 in a tournament)",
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
    probability("--chat-rate", help="chance, after each move, of saying a line")
    probability("--lobby-rate", help="chance, after each move, of reading rooms, tables or the leaderboard")
    add("--spectators", type=_between(int, 0, 200), default=0, metavar="N", help="at each table (default: 0)")
    add("--hints", action="store_true", help="ask for hints at every turn, and play the first")
    add("--script", type=Path, metavar="FILE", help="a Python file whose choose(table, hints) picks moves")
    add("--seed", type=int, default=0, metavar="N", help="for the players' chances (default: 0)")

    add = parser.add_argument_group("the report").add_argument
    threshold = partial(add, type=_between(float, 0, 3_600_000), metavar="MS")
    threshold("--max-p50-ms", help="fail if the median latency is higher")
    threshold("--max-p99-ms", help="fail if the 99th percentile is higher")
    threshold("--max-p999-ms", help="fail if the 99.9th percentile is higher")
    threshold("--max-wait-ms", help="fail if any move or stall takes longer")
    add(
        "--min-rate",
        type=_rate,
        metavar="N",
        help="fail below N moves a second; or, as in 95%%, below that share of the rate asked for",
    )
    add("--json", action="store_true", help="print one JSON object instead of the summary")
    file = partial(add, type=_file_name, metavar="FILE")
    file("--report", help="write the report as one HTML page, with charts; - is standard output")
    file("--csv", help="write the figures of each second; - is standard output")
    add("--force", action="store_true", help="replace those files if they exist")


def settings_of(args: argparse.Namespace) -> argparse.Namespace:
    """Only this command's flags, with a default for any that a caller left out. Exits if they conflict."""
    parser = argparse.ArgumentParser(prog="teahouse load")
    add_arguments(parser)
    names = vars(parser.parse_args(["--game", next(iter(GAMES)), "--tables", "1"]))
    settings = argparse.Namespace(**{name: getattr(args, name, parser.get_default(name)) for name in names})
    settings.think = think_of(settings)
    if conflict := _conflict(settings) or _tournament_conflict(settings, parser):
        settings.usage_error(conflict)
    del settings.usage_error
    return settings


def think_of(args: argparse.Namespace) -> float | tuple[float, float]:
    return (0.0 if args.tournament else 1.0) if args.think is None else args.think


def _conflict(args: argparse.Namespace) -> str | None:
    if args.stages and (args.seconds or args.search):
        return "--stages gives the tables and the times, so it goes with neither --seconds nor --search"
    if not (args.stages or args.seconds or args.tournament):
        return "--tables needs --seconds"
    if args.json + [args.report, args.csv].count(STANDARD_OUTPUT) > 1:
        return "standard output takes only one of --json, --report - and --csv -"
    if args.mix and args.room:
        return "a room has one game, so --room does not go with --mix"
    if args.min_rate and args.min_rate.percent and not args.think:
        return "--think 0 asks for no rate, so give --min-rate in moves a second"
    if args.search and args.min_rate and not args.min_rate.percent:
        return "the rate changes during --search, so give --min-rate as a percentage, such as 95%"
    thresholds = (args.max_p50_ms, args.max_p99_ms, args.max_p999_ms, args.max_wait_ms, args.min_rate)
    if args.search and all(each is None for each in thresholds):
        return "--search needs a threshold to hold, such as --max-p99-ms 100"
    return None


def _tournament_conflict(args: argparse.Namespace, parser: argparse.ArgumentParser) -> str | None:
    if not args.tournament:
        return "--rounds and --deals need --tournament" if args.rounds or args.deals else None
    for name in _NOT_IN_A_TOURNAMENT:
        if getattr(args, name) != parser.get_default(name):
            return f"--{name.replace('_', '-')} does not go with --tournament"
    seats = args.seats or GAMES[args.game].usual_seats
    if args.tables * seats > MOST_ENTRANTS:
        return f"a tournament takes {MOST_ENTRANTS} entrants, which is {MOST_ENTRANTS // seats} such tables"
    return None


def _file_name(text: str) -> str:
    """Not a Path, which would turn the file `./-` into `-`."""
    if not text:
        raise argparse.ArgumentTypeError("the file's name is empty")
    return text


def _tables(text: str) -> int:
    return int(_between(int, 1, MOST_TABLES)(text))


def _duration(text: str) -> float:
    return _between(float, 0.1, LONGEST_RUN_S)(text)


def _stages(text: str) -> list[Stage]:
    pairs = [each.split(":") for each in text.split(",")]
    if any(len(pair) != 2 for pair in pairs):
        raise argparse.ArgumentTypeError(f"{text!r} is no list of tables:seconds, such as 50:30,100:60")
    try:
        stages = [Stage(_tables(tables), _duration(seconds)) for tables, seconds in pairs]
    except argparse.ArgumentTypeError as error:
        raise argparse.ArgumentTypeError(f"each stage is tables:seconds, and {error}") from None
    if len(stages) > MOST_STAGES or sum(stage.seconds for stage in stages) > LONGEST_RUN_S:
        raise argparse.ArgumentTypeError(f"a run has at most {MOST_STAGES} stages, and 30 days in all")
    return stages


def _mix(text: str) -> dict[str, int]:
    mix = {}
    for name, given, weight in (each.strip().partition("=") for each in text.split(",")):
        if name not in GAMES:
            raise argparse.ArgumentTypeError(f"{name!r} is none of {', '.join(GAMES)}")
        if name in mix:
            raise argparse.ArgumentTypeError(f"{name} is given twice")
        mix[name] = int(_between(int, 1, 100)(weight)) if given else 1
    return mix


def _think(text: str) -> float | tuple[float, float]:
    seconds = _between(float, 0, 3600)
    if not (ends := re.fullmatch(r"([\d.]+)-([\d.]+)", text)):
        return seconds(text)
    least, most = map(seconds, ends.groups())
    if least > most:
        raise argparse.ArgumentTypeError(f"{text!r} must give the shorter time first")
    return (least, most) if least < most else least


def _rate(text: str) -> Rate:
    percent = text.endswith("%")
    return Rate(_between(float, 0, 100 if percent else 10**7)(text.removesuffix("%")), percent)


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
