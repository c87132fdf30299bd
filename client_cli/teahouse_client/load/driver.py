"""One process's share of a run: its tables, taken through the stages, and a check on its own lag."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from math import inf
from time import perf_counter, process_time
from typing import NamedTuple, Protocol

from teahouse_client.addresses import trust
from teahouse_client.load.plan import Plan, Stage
from teahouse_client.load.player import Player
from teahouse_client.load.stats import ErrorKind, Stats
from teahouse_client.load.strategy import first_hint, load_strategy
from teahouse_client.load.table_group import Run, TableGroup

TICK_S = 0.02
PROGRESS_EVERY_S = 0.5
STALL_S = 5


class StopRequest(Enum):
    WIND_DOWN = auto()
    DISCONNECT = auto()


class Progress(NamedTuple):
    stage: Stage
    stats: Stats


class Pipe(Protocol):
    def poll(self) -> bool: ...
    def send(self, obj: Progress, /) -> None: ...
    def recv(self) -> object: ...


def run_driver(pipe: Pipe, share: int) -> None:
    """The whole life of a driver process: it says that it is there, gets its plan, and sends progress."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C comes as a StopRequest
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a script prints must not spoil the report
    with suppress(EOFError, ConnectionError):  # the command has gone
        pipe.send(Progress(Stage.RAMP_UP, Stats()))
        plan = pipe.recv()
        assert isinstance(plan, Plan)
        gc.freeze()
        gc.set_threshold(50_000, 20, 20)  # the collector's pauses would pass for the server's latency
        asyncio.run(Driver(plan, share, pipe).drive())


class Driver:
    def __init__(self, plan: Plan, share: int, pipe: Pipe) -> None:
        self._run = Run(
            plan, load_strategy(plan.strategy_file) if plan.strategy_file else first_hint, trust(plan.ca)
        )
        self._pipe = pipe
        self._numbers = range(share, plan.tables, plan.processes)
        self._groups: dict[TableGroup, list[Player]] = {}
        self._stop: StopRequest | None = None
        self._progress_due = 0.0
        self._cpu_at_start = process_time()

    @property
    def _players(self) -> list[Player]:
        return [player for players in self._groups.values() for player in players]

    async def drive(self) -> None:
        run, plan = self._run, self._run.plan
        asyncio.get_running_loop().set_exception_handler(self._on_crash)
        start = perf_counter()
        run.measuring_since = start + plan.ramp_up_s
        run.measuring_until = run.measuring_since + plan.seconds
        openings = [asyncio.create_task(self._open(number, start)) for number in self._numbers]
        await self._watch(run.measuring_since, lambda: self._stop is not None)
        await self._measure()
        for opening in openings:
            opening.cancel()
        await self._wind_down()
        run.stage = Stage.OVER
        await asyncio.gather(*(player.disconnect() for player in self._players))
        self._report()

    async def _open(self, number: int, start: float) -> None:
        plan = self._run.plan
        await asyncio.sleep(start + plan.ramp_up_s * number / plan.tables - perf_counter())
        group = TableGroup(self._run, number)
        self._groups[group] = players = [Player(group, place) for place in range(plan.seats)]
        group.members += players
        await asyncio.gather(*(player.connect() for player in players))

    async def _measure(self) -> None:
        run, began, cpu_s = self._run, perf_counter(), process_time()
        run.stage = Stage.MEASURING
        await self._watch(run.measuring_until, lambda: self._stop is not None)
        run.measuring_until = min(run.measuring_until, perf_counter())
        if self._stop is None or run.measuring_until > run.measuring_since:
            run.stats.measured_s = perf_counter() - began
            run.stats.cpu_share = (process_time() - cpu_s) / run.stats.measured_s

    async def _wind_down(self) -> None:
        run, began, players = self._run, perf_counter(), self._players
        for stage, share in ((Stage.FINISHING, 0.5), (Stage.LEAVING, 1)):
            run.stage = stage
            for player in players:
                player.act_now()
            await self._watch(
                began + share * run.plan.wind_down_s,
                lambda: self._stop is StopRequest.DISCONNECT or all(player.gone for player in players),
            )
        for group, members in self._groups.items():
            if staying := [player for player in members if not player.gone]:
                run.stats.tables_left_behind += 1
                self._count_unfinished(group, staying, began)
            elif self._stop is None and (absent := [each for each in members if not each.session.token]):
                run.stats.add_error(
                    ErrorKind.STALLED, f"a player never got in: {absent[0].dialler.last_failure}"
                )

    def _count_unfinished(self, group: TableGroup, staying: list[Player], wind_down_began: float) -> None:
        now, stats = perf_counter(), self._run.stats
        group.schedule.delivered(inf, now)
        for player in staying:
            player.time_unanswered_move(now)
        waiting_since = min(
            max(group.last_message_at, wind_down_began), *(each.asked_at or now for each in staying)
        )
        if offline := [each for each in staying if not (each.session.current or each.cut)]:
            stats.add_error(
                ErrorKind.STALLED, f"a player is offline at the end: {offline[0].dialler.last_failure}"
            )
        elif now - waiting_since > STALL_S:
            stats.add_error(
                ErrorKind.STALLED, f"table {group.table_id} has stood still for {now - waiting_since:.0f} s"
            )

    async def _watch(self, deadline: float, done: Callable[[], bool]) -> None:
        """Waits, meanwhile polling for a StopRequest, sending progress, and timing how late it is woken."""
        tick = perf_counter()
        while not done() and (now := perf_counter()) < deadline:
            while tick <= now:  # every tick that a pause swallowed counts
                if self._run.stage is Stage.MEASURING:
                    self._run.stats.lag.add_sample(now - tick)
                tick += TICK_S
            self._poll_stop()
            if now >= self._progress_due:
                self._progress_due = now + PROGRESS_EVERY_S
                self._report()
            await asyncio.sleep(min(tick, deadline) - perf_counter())

    def _poll_stop(self) -> None:
        if self._pipe.poll() and isinstance(stop := self._pipe.recv(), StopRequest):
            self._stop = stop

    def _report(self) -> None:
        stats = self._run.stats
        stats.online = sum(player.session.current for player in self._players)
        stats.cpu_s = process_time() - self._cpu_at_start
        self._pipe.send(Progress(self._run.stage, stats))

    def _on_crash(self, _: asyncio.AbstractEventLoop, context: dict[str, object]) -> None:
        self._run.stats.add_error(ErrorKind.DRIVER, f"{context['message']}: {context.get('exception')!r}")
