"""A run from start to report: finding the server, running the workers, and reporting whatever happens."""

import argparse
import asyncio
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout
from dataclasses import replace
from ssl import SSLContext

from teahouse_client.client import connect
from teahouse_client.errors import ClientError, Unreachable
from teahouse_client.net.addresses import Addresses, trust
from teahouse_client.net.reconnect import Backoff
from teahouse_client.printable import sanitised
from teahouse_client.strategy import load_strategy
from teahouse_load import limits
from teahouse_load.arguments import settings_of
from teahouse_load.course import Course
from teahouse_load.plan import CannotRun, make_plan, with_rooms
from teahouse_load.reports.report import Failed, Report
from teahouse_load.reports.report_files import ReportFiles
from teahouse_load.stop_signals import on_stop_signal, until_stop_signal
from teahouse_load.strategy import first_hint
from teahouse_load.temporary_server import temporary_server
from teahouse_load.tournament.evening import Evening
from teahouse_load.workers import Workers
from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal

INTERRUPTED = 130
FETCH_ROOMS_TIMEOUT_S = 10

_FETCH_ROOMS_BACKOFF = Backoff(retry_s=FETCH_ROOMS_TIMEOUT_S / 4)


def run(args: argparse.Namespace) -> int:
    args = settings_of(args)
    report, files = Report(make_plan(args), settings=vars(args)), ReportFiles(args)
    try:
        files.claim()
        _make_run(args, report)
    except (KeyboardInterrupt, asyncio.CancelledError):
        report.interrupted = True
    except (ClientError, OSError) as error:
        report.setup_failures.append(str(error))
        files.write(figures := report.figures())
        files.show(figures, summary=False)
        if (cause := report.without_passwords(str(error))) != str(error):
            raise CannotRun(cause) from None
        raise
    if problems := files.write(figures := report.figures()):
        report.setup_failures += problems
        files.write(figures := report.figures())  # or the page would say that the run passed
    files.show(figures, summary=True)
    for label, lines in (("warning", figures["warnings"]), ("failed", figures["failures"])):
        for line in lines:
            print(f"teahouse load: {label}: {line}", file=sys.stderr)
    if report.failed not in (None, Failed.INTERRUPTED):
        return 1
    return INTERRUPTED if report.interrupted else 0


def _make_run(args: argparse.Namespace, report: Report) -> None:
    tls = trust(args.ca)
    report.plan = plan = replace(report.plan, servers=tuple(Addresses(args.servers, tls).urls))
    with redirect_stdout(sys.stderr):
        strategy = load_strategy(args.script) if args.script else first_hint
    shares = plan.processes if plan.servers else 1  # a temporary server holds every connection
    limits.reserve_files(max(plan.connections(range(n, plan.tables, shares)) for n in range(shares)))
    with ExitStack() as stack:
        stack.enter_context(on_stop_signal(signal.default_int_handler))
        workers = None if args.tournament else stack.enter_context(Workers(plan.processes))
        report.plan = plan = replace(plan, servers=plan.servers or (stack.enter_context(temporary_server()),))
        greeting, rooms = asyncio.run(_fetch_rooms(plan.servers, tls))
        report.server_version = sanitised(greeting.server_version)
        if workers is None:
            with redirect_stdout(sys.stderr):
                asyncio.run(until_stop_signal(Evening(report, strategy).run(args.rounds, args.deals)))
            return
        report.plan = with_rooms(plan, args, greeting.load_test, rooms)
        if reason := report.plan.cannot_start_reason:
            report.setup_failures.append(reason)
        else:
            Course(workers, report).run()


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
