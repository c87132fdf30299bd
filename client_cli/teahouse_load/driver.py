"""One process's share of a run: its tables, taken through the stages, and a check on its own lag."""

import asyncio
import gc
import os
import signal
import sys
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import perf_counter, process_time
from typing import Protocol

from teahouse_client.net.addresses import trust
from teahouse_client.strategy import load_strategy
from teahouse_load.figures.recorder import Recorder
from teahouse_load.figures.stalls import SHORTEST_STALL_S
from teahouse_load.figures.stats import ErrorKind, Stats
from teahouse_load.orders import Measure, Progress, Ramp, StopRequest
from teahouse_load.plan import Phase, Plan
from teahouse_load.players.table import Table
from teahouse_load.players.table_group import Activity, Run
from teahouse_load.stop_signals import STOP_SIGNALS
from teahouse_load.strategy import first_hint

TICK_S = 0.02
PROGRESS_EVERY_S = 0.5
GAME_WAIT_S = 30  # after the ramp-up, for every table to have a game


class Pipe(Protocol):
    def poll(self) -> bool: ...
    def send(self, obj: Progress, /) -> None: ...
    def recv(self) -> object: ...


def run_driver(pipe: Pipe, share: int) -> None:
    """The whole life of a driver process: it says that it is there, gets its plan, and follows orders."""
    for each in STOP_SIGNALS:  # the command hears them too, and sends a StopRequest
        signal.signal(each, signal.SIG_IGN)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a script prints must not spoil the report
    with suppress(EOFError, ConnectionError):  # the command has gone
        pipe.send(Progress())
        plan = pipe.recv()
        assert isinstance(plan, Plan)
        gc.freeze()
        gc.set_threshold(50_000, 20, 20)  # the collector's pauses would pass for the server's latency
        asyncio.run(Driver(plan, share, pipe).drive())


