"""Running the server as a process: its reactor, its socket, and starting and stopping cleanly."""

import logging
import re
import shlex
import shutil
import socket
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import ifaddr
from sqlalchemy import Engine
from twisted.internet import task, threads
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.error import CannotListenError
from twisted.protocols.tls import TLSMemoryBIOFactory
from twisted.python.threadpool import ThreadPool

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server import gc_tuning
from teahouse_server.api.session import SERVER_VERSION
from teahouse_server.app import assemble
from teahouse_server.clock import MonotonicClock
from teahouse_server.maintenance import Maintenance
from teahouse_server.net import fast_path
from teahouse_server.net.client_address import ClientAddresses, is_loopback
from teahouse_server.net.tls import BadCertificate, Certificate
from teahouse_server.net.websocket import CLOSE_REASON_BYTES, PATH, ServerFactory
from teahouse_server.settings.schema import ORDINARY, Listener, Mode, Settings
from teahouse_server.storage import database
from teahouse_server.storage.group_commit import Executor

log = logging.getLogger(__name__)

BACKLOG = 1024
SPARE_FILES = 256
_EVERY_ADDRESS = ("0.0.0.0", "::", "")
LOCAL_FIRST_WAIT_S = 30
LOCAL_LINGER_S = 2


class CannotServe(Exception):
    """The server could not start, for the reason given."""


def serve(settings: Settings, mode: Mode, address_file: Path | None) -> None:
    """Run until stopped. With an address file, this is a player's local server."""
    from twisted.internet import reactor as installed  # importing it installs it

    reactor: Any = installed
    reactor.seconds = MonotonicClock().seconds
    reactor.suggestThreadPoolSize(1)  # for passwords, which may take one core and no more
    _raise_file_limit(settings.limits.connections)
    failures: list[Any] = []

    def fail(failure: Any) -> None:
        failures.append(failure)
        reactor.stop()

    with database.for_server(settings.database) as engine:
        server = Server(reactor, settings, engine, mode, address_file)
        task.LoopingCall(gc_tuning.CycleCollector(lambda: server.door.sockets).run).start(
            gc_tuning.EVERY_S, now=False
        )
        fast_path.poll_in_beats(reactor, lambda: server.context.store.next_commit)
        reactor.callWhenRunning(lambda: Deferred.fromCoroutine(server.start()).addErrback(fail))
        reactor.addSystemEventTrigger("before", "shutdown", lambda: Deferred.fromCoroutine(server.stop()))
        reactor.run()
        server.context.store.close()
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
        execute = _database_thread(reactor) if database.is_shared(settings.database) else maybeDeferred
        self.context = assemble(settings, engine, reactor, mode=mode, in_thread=in_thread, execute=execute)
        self.door = ServerFactory(
            self.context, reactor, ClientAddresses(settings.trusted_proxies, settings.origins)
        )
        self.ports: list[Any] = []
        """One for each listener, and then one for metrics."""
        self._maintenance: Maintenance | None = None
        self._reactor = reactor
        self._settings = settings
        self._address_file = address_file

    async def start(self) -> None:
        settings = self._settings
        for listener in settings.listeners:
            self._listen(listener.host, listener.port, self._factory(listener.certificate, listener.key))
        if settings.metrics.enabled:
            from teahouse_server.net.metrics import metrics_site  # slow to import, and often unused

            self._listen(settings.metrics.host, settings.metrics.port, metrics_site(self.door))
        try:
            await self.context.venue.open(self._own_url())
        except Refusal:
            raise CannotServe("the database cannot be written; the log above says why") from None
        for port in self.ports:
            port.startReading()
        self._maintenance = Maintenance(self.context, settings.retention)
        log.info(
            "Started", extra={"version": SERVER_VERSION, "tables": len(self.context.lobby.floor.runners)}
        )
        self._say_where()

    async def stop(self) -> None:
        """Leave every game as a crash would, but with all of it stored and every client told."""
        self.door.heartbeat.stop()
        for port in self.ports:
            port.stopListening()
        if self._maintenance is None:
            return
        self._maintenance.stop()
        if self._address_file is not None:
            self._address_file.unlink(missing_ok=True)
        self.context.lobby.halt()
        with suppress(Refusal):  # what cannot be stored was never announced
            await self.context.venue.close()
        for connection in list(self.door.connections):
            connection.close(
                pb.CLOSE_CODE_RESTARTING, "The server is stopping; games resume when it is back."
            )
        await self._wait_until(lambda: not self.door.connections, 1)
        log.info("Stopped")

    def _factory(self, certificate: str, key: str) -> Any:
        if not certificate:
            return self.door
        return TLSMemoryBIOFactory(load_certificate(certificate, key), False, self.door)

    def _listen(self, host: str, port: int, factory: Any) -> None:
        try:
            interface = host if ":" in host else socket.gethostbyname(host)
            if self.context.lobby.mode.development and not is_loopback(interface):
                raise CannotServe(
                    f"--dev lets players fix the cards, so it listens on loopback only, not {host}"
                )
            listening: Any = fast_path.Port(port, factory, BACKLOG, interface, self._reactor)
            listening.startListening()
        except (CannotListenError, OSError, ValueError) as error:
            cause = error.socketError if isinstance(error, CannotListenError) else error
            reason = getattr(cause, "strerror", None) or cause
            raise CannotServe(
                f"cannot listen on {_join(host, port)}: {reason}; see --host and --port"
            ) from None
        self.ports.append(listening)
        listening.stopReading()  # callers queue until the tables are back

    def _own_url(self) -> str:
        first = self._settings.listeners[0]
        host = _own_address() if first.host in _EVERY_ADDRESS else first.host
        url = self._settings.advertise or _url(first, host, self.ports[0].getHost().port)
        if not re.fullmatch(r"wss?://[!-~]+", url) or len(url) > CLOSE_REASON_BYTES:
            raise CannotServe(
                f"advertise must be a ws:// or wss:// URL of at most {CLOSE_REASON_BYTES} characters"
            )
        return url

    def _say_where(self) -> None:
        numbers = [port.getHost().port for port in self.ports]
        if self._address_file is not None:
            scratch = self._address_file.with_suffix(".tmp")
            scratch.write_text(f"ws://{_join(self._settings.listeners[0].host, numbers[0])}{PATH}\n", "utf-8")
            scratch.replace(self._address_file)
            Deferred.fromCoroutine(self._stop_when_idle())
            return
        for listener, number in zip(self._settings.listeners, numbers, strict=False):
            print(_invitation(listener, number, self.context.lobby.mode), flush=True)
        if self._settings.metrics.enabled:
            print(
                f"Metrics are at http://{_join(self._settings.metrics.host, numbers[-1])}/metrics", flush=True
            )

    async def _stop_when_idle(self) -> None:
        wait = LOCAL_FIRST_WAIT_S
        while await self._wait_until(lambda: bool(self.door.connections), wait):
            wait = LOCAL_LINGER_S
            await task.deferLater(self._reactor, 0.25)
        self._reactor.stop()

    async def _wait_until(self, condition: Callable[[], bool], seconds: float) -> bool:
        deadline = self._reactor.seconds() + seconds
        while not condition() and self._reactor.seconds() < deadline:
            await task.deferLater(self._reactor, 0.02)
        return condition()


