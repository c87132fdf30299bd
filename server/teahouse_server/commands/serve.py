"""Running the server as a process: its reactor and its exit."""

import sys
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from twisted.internet import task
from twisted.internet.defer import Deferred

from teahouse_server.api.request import Context
from teahouse_server.app import build_server
from teahouse_server.backups import folder
from teahouse_server.commands.banner import invitation, link_for_phones, page_invitation
from teahouse_server.net import fast_path
from teahouse_server.net.capacity import fit_to_process
from teahouse_server.net.server import Server, wait_until
from teahouse_server.net.urls import host_and_port, websocket_url
from teahouse_server.runtime import gc_tuning
from teahouse_server.runtime.clock import MonotonicClock
from teahouse_server.runtime.output import in_background
from teahouse_server.settings.schema import Mode, Settings
from teahouse_server.storage import database
from teahouse_server.storage.engine.location import is_shared, sqlite_path

LOCAL_FIRST_WAIT_S = 30
LOCAL_LINGER_S = 2


def serve(
    settings: Settings,
    mode: Mode,
    address_file: Path | None = None,
    announce: Callable[[Server], Awaitable[None]] | None = None,
) -> None:
    """Run until stopped. With an address file, this is a player's local server.

    `announce` runs once the server has started, in place of printing its addresses.
    """
    reactor = _install_reactor()
    fast_path.set_clock(reactor, MonotonicClock().seconds)
    reactor.suggestThreadPoolSize(1)  # for passwords, which may take one core and no more
    settings = fit_to_process(settings, reactor)
    failures: list[Any] = []

    async def start() -> None:
        await server.start()
        if announce is not None:
            await announce(server)
        elif address_file is None:
            in_background(sys.stdout, partial(_print_addresses, server.port_numbers, settings, mode))
        else:
            _write_address(
                reactor, address_file, websocket_url(settings.listeners[0], server.port_numbers[0])
            )
            Deferred.fromCoroutine(_stop_when_idle(reactor, server.context))

    def fail(failure: Any) -> None:
        failures.append(failure)
        reactor.stop()

    if not is_shared(settings.database):
        folder.set_aside_if_orphaned(sqlite_path(settings.database).resolve(), settings.backups)
    with database.for_server(settings.database) as engine:
        server = build_server(reactor, settings, engine, mode)
        collector = gc_tuning.CycleCollector(lambda: server.factory.sockets)
        task.LoopingCall(collector.run).start(gc_tuning.EVERY_S, now=False)
        fast_path.log_if_off()
        reactor.callWhenRunning(lambda: Deferred.fromCoroutine(start()).addErrback(fail))
        reactor.addSystemEventTrigger("before", "shutdown", lambda: Deferred.fromCoroutine(server.stop()))
        reactor.run()
        server.context.store.close()
    if failures:
        failures[0].raiseException()


def _print_addresses(ports: list[int], settings: Settings, mode: Mode, out: TextIO) -> None:
    """In one write, since a pipe's reader may leave after the first line. A pipe gets no QR code."""
    lines, links = [], []
    for listener, port in zip(settings.listeners, ports, strict=False):
        lines.append(invitation(listener, port, mode))
        if settings.serve_page:
            lines.append(page_invitation(listener, port, out.encoding))
            links.append(link_for_phones(listener, port))
    if settings.metrics.enabled:
        address = host_and_port(settings.metrics.host, ports[-1])
        lines.append(f"Metrics are at http://{address}/metrics")
    print("\n".join(lines) + "\n", end="", file=out, flush=True)
    if out.isatty() and (link := next(filter(None, links), None)):
        from teahouse_server.commands.qr_code import print_qr_code  # slow to import, and often unused

        print_qr_code(link, out)


def _write_address(reactor: Any, file: Path, url: str) -> None:
    """The file appears whole, and goes as soon as the server begins to stop."""
    scratch = file.with_suffix(".tmp")
    scratch.write_text(f"{url}\n", "utf-8")
    scratch.replace(file)
    reactor.addSystemEventTrigger("before", "shutdown", file.unlink, missing_ok=True)


async def _stop_when_idle(reactor: Any, context: Context) -> None:
    wait = LOCAL_FIRST_WAIT_S
    while await wait_until(reactor, lambda: bool(context.presence.sockets), wait):
        wait = LOCAL_LINGER_S
        await task.deferLater(reactor, 0.25)
    if not context.node.halted:  # or a signal has got there first
        reactor.stop()


def _install_reactor() -> Any:
    if sys.platform == "darwin":  # Twisted would choose select, for the sake of terminals that we never open
        from twisted.internet import kqreactor

        kqreactor.install()
    from twisted.internet import reactor  # importing it installs the default

    return reactor
