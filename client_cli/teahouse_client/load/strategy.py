"""How players choose among the hints: the first, or by the strategy in the file that `--script` names."""

import asyncio
import runpy
import sys
import traceback
from collections.abc import Awaitable
from pathlib import Path

from teahouse_client.load.plan import CannotRun
from teahouse_client.strategy import Strategy, as_move
from teahouse_protocol import pb


def first_hint(table: pb.TableSnapshot, hints: pb.Hints) -> pb.GameMove:
    return hints.moves[0]


def load_strategy(path: Path) -> Strategy:
    if not path.is_file():
        raise CannotRun(f"there is no script file {path}")
    sys.path.insert(0, str(path.resolve().parent))  # it may import its neighbours, as under `python FILE`
    try:
        choose: Strategy | None = runpy.run_path(str(path)).get("choose")
    except (Exception, SystemExit) as error:
        raise CannotRun(f"the script cannot be loaded: {describe_error(error, path)}") from None
    if not callable(choose):
        raise CannotRun(f"{path} must define choose(table, hints), which returns a GameMove")
    return choose


async def awaited_move(answer: Awaitable[object], limit_s: float) -> pb.GameMove:
    try:
        async with asyncio.timeout(limit_s) as limit:
            return as_move(await answer)
    except TimeoutError:
        if limit.expired():
            raise TimeoutError(f"choose did not return within the turn's {limit_s:g} s") from None
        raise


def describe_error(error: BaseException, path: Path | None) -> str:
    lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == str(path)]
    where = f"{path}, line {lines[-1]}" if lines else path
    return f"{where}: {type(error).__name__}: {error}"
