"""A run from start to report: finding the server, directing the drivers, and heeding Ctrl-C."""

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
from teahouse_client.link import Backoff
from teahouse_client.load import limits
from teahouse_client.load.driver import Order
from teahouse_client.load.fleet import Fleet
from teahouse_client.load.own_server import own_server
from teahouse_client.load.plan import CannotRun, Plan, Stage, make_plan, seats_for
from teahouse_client.load.report import Report, progress_line
from teahouse_client.load.script import read_script
from teahouse_client.load.tally import Fault, Tally
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal

INTERRUPTED = 130
SURVEY_TIMEOUT_S = 10

_SURVEY_BACKOFF = Backoff(retry_s=SURVEY_TIMEOUT_S / 4)
_REFRESH_S = 0.2
_FATAL = {Fault.LIMIT, Fault.SCRIPT, Fault.DRIVER}  # what is measured after these means nothing
_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def run(args: argparse.Namespace) -> int:
    tls = trust(args.ca)
    servers = Addresses(args.servers, tls).urls
    if args.script:
        with redirect_stdout(sys.stderr):
            read_script(args.script)
    processes = min(args.processes, args.tables)
    limits.reserve_files(seats_for(args) * (ceil(args.tables / processes) if servers else args.tables))
    with ExitStack() as stack:
        stack.enter_context(_on_stop_signal(signal.default_int_handler))
        fleet = stack.enter_context(Fleet(processes))
        servers = servers or [stack.enter_context(own_server())]
        plan = make_plan(args, servers, *asyncio.run(_survey(servers, tls)))
        report = Report(plan, Tally()) if plan.obstacle else _direct(fleet, plan)
    print(report.as_json() if args.json else report.as_text(), flush=True)
    for label, lines in (("warning", report.warnings), ("failed", report.failures)):
        for line in lines:
            print(f"teahouse load: {label}: {line}", file=sys.stderr)
    return 1 if report.failures else INTERRUPTED if report.interrupted else 0


async def _survey(servers: Sequence[str], tls: SSLContext | None) -> tuple[pb.Greeting, list[pb.Room]]:
    """The greeting and the rooms of the first server that answers."""
    try:
        client = await connect(Addresses(servers, tls).dial, _SURVEY_BACKOFF)
        async with client, asyncio.timeout(SURVEY_TIMEOUT_S):
            return client.greeting, [entry.room for entry in await client.rooms()]
    except Unreachable as error:
        raise CannotRun(limits.advice_on_dial(error) or str(error)) from None
    except Refusal as error:
        raise CannotRun(limits.advice_on_refusal(error.code, error.message) or error.message) from None
    except TimeoutError:
        raise CannotRun("the server does not list its rooms") from None


def _direct(fleet: Fleet, plan: Plan) -> Report:
    """The first Ctrl-C starts the wind-down, and the second cuts it short."""
    interrupts: list[object] = []
    given: Order | None = None
    with _on_stop_signal(lambda number, _: interrupts.append(number)):
        fleet.start(plan)
        began = monotonic()
        while fleet.stage is not Stage.OVER:
            fleet.listen(_REFRESH_S)
            tally = fleet.tally()
            order = Order.WIND_DOWN if interrupts or _FATAL & tally.faults.keys() else None
            if len(interrupts) > 1:
                order = Order.HANG_UP
            if order and order is not given:
                fleet.tell(given := order)
            if sys.stderr.isatty():
                _show(progress_line(plan, fleet.stage, tally, monotonic() - began))
    if sys.stderr.isatty():
        _show("")
    return Report(plan, fleet.tally(), interrupted=bool(interrupts))


def _show(line: str) -> None:
    width = shutil.get_terminal_size().columns - 1
    print(f"\r{line[:width]:<{width}}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def _on_stop_signal(handler: Callable[..., object]) -> Iterator[None]:
    """A signal that is being ignored, as under nohup, stays so."""
    heeded = [each for each in _STOP_SIGNALS if signal.getsignal(each) is not signal.SIG_IGN]
    before = {each: signal.signal(each, handler) for each in heeded}
    try:
        yield
    finally:
        for each, earlier in before.items():
            signal.signal(each, earlier)
