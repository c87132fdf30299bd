"""Shares numbered work among processes, and gives its results in the order that one process would."""

import multiprocessing
import signal
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from itertools import cycle, islice
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from teahouse_arena.errors import ArenaError
from teahouse_arena.outside import WAKE_S
from teahouse_command.stopping import orderly_stop

MAX_JOBS = 64

T = TypeVar("T")
Work = Callable[[range], Generator[T, None, None]]


def shared_out(work: Work[T], numbers: range, jobs: int, *, items_each: int) -> Generator[T, None, None]:
    """As `work(numbers)`, which yields so many items for each number. Closing it ends the processes.

    The jobs take the numbers in turn, so a run can be repeated exactly. An `ArenaError` comes in its place
    in the order. A job that is far ahead waits, since its pipe is full.
    """
    if (jobs := min(jobs, len(numbers))) == 1:
        yield from work(numbers)
        return
    context = multiprocessing.get_context("spawn")  # the one way that every system has
    workers: list[tuple[BaseProcess, Connection]] = []
    try:
        for share in range(jobs):
            ours, theirs = context.Pipe(duplex=False)
            process = context.Process(target=_work, args=(work, numbers[share::jobs], theirs))
            with theirs:
                process.start()
            workers.append((process, ours))
        for worker, pipe in islice(cycle(workers), len(numbers)):
            for _ in range(items_each):
                yield _receive(worker, pipe)
        for worker, _pipe in workers:
            worker.join()  # its players may be saving something
    finally:
        for worker, pipe in workers:
            worker.terminate()
            pipe.close()
        for worker, _pipe in workers:
            worker.join()


def _receive(worker: BaseProcess, pipe: Connection) -> Any:
    try:
        while not pipe.poll(WAKE_S):
            pass
        item = pipe.recv()
    except (EOFError, OSError):
        worker.join()
        raise ArenaError(f"a job's process ended early, with status {worker.exitcode}") from None
    if isinstance(item, ArenaError):
        raise item
    return item


def _work(work: Work[T], numbers: range, pipe: Connection) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # the command ends its jobs so, even if it ignores that
    with suppress(KeyboardInterrupt, BrokenPipeError), orderly_stop(), closing(work(numbers)) as items:
        try:
            for item in items:
                pipe.send(item)
        except ArenaError as error:
            pipe.send(error)
