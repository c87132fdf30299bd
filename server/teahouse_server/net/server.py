"""Starting and stopping a server: its listening ports, its tables and its clients, in the right order."""

import logging
import re
import socket
from collections.abc import Callable
from typing import Any

from sqlalchemy.exc import DBAPIError
from twisted.internet import defer, task
from twisted.internet.defer import Deferred
from twisted.internet.error import CannotListenError
from twisted.internet.interfaces import IReactorTime
from twisted.protocols.tls import TLSMemoryBIOFactory

from teahouse_protocol.refusal import Refusal
from teahouse_server.api.request import Context
from teahouse_server.api.session import SERVER_VERSION
from teahouse_server.lobby.deployment import Conflict
from teahouse_server.net import fast_path, tls
from teahouse_server.net.admission import MetricsAdmission
from teahouse_server.net.client_address import is_loopback
from teahouse_server.net.urls import host_and_port, reachable_host, websocket_url
from teahouse_server.net.websocket import CLOSE_REASON_BYTES, ServerFactory
from teahouse_server.runtime.node import Phase
from teahouse_server.runtime.upkeep import Upkeep
from teahouse_server.settings.schema import Listener, Settings
from teahouse_server.storage.engine.failures import summary

log = logging.getLogger(__name__)

BACKLOG = 1024
CHECK_FILES_EVERY_S = 1
STOP_WAIT_S = 5
"""How long a server that is stopping waits for its last commit."""


class CannotServe(Exception):
    """The server could not start, for the reason given."""


class Server:
    def __init__(
        self,
        reactor: Any,
        settings: Settings,
        context: Context,
        factory: ServerFactory,
        upkeep: Upkeep,
    ) -> None:
        self.context = context
        self.factory = factory
        self._reactor = reactor
        self._settings = settings
        self._upkeep = upkeep
        self._ports: list[Any] = []
        self._certificates: list[tls.Certificate] = []
        self._started = False
        upkeep.every(tls.CHECK_EVERY_S, "Checking the certificates", self._check_certificates, at_start=True)
        upkeep.every(CHECK_FILES_EVERY_S, "Checking the database's files", context.store.check_files)

    @property
    def port_numbers(self) -> list[int]:
        """One for each listener, and then one for metrics."""
        return [port.getHost().port for port in self._ports]

    async def start(self) -> None:
        settings = self._settings
        for listener in settings.listeners:
            self._listen(listener.host, listener.port, self._factory_for(listener), self.factory.admission)
            if settings.serve_page:
                self.factory.page_urls.add(listener, self.port_numbers[-1])
        if settings.metrics.enabled:
            from teahouse_server.net.metrics import metrics_site  # slow to import, and often unused

            site = MetricsAdmission(metrics_site(self.factory))  # type: ignore[no-untyped-call]
            self._listen(settings.metrics.host, settings.metrics.port, site, site)
        self.context.node.url = self._own_url()
        try:
            await self.context.deployment.start(self.context.node.url)
        except Conflict as conflict:
            raise CannotServe(str(conflict)) from None
        except Refusal:
            raise CannotServe("the database cannot be written; the log above says why") from None
        except DBAPIError as error:
            raise CannotServe(
                f"cannot read the database: {summary(error)}; `teahouse-server audit` checks it for damage"
            ) from None
        for port in self._ports:
            port.startReading()
        self.context.node.health.started_at = self.context.epoch()
        self._upkeep.start()
        self._started = True
        log.info("Started", extra={"version": SERVER_VERSION, "tables": len(self.context.tables.runners)})

    async def stop(self) -> None:
        """Leave every game as a crash would, but with all of it stored and every client told."""
        context = self.context
        self.factory.heartbeat.stop()
        for port in self._ports:
            port.stopListening()
        if not self._started:
            return
        self._upkeep.stop()
        context.node.enter(Phase.STOPPING)
        await self._finish_storing()
        context.presence.send_everyone_away()
        await wait_until(self._reactor, lambda: not self.factory.connections, 1)
        log.info("Stopped")

    async def _finish_storing(self) -> None:
        storing = Deferred.fromCoroutine(self.context.deployment.stop())
        try:
            await storing.addTimeout(STOP_WAIT_S, self._reactor)
        except (Refusal, DBAPIError, defer.TimeoutError):  # what cannot be stored was never announced
            log.warning("Stopping without a last commit; the log above says why")

    def _factory_for(self, listener: Listener) -> Any:
        if not listener.certificate:
            return self.factory
        self._certificates.append(tls.Certificate(listener.certificate, listener.key))
        return TLSMemoryBIOFactory(self._certificates[-1], False, self.factory)

    def _check_certificates(self) -> None:
        for certificate in self._certificates:
            certificate.check()
        expiries = (each.expires_at for each in self._certificates)
        self.context.node.health.certificate_expires_at = min(expiries, default=0)

    def _listen(self, host: str, port: int, factory: Any, sockets: fast_path.Sockets) -> None:
        try:
            interface = host if ":" in host else socket.gethostbyname(host)
            if self.context.mode.development and not is_loopback(interface):
                raise CannotServe(
                    f"--dev lets players fix the cards, so it listens on loopback only, not {host}"
                )
            listening: Any = fast_path.Port(port, factory, BACKLOG, interface, self._reactor, sockets=sockets)
            listening.startListening()
        except (CannotListenError, OSError, ValueError) as error:
            cause = error.socketError if isinstance(error, CannotListenError) else error
            reason = getattr(cause, "strerror", None) or cause
            raise CannotServe(
                f"cannot listen on {host_and_port(host, port)}: {reason}; see --host and --port"
            ) from None
        self._ports.append(listening)
        listening.stopReading()  # callers queue until the tables are back

    def _own_url(self) -> str:
        first = self._settings.listeners[0]
        url = self._settings.advertise or websocket_url(first, self.port_numbers[0], reachable_host(first))
        if not re.fullmatch(r"wss?://[!-~]+", url) or len(url) > CLOSE_REASON_BYTES:
            raise CannotServe(
                f"advertise must be a ws:// or wss:// URL of at most {CLOSE_REASON_BYTES} characters"
            )
        return url


async def wait_until(clock: IReactorTime, condition: Callable[[], bool], seconds: float) -> bool:
    deadline = clock.seconds() + seconds
    while not condition() and clock.seconds() < deadline:
        await task.deferLater(clock, 0.02)
    return condition()