class Driver:
    def __init__(self, plan: Plan, share: int, pipe: Pipe) -> None:
        self._recorder = Recorder(perf_counter(), share)
        strategy = load_strategy(plan.strategy_file) if plan.strategy_file else first_hint
        self._run = Run(plan, strategy, trust(plan.ca), self._recorder)
        self._pipe = pipe
        self._share = share
        self._tables: dict[int, Table] = {}
        self._size = 0  # the tables of all the processes
        self._orders: deque[Ramp | Measure] = deque()
        self._orders_done = 0
        self._stage = 0
        self._earlier_errors: Counter[ErrorKind] = Counter()  # than this stage
        self._stop: StopRequest | None = None
        self._closing = False
        self._progress_due = 0.0
        self._cpu_at_start = process_time()

    @property
    def _online(self) -> int:
        return sum(player.session.current for table in self._tables.values() for player in table.players)

    async def drive(self) -> None:
        asyncio.get_running_loop().set_exception_handler(self._on_crash)
        while order := await self._next_order():
            if isinstance(order, Ramp):
                await self._ramp(order.tables)
            else:
                await self._measure(order.seconds)
                if order.last or self._stop:
                    break
                await self._close_stage()
            self._orders_done += 1
            self._report()
        self._begin(Phase.WIND_DOWN, max(self._stage, self._recorder.slot.stage))
        await self._close_tables(list(self._tables))
        self._begin(Phase.OVER, self._stage)
        self._report()

    async def _next_order(self) -> Ramp | Measure | None:
        await self._watch(inf, lambda: bool(self._orders or self._stop))
        return None if self._stop else self._orders.popleft()

    async def _ramp(self, size: int) -> None:
        plan, added = self._run.plan, range(self._size, size)
        self._size, self._stage = size, self._stage + 1
        self._recorder.stage, self._earlier_errors = Stats(), self._run.stats.errors.copy()
        if surplus := [number for number in self._tables if number >= size]:
            await self._close_tables(surplus, hand_over=True)
        ramp_s = plan.ramp_s(added) if added else 0
        for place, number in enumerate(added):
            if number % plan.processes == self._share:
                self._tables[number] = Table(self._run, number, ramp_s * place / len(added))
        await self._watch(perf_counter() + ramp_s, lambda: self._stop is not None)
        await self._watch(
            perf_counter() + GAME_WAIT_S,
            lambda: self._stop is not None or all(table.group.playing for table in self._tables.values()),
        )

    async def _measure(self, seconds: float) -> None:
        recorder, cpu_s = self._recorder, process_time()
        recorder.since = self._begin(Phase.MEASURING, self._stage)
        recorder.until = recorder.since + seconds
        for table in self._tables.values():  # catching up would add to the load that was asked for
            table.group.schedule.forget_backlog(recorder.since)
        await self._watch(recorder.until, lambda: self._stop is not None)
        now, total, stage = perf_counter(), recorder.total, recorder.stage
        recorder.until = min(recorder.until, now)
        stage.measured_s = now - recorder.since
        stage.cpu_share = (process_time() - cpu_s) / stage.measured_s
        total.measured_s += stage.measured_s
        total.cpu_share = max(total.cpu_share, stage.cpu_share)
        self._count_tables()

    async def _close_stage(self) -> None:
        """Waits for the stage's last moves: long enough to know a stall that has only just begun."""
        began = self._begin(Phase.RAMP_UP, self._stage + 1)
        await self._watch(began + SHORTEST_STALL_S, lambda: self._stop is not None)
        now = perf_counter()
        for table in self._tables.values():
            table.close_stage(now)
        self._recorder.since = self._recorder.until = inf

    async def _close_tables(self, numbers: list[int], *, hand_over: bool = False) -> None:
        """With `hand_over`, a request to stop leaves them to the wind-down, which has its own time limit."""
        tables, began = [self._tables[number] for number in numbers], perf_counter()

        def done() -> bool:
            stopped = self._stop is StopRequest.DISCONNECT or (hand_over and self._stop is not None)
            return stopped or all(table.gone for table in tables)

        self._closing = self._recorder.interval.closing = True
        for activity, share in ((Activity.FINISHING, 0.5), (Activity.LEAVING, 1)):
            for table in tables:
                table.finish(activity, began)
            await self._watch(began + share * self._run.plan.wind_down_s, done)
        if hand_over and self._stop:
            return
        now = perf_counter()
        for table in tables:
            table.count_unfinished(now, interrupted=self._stop is not None)
        await asyncio.gather(*(self._tables.pop(number).disconnect() for number in numbers))
        self._closing = False

    def _begin(self, phase: Phase, stage: int) -> float:
        self._recorder.begin_phase(stage, phase, now := perf_counter(), self._online)
        return now

    async def _watch(self, deadline: float, done: Callable[[], bool]) -> None:
        """Waits, meanwhile taking orders, sending progress, and timing how late it is woken."""
        recorder, tick = self._recorder, perf_counter()
        while not done() and (now := perf_counter()) < deadline:
            while tick <= now:  # every tick that a pause swallowed counts
                if recorder.slot.phase is Phase.MEASURING:
                    recorder.total.lag.add_sample(now - tick)
                    recorder.stage.lag.add_sample(now - tick)
                tick += TICK_S
            self._poll()
            if now >= recorder.second_ends_at:
                recorder.end_interval(now, self._online)
                recorder.interval.closing = self._closing
            if now >= self._progress_due:
                self._progress_due = now + PROGRESS_EVERY_S
                self._report()
            await asyncio.sleep(min(tick, deadline, recorder.second_ends_at) - perf_counter())

    def _poll(self) -> None:
        if self._pipe.poll():
            match self._pipe.recv():
                case StopRequest() as stop:
                    self._stop = stop
                case Ramp() | Measure() as order:
                    self._orders.append(order)

    def _count_tables(self) -> None:
        total, stage = self._recorder.total, self._recorder.stage
        stage.tables = sum(
            table.group.playing for number, table in self._tables.items() if number < self._size
        )
        total.tables = max(total.tables, stage.tables)

    def _report(self) -> None:
        recorder, total = self._recorder, self._recorder.total
        if not recorder.stage.measured_s and recorder.slot.phase <= Phase.MEASURING:
            self._count_tables()
        total.online = self._online
        total.cpu_s = process_time() - self._cpu_at_start
        recorder.stage.errors = total.errors - self._earlier_errors
        self._pipe.send(
            Progress(
                recorder.slot.phase,
                self._orders_done,
                total,
                self._stage,
                recorder.stage,
                *recorder.take_news(),
            )
        )

    def _on_crash(self, _: asyncio.AbstractEventLoop, context: dict[str, object]) -> None:
        self._run.stats.add_error(ErrorKind.DRIVER, f"{context['message']}: {context.get('exception')!r}")
