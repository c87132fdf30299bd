"""Starts and stops the worker processes of a run, each with one driver, and adds up their progress."""

import multiprocessing
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Self

from teahouse_client.load.driver import Progress, StopRequest, run_driver
from teahouse_client.load.plan import Plan, Stage
from teahouse_client.load.stats import ErrorKind, Stats


class Workers:
    def __init__(self, size: int) -> None:
        context = multiprocessing.get_context("spawn")  # the one way that every system has
        self._processes = {}
        for share in range(size):
            ours, theirs = context.Pipe()
            process = context.Process(target=run_driver, args=(theirs, share), daemon=True)
            process.start()
            theirs.close()
            self._processes[ours] = process
        self._latest = {pipe: Progress(Stage.RAMP_UP, Stats()) for pipe in self._processes}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes.values():
            process.kill()
            process.join()

    @property
    def stage(self) -> Stage:
        return min(progress.stage for progress in self._latest.values())

    def stats(self) -> Stats:
        total = Stats()
        for progress in self._latest.values():
            total.add(progress.stats)
        return total

    def start(self, plan: Plan) -> None:
        """Once every process is there, so that they keep the same time."""
        for pipe in self._processes:
            with suppress(EOFError, OSError):
                pipe.recv()
        self.send(plan)

    def send(self, message: Plan | StopRequest) -> None:
        for pipe in self._processes:
            with suppress(OSError):  # `receive` finds out what became of it
                pipe.send(message)

    def receive(self, timeout_s: float) -> None:
        running = [pipe for pipe, progress in self._latest.items() if progress.stage is not Stage.OVER]
        ready = wait(running, timeout_s)
        for pipe in (pipe for pipe in running if pipe in ready):
            try:
                self._latest[pipe] = pipe.recv()
            except (EOFError, OSError):
                process, stats = self._processes[pipe], self._latest[pipe].stats
                process.join(1)
                stats.add_error(
                    ErrorKind.DRIVER, f"a driver process ended early, with status {process.exitcode}"
                )
                self._latest[pipe] = Progress(Stage.OVER, stats)
