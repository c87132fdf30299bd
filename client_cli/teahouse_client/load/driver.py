"""One process's share of a run: its tables, taken through the stages, and a watch on its own pace."""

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
from teahouse_client.load.crew import Crew, Run
from teahouse_client.load.plan import Plan, Stage
from teahouse_client.load.player import Player
from teahouse_client.load.script import first_hint, read_script
from teahouse_client.load.tally import Fault, Tally

TICK_S = 0.02
BULLETIN_S = 0.5
STALL_S = 5


class Order(Enum):
    WIND_DOWN = auto()
    HANG_UP = auto()


class Bulletin(NamedTuple):
    stage: Stage
    tally: Tally


class Pipe(Protocol):
    def poll(self) -> bool: ...
    def send(self, obj: Bulletin, /) -> None: ...
    def recv(self) -> object: ...


def work(pipe: Pipe, share: int) -> None:
    """The whole life of a driver process: it says that it is there, gets its plan, and sends bulletins."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C comes as an order
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a script prints must not spoil the report
    with suppress(EOFError, ConnectionError):  # the command has gone
        pipe.send(Bulletin(Stage.RAMP_UP, Tally()))
        plan = pipe.recv()
        assert isinstance(plan, Plan)
        gc.freeze()
        gc.set_threshold(50_000, 20, 20)  # the collector's pauses would pass for the server's latency
        asyncio.run(Driver(plan, share, pipe).drive())


class Driver:
    def __init__(self, plan: Plan, share: int, pipe: Pipe) -> None:
        self._run = Run(plan, read_script(plan.script) if plan.script else first_hint, trust(plan.ca))
        self._pipe = pipe
        self._numbers = range(share, plan.tables, plan.processes)
        self._crews: dict[Crew, list[Player]] = {}
        self._order: Order | None = None
        self._bulletin_due = 0.0
        self._cpu_at_start = process_time()

    @property
    def _players(self) -> list[Player]:
        return [player for players in self._crews.values() for player in players]

    async def drive(self) -> None:
        run, plan = self._run, self._run.plan
        asyncio.get_running_loop().set_exception_handler(self._on_crash)
        start = perf_counter()
        run.measuring_since = start + plan.ramp_up_s
        run.measuring_until = run.measuring_since + plan.seconds
        arrivals = [asyncio.create_task(self._open(number, start)) for number in self._numbers]
        await self._watch(run.measuring_since, lambda: self._order is not None)
        await self._measure()
        for arrival in arrivals:
            arrival.cancel()
        await self._wind_down()
        run.stage = Stage.OVER
        await asyncio.gather(*(player.hang_up() for player in self._players))
        self._report()

    async def _open(self, number: int, start: float) -> None:
        plan = self._run.plan
        await asyncio.sleep(start + plan.ramp_up_s * number / plan.tables - perf_counter())
        crew = Crew(self._run, number)
        self._crews[crew] = players = [Player(crew, place) for place in range(plan.seats)]
        crew.members += players
        await asyncio.gather(*(player.arrive() for player in players))

    async def _measure(self) -> None:
        run, began, cpu_s = self._run, perf_counter(), process_time()
        run.stage = Stage.MEASURING
        await self._watch(run.measuring_until, lambda: self._order is not None)
        run.measuring_until = min(run.measuring_until, perf_counter())
        if self._order is None or run.measuring_until > run.measuring_since:
            run.tally.measured_s = perf_counter() - began
            run.tally.cpu_share = (process_time() - cpu_s) / run.tally.measured_s

    async def _wind_down(self) -> None:
        run, began, players = self._run, perf_counter(), self._players
        for stage, share in ((Stage.FINISHING, 0.5), (Stage.LEAVING, 1)):
            run.stage = stage
            for player in players:
                player.hurry()
            await self._watch(
                began + share * run.plan.wind_down_s,
                lambda: self._order is Order.HANG_UP or all(player.gone for player in players),
            )
        for crew, members in self._crews.items():
            if staying := [player for player in members if not player.gone]:
                run.tally.tables_left_behind += 1
                self._write_off(crew, staying, began)
            elif self._order is None and (absent := [each for each in members if not each.session.token]):
                run.tally.fault(Fault.STALLED, f"a player never got in: {absent[0].dialler.trouble}")

    def _write_off(self, crew: Crew, staying: list[Player], wind_down_began: float) -> None:
        now, tally = perf_counter(), self._run.tally
        crew.pace.delivered(inf, now)
        for player in staying:
            player.charge_open_move(now)
        waiting_since = min(max(crew.heard_at, wind_down_began), *(each.asked_at or now for each in staying))
        if offline := [each for each in staying if not (each.session.current or each.cut)]:
            tally.fault(Fault.STALLED, f"a player is offline at the end: {offline[0].dialler.trouble}")
        elif now - waiting_since > STALL_S:
            tally.fault(
                Fault.STALLED, f"table {crew.table_id} has stood still for {now - waiting_since:.0f} s"
            )

    async def _watch(self, deadline: float, done: Callable[[], bool]) -> None:
        """Waits, meanwhile taking orders, sending bulletins, and timing how late it is woken."""
        tick = perf_counter()
        while not done() and (now := perf_counter()) < deadline:
            while tick <= now:  # every tick that a pause swallowed counts
                if self._run.stage is Stage.MEASURING:
                    self._run.tally.lag.record(now - tick)
                tick += TICK_S
            self._take_orders()
            if now >= self._bulletin_due:
                self._bulletin_due = now + BULLETIN_S
                self._report()
            await asyncio.sleep(min(tick, deadline) - perf_counter())

    def _take_orders(self) -> None:
        if self._pipe.poll() and isinstance(order := self._pipe.recv(), Order):
            self._order = order

    def _report(self) -> None:
        tally = self._run.tally
        tally.online = sum(player.session.current for player in self._players)
        tally.cpu_s = process_time() - self._cpu_at_start
        self._pipe.send(Bulletin(self._run.stage, tally))

    def _on_crash(self, _: asyncio.AbstractEventLoop, context: dict[str, object]) -> None:
        self._run.tally.fault(Fault.DRIVER, f"{context['message']}: {context.get('exception')!r}")
