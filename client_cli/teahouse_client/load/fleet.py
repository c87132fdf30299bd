"""The driver processes of a run, as the command sees them."""

import multiprocessing
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Self

from teahouse_client.load.driver import Bulletin, Order, work
from teahouse_client.load.plan import Plan, Stage
from teahouse_client.load.tally import Fault, Tally


class Fleet:
    def __init__(self, size: int) -> None:
        context = multiprocessing.get_context("spawn")  # the one way that every system has
        self._processes = {}
        for share in range(size):
            ours, theirs = context.Pipe()
            process = context.Process(target=work, args=(theirs, share), daemon=True)
            process.start()
            theirs.close()
            self._processes[ours] = process
        self._latest = {pipe: Bulletin(Stage.RAMP_UP, Tally()) for pipe in self._processes}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes.values():
            process.kill()
            process.join()

    @property
    def stage(self) -> Stage:
        return min(bulletin.stage for bulletin in self._latest.values())

    def tally(self) -> Tally:
        total = Tally()
        for bulletin in self._latest.values():
            total.add(bulletin.tally)
        return total

    def start(self, plan: Plan) -> None:
        """Once every process is there, so that they keep the same time."""
        for pipe in self._processes:
            with suppress(EOFError, OSError):
                pipe.recv()
        self.tell(plan)

    def tell(self, message: Plan | Order) -> None:
        for pipe in self._processes:
            with suppress(OSError):  # `listen` finds out what became of it
                pipe.send(message)

    def listen(self, timeout_s: float) -> None:
        running = [pipe for pipe, bulletin in self._latest.items() if bulletin.stage is not Stage.OVER]
        ready = wait(running, timeout_s)
        for pipe in (pipe for pipe in running if pipe in ready):
            try:
                self._latest[pipe] = pipe.recv()
            except (EOFError, OSError):
                process, tally = self._processes[pipe], self._latest[pipe].tally
                process.join(1)
                tally.fault(Fault.DRIVER, f"a driver process ended early, with status {process.exitcode}")
                self._latest[pipe] = Bulletin(Stage.OVER, tally)
