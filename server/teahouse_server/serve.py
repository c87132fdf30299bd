"""Running the server as a process: its reactor, its socket, and starting and stopping cleanly."""

import gc
import ipaddress
import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import ifaddr
from sqlalchemy import Engine
from twisted.internet import task, threads
from twisted.internet.defer import Deferred
from twisted.internet.error import CannotListenError

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.app import assemble
from teahouse_server.net.websocket import PATH, Listener
from teahouse_server.settings import ORDINARY, Mode, Settings
from teahouse_server.steady_time import SteadyTime
from teahouse_server.storage import database

log = logging.getLogger(__name__)

BACKLOG = 1024
LOCAL_FIRST_WAIT_S = 30
LOCAL_LINGER_S = 2


class CannotServe(Exception):
    """The server could not start, for the reason given."""


def serve(settings: Settings, mode: Mode, address_file: Path | None) -> None:
    """Run until stopped. With an address file, this is a player's local server."""
    from twisted.internet import reactor as installed  # importing it installs it

    reactor: Any = installed
    reactor.seconds = SteadyTime().seconds
    reactor.suggestThreadPoolSize(2)
    failures: list[Any] = []

    def fail(failure: Any) -> None:
        failures.append(failure)
        reactor.stop()

    with database.for_server(settings.database) as engine:
        server = Server(reactor, settings, engine, mode, address_file)
        reactor.callWhenRunning(lambda: Deferred.fromCoroutine(server.start()).addErrback(fail))
        reactor.addSystemEventTrigger("before", "shutdown", lambda: Deferred.fromCoroutine(server.stop()))
        reactor.run()
    if failures:
        failures[0].raiseException()


class Server:
    def __init__(
        self,
        reactor: Any,
        settings: Settings,
        engine: Engine,
        mode: Mode = ORDINARY,
        address_file: Path | None = None,
    ) -> None:
        in_thread = partial(threads.deferToThreadPool, reactor, reactor.getThreadPool())
        self.context = assemble(settings, engine, reactor, mode=mode, in_thread=in_thread)
        self.listener = Listener(self.context, reactor)
        self.port: Any = None
        self._reactor = reactor
        self._settings = settings
        self._address_file = address_file

    async def start(self) -> None:
        self.port = self._listen()
        self.port.stopReading()  # callers queue until the tables are back
        try:
            await self.context.lobby.floor.recover()
        except Refusal:
            raise CannotServe("the database cannot be written; the log above says why") from None
        self.port.startReading()
        gc.freeze()  # what start-up made lives on, so the collector need not keep looking at it
        log.info("Recovered %d tables", len(self.context.lobby.floor.runners))
        host, port = self._settings.host, self.port.getHost().port
        if self._address_file is None:
            print(_invitation(host, port), flush=True)
        else:
            scratch = self._address_file.with_suffix(".tmp")
            scratch.write_text(f"ws://{_join(host, port)}{PATH}\n", encoding="utf-8")
            scratch.replace(self._address_file)
            Deferred.fromCoroutine(self._stop_when_idle())

    async def stop(self) -> None:
        """Leave every game as a crash would, but with all of it stored and every client told."""
        self.listener.heartbeat.stop()
        if self.port is None:
            return
        if self._address_file is not None:
            self._address_file.unlink(missing_ok=True)
        self.port.stopListening()
        self.context.lobby.halt()
        with suppress(Refusal):  # what cannot be stored was never announced
            await self.context.store.flush()
        for connection in list(self.listener.connections):
            connection.close(
                pb.CLOSE_CODE_RESTARTING, "The server is stopping; games resume when it is back."
            )
        await self._wait_until(lambda: not self.listener.connections, 1)
        log.info("Stopped")

    def _listen(self) -> Any:
        host, port = self._settings.host, self._settings.port
        try:
            interface = host if ":" in host else socket.gethostbyname(host)
            if self.context.lobby.mode.development and not ipaddress.ip_address(interface).is_loopback:
                raise CannotServe(
                    f"--dev lets players fix the cards, so it listens on loopback only, not {host}"
                )
            return self._reactor.listenTCP(port, self.listener, BACKLOG, interface)
        except (CannotListenError, OSError, ValueError) as fault:
            cause = fault.socketError if isinstance(fault, CannotListenError) else fault
            reason = getattr(cause, "strerror", None) or cause
            raise CannotServe(
                f"cannot listen on {_join(host, port)}: {reason}; see --host and --port"
            ) from None

    async def _stop_when_idle(self) -> None:
        wait = LOCAL_FIRST_WAIT_S
        while await self._wait_until(lambda: bool(self.listener.connections), wait):
            wait = LOCAL_LINGER_S
            await task.deferLater(self._reactor, 0.25)
        self._reactor.stop()

    async def _wait_until(self, condition: Callable[[], bool], seconds: float) -> bool:
        deadline = self._reactor.seconds() + seconds
        while not condition() and self._reactor.seconds() < deadline:
            await task.deferLater(self._reactor, 0.02)
        return condition()


def _invitation(host: str, port: int) -> str:
    lines = [f"Teahouse is listening on ws://{_join(host, port)}{PATH}"]
    with suppress(ValueError):
        if ipaddress.ip_address(host).is_unspecified:
            host = _own_address()
    if host in ("localhost", "::1") or host.startswith("127."):
        lines.append(f"To play on this machine:  teahouse play --server {_join(host, port)}")
        lines.append("To let friends on your network in, start the server with --host 0.0.0.0")
    else:
        lines.append(f"Friends can join with:  teahouse play --server {_join(host, port)}")
    return "\n".join(lines)


def _own_address() -> str:
    """This machine's address on its network: the first that is neither loopback nor link-local."""
    addresses = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str))
    return next(
        (each for each in addresses if not each.startswith(("127.", "169.254."))), socket.gethostname()
    )


def _join(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
