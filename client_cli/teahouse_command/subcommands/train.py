"""`teahouse train`: fits a bot's weights by self-play."""

import argparse
import os
import signal
import statistics
import time
from collections import deque
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from teahouse_arena.errors import ArenaError
from teahouse_command import flags
from teahouse_command.bot_flags import whole_number
from teahouse_command.progress import how_far
from teahouse_terminal.options import INTERRUPTED

if TYPE_CHECKING:
    from teahouse_training.run import Progress, Run

_MOST_GAMES = 1_000_000_000
_REPORT_S = 30
_RECENT_GAMES = 4000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_language(parser)
    add = parser.add_argument
    add(
        "game",
        choices=("doudizhu", "classic"),
        metavar="GAME",
        help="doudizhu (two decks) or classic (one deck)",
    )
    add(
        "--level",
        choices=("normal", "expert"),
        default="expert",
        help="the bot to fit (default: %(default)s)",
    )
    add(
        "--games",
        type=whole_number(1, _MOST_GAMES),
        default=200_000,
        metavar="N",
        help="how many to play in all; learning slows towards the last (default: %(default)s)",
    )
    add("--folder", type=Path, default=Path("training"), help="where the run is kept (default: %(default)s)")
    add("--afresh", action="store_true", help="begin from nothing, and not from the shipped weights")
    add("--seed", type=whole_number(0, 2**63 - 1), default=1, metavar="S", help="fixes the run (default: 1)")
    add("--bfloat16", action="store_true", help="learn faster, on a processor that has such numbers")


def run(args: argparse.Namespace) -> int:
    if not find_spec("torch"):
        raise ArenaError("training needs PyTorch; in Teahouse's folder, run: pip install '.[train]'")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are too small to share out
    from teahouse_training.run import Recipe, Run

    args.folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(args.folder / f"{args.game}-{args.level}.lock", timeout=0):
            training = Run(
                args.folder, Recipe(args.game, args.level, args.seed, args.afresh), bfloat16=args.bfloat16
            )
            _train(training, args.games)
    except Timeout:
        raise ArenaError(f"another run is training this bot in {args.folder}") from None
    if training.games < args.games:
        print(f"Stopped after {training.games:,} games. The same command goes on from there.")
        return INTERRUPTED
    print(f"{training.games:,} games are played. To measure the weights, run:")
    print(f"teahouse arena {args.game} --player {training.weights_file} --against {args.level}")
    return 0


def _train(training: "Run", games: int) -> None:
    """A signal ends it with the round in hand."""
    signals: list[int] = []
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda number, _: signals.append(number))
    if 0 < training.games < games:
        print(f"Resuming after {training.games:,} games.", flush=True)
    wins: deque[bool] = deque(maxlen=_RECENT_GAMES)
    reported = float("-inf")
    for progress in training.rounds(games):
        wins += progress.wins
        if signals:
            break
        if time.monotonic() - reported > _REPORT_S or progress.games == games:
            reported = time.monotonic()
            training.save()
            print(_describe(progress, games, wins), flush=True)
    training.save()


def _describe(progress: "Progress", games: int, wins: deque[bool]) -> str:
    won = f"; won {statistics.fmean(wins):.1%} of its last {len(wins):,} against normal" if wins else ""
    return how_far(progress.games, games, "games", progress.seconds) + won