def _database_thread(reactor: Any) -> Executor:
    """A remote database is waited for off the reactor."""
    sys.setswitchinterval(0.0002)  # or the thread waits 5 ms for a busy reactor after every statement
    pool = ThreadPool(1, 1, "database")
    pool.start()
    reactor.addSystemEventTrigger("during", "shutdown", pool.stop)
    return partial(threads.deferToThreadPool, reactor, pool)


def load_certificate(certificate: str, key: str) -> Certificate:
    try:
        return Certificate(certificate, key)
    except BadCertificate as error:
        raise CannotServe(str(error)) from None


def _raise_file_limit(connections: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    wanted = connections + SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
    if 0 <= (allowed := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) < connections:
        log.warning("The limit of %d open files (ulimit -n) allows fewer than limits.connections", allowed)


def _invitation(listener: Listener, port: int, mode: Mode) -> str:
    host = listener.host
    url = _url(listener, host, port)
    if listener.certificate:
        advice = "Players must connect by a name that is in the certificate."
    elif is_loopback(host):
        advice = f"To play on this machine:  {_client_command()} play --server {_join(host, port)}\n" + (
            "This is a development server: players can fix the cards and dice."
            if mode.development
            else "To let friends on your network in, start the server with --host 0.0.0.0"
        )
    else:
        flag = f"--server {_join(_own_address() if host in _EVERY_ADDRESS else host, port)}"
        advice = (
            f'Friends can join with:  teahouse play {flag}\nor in a clone, with:    make play ARGS="{flag}"'
        )
    return f"Teahouse is listening on {url}\n{advice}"


def _client_command() -> str:
    """Under `make serve` the client is installed, but not on the PATH."""
    beside = shutil.which("teahouse", path=sysconfig.get_path("scripts"))
    return "teahouse" if shutil.which("teahouse") or not beside else shlex.quote(beside)


def _url(listener: Listener, host: str, port: int) -> str:
    return f"{'wss' if listener.certificate else 'ws'}://{_join(host, port)}{PATH}"


def _own_address() -> str:
    """This machine's address on its network: the first that is neither loopback nor link-local."""
    addresses = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str))
    return next(
        (each for each in addresses if not each.startswith(("127.", "169.254."))), socket.gethostname()
    )


def _join(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
