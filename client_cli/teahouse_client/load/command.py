"""A run from start to report: finding the server, running the workers, and handling Ctrl-C."""

import argparse
import asyncio
import shutil
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from math import ceil
from ssl import SSLContext
from time import monotonic

from teahouse_client.addresses import Addresses, trust
from teahouse_client.client import connect
from teahouse_client.errors import Unreachable
from teahouse_client.load import limits
from teahouse_client.load.driver import StopRequest
from teahouse_client.load.plan import CannotRun, Plan, Stage, make_plan, seats_for
from teahouse_client.load.report import Report, progress_line
from teahouse_client.load.stats import ErrorKind, Stats
from teahouse_client.load.strategy import load_strategy
from teahouse_client.load.temporary_server import temporary_server
from teahouse_client.load.workers import Workers
from teahouse_client.reconnect import Backoff
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal

INTERRUPTED = 130
FETCH_ROOMS_TIMEOUT_S = 10

_FETCH_ROOMS_BACKOFF = Backoff(retry_s=FETCH_ROOMS_TIMEOUT_S / 4)
_REFRESH_S = 0.2
_FATAL = {ErrorKind.LIMIT, ErrorKind.SCRIPT, ErrorKind.DRIVER}  # what is measured after these means nothing
_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def run(args: argparse.Namespace) -> int:
    tls = trust(args.ca)
    servers = Addresses(args.servers, tls).urls
    if args.script:
        with redirect_stdout(sys.stderr):
            load_strategy(args.script)
    processes = min(args.processes, args.tables)
    limits.reserve_files(seats_for(args) * (ceil(args.tables / processes) if servers else args.tables))
    with ExitStack() as stack:
        stack.enter_context(_on_stop_signal(signal.default_int_handler))
        workers = stack.enter_context(Workers(processes))
        servers = servers or [stack.enter_context(temporary_server())]
        plan = make_plan(args, servers, *asyncio.run(_fetch_rooms(servers, tls)))
        report = Report(plan, Stats()) if plan.cannot_start_reason else _run_workers(workers, plan)
    print(report.as_json() if args.json else report.as_text(), flush=True)
    for label, lines in (("warning", report.warnings), ("failed", report.failures)):
        for line in lines:
            print(f"teahouse load: {label}: {line}", file=sys.stderr)
    return 1 if report.failures else INTERRUPTED if report.interrupted else 0


async def _fetch_rooms(servers: Sequence[str], tls: SSLContext | None) -> tuple[pb.Greeting, list[pb.Room]]:
    """The greeting and the rooms of the first server that answers."""
    try:
        client = await connect(Addresses(servers, tls).dial, _FETCH_ROOMS_BACKOFF)
        async with client, asyncio.timeout(FETCH_ROOMS_TIMEOUT_S):
            return client.greeting, [entry.room for entry in await client.rooms()]
    except Unreachable as error:
        raise CannotRun(limits.advice_on_dial(error) or str(error)) from None
    except Refusal as error:
        raise CannotRun(limits.advice_on_refusal(error.code, error.message) or error.message) from None
    except TimeoutError:
        raise CannotRun("the server does not list its rooms") from None


def _run_workers(workers: Workers, plan: Plan) -> Report:
    """The first Ctrl-C starts the wind-down, and the second cuts it short."""
    interrupts: list[object] = []
    given: StopRequest | None = None
    with _on_stop_signal(lambda number, _: interrupts.append(number)):
        workers.start(plan)
        began = monotonic()
        while workers.stage is not Stage.OVER:
            workers.receive(_REFRESH_S)
            stats = workers.stats()
            stop = StopRequest.WIND_DOWN if interrupts or _FATAL & stats.errors.keys() else None
            if len(interrupts) > 1:
                stop = StopRequest.DISCONNECT
            if stop and stop is not given:
                workers.send(given := stop)
            if sys.stderr.isatty():
                _show(progress_line(plan, workers.stage, stats, monotonic() - began))
    if sys.stderr.isatty():
        _show("")
    return Report(plan, workers.stats(), interrupted=bool(interrupts))


def _show(line: str) -> None:
    width = shutil.get_terminal_size().columns - 1
    print(f"\r{line[:width]:<{width}}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def _on_stop_signal(handler: Callable[..., object]) -> Iterator[None]:
    """A signal that is being ignored, as under nohup, stays so."""
    handled = [each for each in _STOP_SIGNALS if signal.getsignal(each) is not signal.SIG_IGN]
    before = {each: signal.signal(each, handler) for each in handled}
    try:
        yield
    finally:
        for each, earlier in before.items():
            signal.signal(each, earlier)
