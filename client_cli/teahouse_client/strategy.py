"""Loading a strategy from a file, asking it for its move, and checking what it returns."""

import asyncio
import inspect
import reprlib
import runpy
import sys
import traceback
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from google.protobuf.message import Message

from teahouse_client import events
from teahouse_client.async_session import AsyncSession
from teahouse_client.errors import ClientError
from teahouse_protocol import pb

Strategy = Callable[[pb.TableSnapshot, pb.Hints], pb.GameMove | Awaitable[pb.GameMove]]
"""Chooses a move, given the table and the server's hints. It may be `async`."""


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
    if not path.is_file():
        raise ClientError(f"there is no script file {path}")
    sys.path.insert(0, str(path.resolve().parent))  # it may import its neighbours, as under `python FILE`
    try:
        choose: Strategy | None = runpy.run_path(str(path)).get("choose")
    except (Exception, SystemExit) as error:
        raise ClientError(f"the script cannot be loaded: {describe_error(error, path)}") from None
    if not callable(choose):
        raise ClientError(f"{path} must define choose(table, hints), which returns a GameMove")
    return choose


def describe_error(error: BaseException, path: Path | None) -> str:
    lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == str(path)]
    where = f"{path}, line {lines[-1]}" if lines else path
    return f"{where}: {type(error).__name__}: {error}"
