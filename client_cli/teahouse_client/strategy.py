"""Loading a strategy from a file, asking it for its move, and checking what it returns."""

import asyncio
import inspect
import reprlib
import sys
import traceback
from collections.abc import Awaitable, Callable, Sequence
from copy import deepcopy
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from google.protobuf.message import Message

from teahouse_client import events
from teahouse_client.async_session import AsyncSession
from teahouse_client.errors import ClientError
from teahouse_client.thinking import Thinker
from teahouse_protocol import pb

Strategy = Callable[[pb.TableSnapshot, pb.Hints], pb.GameMove | Awaitable[pb.GameMove]]
"""Chooses a move, given the table and the server's hints. It may be `async`."""


def off_the_loop(strategy: Strategy, thinker: Thinker) -> Strategy:
    """A plain function is called in the thinker's thread, so that the connection is served meanwhile."""
    if inspect.iscoroutinefunction(strategy):
        return strategy

    async def think(table: pb.TableSnapshot, hints: pb.Hints) -> pb.GameMove:
        answer = await asyncio.wrap_future(thinker.submit(strategy, deepcopy(table), hints))
        return await answer if inspect.isawaitable(answer) else answer

    return think


async def ask(
    strategy: Strategy, session: AsyncSession, table: pb.TableSnapshot, hints: pb.Hints
) -> pb.GameMove | None:
    """None if the decision closed, or the session ended, while the strategy was awaited: it is cancelled.

    A lost connection alone cancels nothing, since the decision may still be open after it.
    """
    answer = strategy(table, hints)
    if not inspect.isawaitable(answer):
        return as_move(answer)
    thinking = asyncio.ensure_future(answer)
    table_id, too_late = table.table_id, False

    def cancel_if_too_late(event: events.Event) -> None:
        nonlocal too_late
        now = session.table
        still_open = now and (now.table_id, now.decision.id) == (table_id, hints.decision_id)
        if not too_late and (not still_open or isinstance(event, events.Ended)):
            too_late = True
            thinking.cancel()

    stop_listening = session.listen(cancel_if_too_late)
    try:
        move = await thinking
    except asyncio.CancelledError:
        caller = asyncio.current_task()
        if not too_late or (caller and caller.cancelling()):
            raise
        return None
    finally:
        stop_listening()
    return None if too_late else as_move(move)


def as_move(answer: object) -> pb.GameMove:
    """A dict of its fields stands for a message, as it does throughout protobuf."""
    if isinstance(answer, pb.GameMove):
        return answer
    cause = None
    if isinstance(answer, dict):
        try:
            return pb.GameMove(**answer)
        except (TypeError, ValueError) as error:
            cause = error
    raise TypeError(
        f"the strategy returned {_described(answer)}; it must return a pb.GameMove, such as hints.moves[0]"
    ) from cause


def _described(answer: object) -> str:
    if answer is None:
        return "None"
    if isinstance(answer, Message):
        descriptor = answer.DESCRIPTOR
        return f"a pb.{descriptor.full_name.removeprefix(f'{descriptor.file.package}.')}"
    if isinstance(answer, Sequence) and answer and isinstance(answer[0], pb.GameMove):
        return "a list of moves"
    return f"the {type(answer).__name__} {' '.join(reprlib.repr(answer).split())}"


def load_strategy(path: Path) -> Strategy:
    """For a process that has other work: the file is its main module only while it loads."""
    main, arguments = sys.modules["__main__"], sys.argv
    try:
        return load_as_main(path)
    finally:
        sys.modules["__main__"], sys.argv = main, arguments


def load_as_main(path: Path) -> Strategy:
    """Runs the file as `python FILE` would, but for its `if __name__ == "__main__":` block."""
    if not path.is_file():
        raise ClientError(f"there is no script file {path}")
    module = ModuleType(_module_name(path.resolve()))
    module.__file__ = str(path.absolute())
    sys.modules["__main__"] = sys.modules[module.__name__] = module  # pickles name its classes by either
    sys.argv = [str(path)]
    sys.path.insert(0, str(path.resolve().parent))
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise ClientError(f"the script cannot be loaded: {describe_error(error, path)}") from None
    choose: Strategy | None = vars(module).get("choose")
    if not callable(choose):
        raise ClientError(f"{path} must define choose(table, hints), which returns a GameMove")
    return choose


def _module_name(file: Path) -> str:
    """The name that imports it, so that `python FILE` can read what it pickles; or multiprocessing's."""
    unfit = "." in file.stem or file.stem in sys.modules or file.stem in sys.stdlib_module_names
    found = None if unfit else PathFinder.find_spec(file.stem, [str(file.parent)])
    return file.stem if found and found.origin == str(file) else "__mp_main__"


def describe_error(error: BaseException, path: Path | None) -> str:
    lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == str(path)]
    where = f"{path}, line {lines[-1]}" if lines else path
    return f"{where}: {type(error).__name__}: {error}"
