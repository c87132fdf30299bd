"""Starts and stops the worker processes of a run, each with one driver, and adds up their progress."""

import multiprocessing
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import wait
from typing import Self

from teahouse_load.driver import run_driver
from teahouse_load.figures.series import Series
from teahouse_load.figures.stalls import Stall, joined
from teahouse_load.figures.stats import ErrorKind, Stats
from teahouse_load.orders import Measure, Progress, Ramp, StopRequest
from teahouse_load.plan import Phase, Plan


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
        self._latest = {pipe: Progress() for pipe in self._processes}
        self._orders_given = 0
        self.series = Series()
        self.stalls: list[Stall] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes.values():
            process.kill()
            process.join()

    @property
    def phase(self) -> Phase:
        return min(progress.phase for progress in self._latest.values())

    @property
    def idle(self) -> bool:
        """Every process has carried out its orders, or ended."""
        return all(
            each.orders_done == self._orders_given or each.phase is Phase.OVER
            for each in self._latest.values()
        )

    def stats(self) -> Stats:
        total = Stats()
        for progress in self._latest.values():
            total.add(progress.total)
        return total

    def stage_stats(self, number: int) -> Stats:
        """Of the latest stage, which a process that was stopped may never have begun."""
        total = Stats()
        for progress in self._latest.values():
            if progress.stage_number == number:
                total.add(progress.stage)
        return total

    def start(self, plan: Plan) -> None:
        """Once every process is there, so that they keep the same time."""
        for pipe in self._processes:
            with suppress(EOFError, OSError):
                pipe.recv()
        self.send(plan)

    def order(self, order: Ramp | Measure) -> None:
        self._orders_given += 1
        self.send(order)

    def send(self, message: Plan | Ramp | Measure | StopRequest) -> None:
        for pipe in self._processes:
            with suppress(OSError):  # `receive` finds out what became of it
                pipe.send(message)

    def receive(self, timeout_s: float) -> None:
        running = [pipe for pipe, progress in self._latest.items() if progress.phase is not Phase.OVER]
        ready = wait(running, timeout_s)
        for pipe in (pipe for pipe in running if pipe in ready):
            try:
                self._latest[pipe] = progress = pipe.recv()
            except (EOFError, OSError):
                process, stats = self._processes[pipe], self._latest[pipe].total
                process.join(1)
                stats.add_error(
                    ErrorKind.DRIVER, f"a driver process ended early, with status {process.exitcode}"
                )
                self._latest[pipe] = replace(self._latest[pipe], phase=Phase.OVER)
            else:
                for slot, interval in progress.intervals:
                    self.series.add(slot, interval)
                if progress.stalls:
                    self.stalls = joined([*self.stalls, *progress.stalls])
