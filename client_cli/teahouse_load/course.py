"""Takes the workers through a run's stages together, and stops them on Ctrl-C or a fatal error."""

import signal
import sys
from collections.abc import Callable
from time import monotonic

from teahouse_load.arguments import Stage
from teahouse_load.figures.stats import SETUP_ERRORS
from teahouse_load.orders import Measure, Ramp, StopRequest
from teahouse_load.plan import Phase
from teahouse_load.reports.report import Report
from teahouse_load.reports.text_report import progress_line
from teahouse_load.reports.verdict import StageResult
from teahouse_load.search import Search
from teahouse_load.status_line import redraw
from teahouse_load.stop_signals import on_stop_signal
from teahouse_load.workers import Workers

_REFRESH_S = 0.2
_SAME_SIGNAL_S = 0.2
"""`timeout` signals the command, and then its whole group."""


class Course:
    """Fills in the report as it goes. The first Ctrl-C starts the wind-down, and the second cuts it short."""

    def __init__(self, workers: Workers, report: Report) -> None:
        self._workers = workers
        self._report = report
        self._plan = report.plan
        self._interrupts: list[float] = []
        self._stop: StopRequest | None = None
        self._tables = 0
        self._began = monotonic()

    def run(self) -> None:
        workers, report = self._workers, self._report
        with on_stop_signal(self._on_signal):
            workers.start(self._plan)
            self._began = monotonic()
            while not self._stop and (stage := self._next_stage()):
                result = self._run_stage(stage)
                if result.stats.measured_s or not (result.cut_short and report.stages):
                    report.stages.append(result)
            if not self._stop:
                workers.send(StopRequest.WIND_DOWN)
            self._follow(lambda: workers.phase is Phase.OVER)
        if sys.stderr.isatty():
            redraw("")
        report.stats, report.series, report.stalls = workers.stats(), workers.series, workers.stalls
        report.interrupted = bool(self._interrupts)

    def _on_signal(self, number: int, _: object) -> None:
        now = monotonic()
        if number == signal.SIGINT or not self._interrupts or now - self._interrupts[-1] > _SAME_SIGNAL_S:
            self._interrupts.append(now)

    def _next_stage(self) -> Stage | None:
        plan, done = self._plan, self._report.stages
        if not plan.search:
            return plan.stages[len(done)] if len(done) < len(plan.stages) else None
        if done and not self._workers.stats().online:  # the server has gone, and would miss at any load
            return None
        tables = Search(plan.tables, done).next_tables
        return Stage(tables, plan.stages[0].seconds) if tables else None

    def _run_stage(self, stage: Stage) -> StageResult:
        workers, plan, number = self._workers, self._plan, len(self._report.stages) + 1
        self._tables = stage.tables
        for order in (
            Ramp(stage.tables),
            Measure(stage.seconds, not plan.search and number == len(plan.stages)),
        ):
            if not self._stop:
                workers.order(order)
                self._follow(lambda: workers.idle)
        stats = workers.stage_stats(number)
        cut_short = bool(self._interrupts or (plan.search and self._stop))
        return StageResult(plan, stage.tables, stats, cut_short and stats.measured_s < stage.seconds)

    def _follow(self, done: Callable[[], bool]) -> None:
        workers = self._workers
        while not done():
            workers.receive(_REFRESH_S)
            stats = workers.stats()
            stop = StopRequest.WIND_DOWN if self._interrupts or SETUP_ERRORS & stats.errors.keys() else None
            if len(self._interrupts) > 1:
                stop = StopRequest.DISCONNECT
            if stop and stop is not self._stop:
                self._stop = stop
                workers.send(stop)
            if sys.stderr.isatty():
                redraw(progress_line(self._tables, workers.phase, stats, monotonic() - self._began))
