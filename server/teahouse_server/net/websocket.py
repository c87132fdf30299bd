"""The WebSocket adapter: frames, their limits and close codes on one side, a Session on the other."""

import logging
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from autobahn.websocket.types import ConnectionDeny, ConnectionRequest
from google.protobuf.message import DecodeError
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure

from teahouse_protocol import pb
from teahouse_server.api.request import Context
from teahouse_server.api.session import HEARTBEAT_S, Session
from teahouse_server.lobby.close_reasons import too_big, with_reason
from teahouse_server.net import fast_path, http
from teahouse_server.net.admission import FULL, SURPLUS_LOGIN_S, SURPLUS_S, Admission, Surplus
from teahouse_server.net.client_address import ClientAddresses
from teahouse_server.net.heartbeat import ROUND_S, Checked, Heartbeat
from teahouse_server.net.page import Page
from teahouse_server.net.urls import WEBSOCKET_PATH, PageUrls

log = logging.getLogger(__name__)

PING_AFTER_ROUNDS = HEARTBEAT_S // ROUND_S
DEAD_AFTER_ROUNDS = 5
CLOSE_REASON_BYTES = 123
FRAMES_PER_PENDING_REQUEST = 4
"""More frames than this allows, arriving together, come from no client that awaits its replies."""


class Connection(WebSocketServerProtocol):
    tcpNoDelay = True  # Autobahn reads it from the class, before the factory's options arrive

    factory: "ServerFactory"
    transport: Any
    openHandshakeTimeoutCall: Any
    address = ""
    """Empty until it is known and counted."""
    _claimed_address: str | None = None
    _bad_origin = False
    _surplus: Surplus | None = None
    """Told once the handshake is over, since a browser can see a close code but no HTTP status."""
    _surplus_timer: IDelayedCall | None = None
    _asked_to_log_in = False
    _session: Session | None = None
    _slot: set[Checked] | None = None
    _page_urls: tuple[str, ...] = ()
    _fast_write: Callable[[Any, bytes], None] | None = None
    _silent_rounds = 0
    _anonymous_rounds = 0
    _closed_rounds = 0
    _frames = 0
    """In the bytes being read."""
    _fragments = 0
    _backlog: int | None = None
    """While the client is behind in reading, the bytes written since."""
    _backlog_rounds = 0

    # Opening

    def connectionMade(self) -> None:
        factory, host = self.factory, self.transport.getPeer().host
        full = factory.admission.opened()
        crowded = None if factory.addresses.is_proxy(host) else self._count(factory.addresses.address(host))
        surplus = full or crowded
        if surplus and not factory.admission.worth_a_handshake(self.address, crowded is not None):
            self._stop_reading()
            self.transport.abortConnection()
        else:
            self._mark_surplus(surplus)
            self._slot = factory.heartbeat.add(self)
            super().connectionMade()

    def _count(self, address: str) -> Surplus | None:
        self.address = address
        return self.factory.admission.identified(address)

    def processHandshake(self) -> None:
        context = self.factory.context
        end = self.data.find(b"\r\n\r\n")
        if (len(self.data) if end < 0 else end) > context.limits.handshake_bytes:
            self.failHandshake(f"The handshake is over {context.limits.handshake_bytes} bytes", 431)
        elif end >= 0 and (response := self._http_response(self.data[: end + 4])):
            self._frames = -1  # whatever else arrives is ignored
            self._closed_rounds = -DEAD_AFTER_ROUNDS  # a slow phone has as long as any silent caller
            self._respond(response)
        else:
            super().processHandshake()

    def _respond(self, response: http.Response) -> None:
        if len(response.body) <= http.PIECE_BYTES:
            self.sendData(response.head + response.body)
            self.dropConnection()
            return
        if self.openHandshakeTimeoutCall is not None:
            self.openHandshakeTimeoutCall.cancel()
            self.openHandshakeTimeoutCall = None
        self.sendData(response.head)
        http.Sender(self.transport, response.body, self.dropConnection)

    def _http_response(self, head: bytes) -> http.Response | None:
        factory = self.factory
        if health := http.health_response(head, factory.context.node):
            return health
        if factory.page is None or (request := http.read_request(head)) is None:
            return None
        self._count_behind_proxy(request.headers.get("x-forwarded-for", ""))
        busy = None
        if not self._surplus:
            factory.context.rate_limits.count_as_page(self.address)
        elif not factory.admission.expects_players:
            busy = HTTPStatus.SERVICE_UNAVAILABLE if self._surplus is FULL else HTTPStatus.TOO_MANY_REQUESTS
        return http.respond(request, factory.page, factory.context.deployment.node_urls, busy)

    def _count_behind_proxy(self, forwarded_for: str) -> None:
        if not self.address:
            address = self.factory.addresses.address(self.transport.getPeer().host, forwarded_for)
            self._mark_surplus(self._count(address))

    def sendHttpErrorResponse(self, code: int, reason: str, responseHeaders: Any = None) -> None:
        """Autobahn quotes the client's own words in the status line."""
        plain = "".join(each if " " <= each <= "~" else "?" for each in reason[:200])
        super().sendHttpErrorResponse(code, plain, responseHeaders)

    def onConnect(self, request: ConnectionRequest) -> None:
        if request.path != WEBSOCKET_PATH:
            raise ConnectionDeny(ConnectionDeny.NOT_FOUND, f"Teahouse listens at {WEBSOCKET_PATH}")
        addresses = self.factory.addresses
        self._count_behind_proxy(request.headers.get("x-forwarded-for", ""))
        node_urls = self.factory.context.deployment.node_urls
        self._bad_origin = not addresses.allows_origin(request.origin, request.host, node_urls)
        peer = self.transport.getPeer().host
        if addresses.is_on_this_machine(peer, request.host, request.headers):
            self._page_urls = self.factory.page_urls.at(self.transport.getHost().port)
        elif (claimed := addresses.claimed_address(peer, request.host, request.headers)) is not None:
            self._claimed_address = claimed
            self.factory.context.node.health.note_hidden_addresses(peer)

    def onOpen(self) -> None:
        if self._bad_origin:
            self.close(*with_reason(pb.CLOSE_CODE_BAD_ORIGIN))
            return
        if self._surplus and not self.factory.admission.expects_players:
            self.close(*self._surplus)
            return
        try:
            self.factory.connections.add(self)
            self.registerProducer(self, True)
            self._fast_write = fast_path.writer_for(self.transport)
            fast_path.forget_handshake(self)
            self._session = Session(
                self, self.factory.context, self.address, self._page_urls, self._claimed_address
            )
            if self._surplus:
                self.factory.context.presence.admit_only_to_a_seat(self, *self._surplus)
        except Exception:  # Autobahn would bury it
            log.exception("A connection failed to open")
            self.dropConnection(abort=True)

    # A caller past a limit, who may stay only by returning to a seat

    def _mark_surplus(self, surplus: Surplus | None) -> None:
        if surplus and not self._surplus:
            self._surplus = surplus
            self._surplus_timer = self.factory.reactor.callLater(SURPLUS_S, self._end_surplus)

    def _screen(self, message: bytes, surplus: Surplus, timer: IDelayedCall) -> None:
        try:
            method = pb.ClientMessage.FromString(message).login.WhichOneof("method")
        except DecodeError:  # the session says so
            return
        if method == "guest":  # before an account is made for nothing
            self.close(*surplus)
        elif method and not self._asked_to_log_in:
            self._asked_to_log_in = True
            timer.reset(SURPLUS_LOGIN_S if method == "password" else SURPLUS_S)

    def _end_surplus(self) -> None:
        self._surplus_timer = None
        if self.state == self.STATE_CONNECTING:
            self.transport.abortConnection()
        elif self._surplus and self._session is not None and self._session.client.user is None:
            self.close(*self._surplus)

    # Reading

    def dataReceived(self, data: bytes) -> None:
        if self._frames >= 0:
            self._silent_rounds = self._frames = 0
            message = fast_path.whole_message(self, data) if fast_path.ENABLED else None
            if message is None:
                super().dataReceived(data)
            else:
                self.onMessage(message, True)

    def processData(self) -> bool:
        return self._frames >= 0 and bool(super().processData())

    def onFrameBegin(self) -> None:
        self._frames += 1
        if self._frames > FRAMES_PER_PENDING_REQUEST * self.factory.context.limits.pending_requests:
            self.close(pb.CLOSE_CODE_FLOODING, "Too many frames at once.")
        super().onFrameBegin()

    def onMessageBegin(self, isBinary: bool) -> None:
        super().onMessageBegin(isBinary)
        self._fragments = 0

    def onMessageFrameBegin(self, length: int) -> None:
        # Autobahn's own size limit would apply to what the server sends as well.
        super().onMessageFrameBegin(length)
        limits = self.factory.context.limits
        self._fragments += 1
        if not self.message_is_binary:
            self.close(*with_reason(pb.CLOSE_CODE_TEXT_MESSAGE))
        elif self.message_data_total_length > limits.message_bytes:
            self.close(pb.CLOSE_CODE_TOO_BIG, too_big(limits.message_bytes))
        elif self._fragments > limits.fragments:
            self.close(pb.CLOSE_CODE_TOO_BIG, f"A message may have at most {limits.fragments} fragments.")

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self._surplus and self._surplus_timer:
            self._screen(payload, self._surplus, self._surplus_timer)
        if self._session is not None:
            self._session.receive(payload)

    def onPing(self, payload: bytes) -> None:
        if self._session is not None and self._session.allows_control_frame():
            self._note_written(len(payload) + 2)
            super().onPing(payload)

    def onPong(self, payload: bytes) -> None:
        if self._session is not None:
            self._session.allows_control_frame()

    def _stop_reading(self) -> None:
        """Parse nothing more. The timeout of the closing handshake ends the connection."""
        self._frames = -(2**30)
        self.transport.pauseProducing()

    # Writing: the session's socket, and the transport's producer

    def send(self, message: bytes) -> None:
        if self.state == self.STATE_OPEN:
            if self._fast_write is not None:
                self._fast_write(self.transport, message)
            else:
                self.sendMessage(message, isBinary=True)
            if self._backlog is not None:
                self._note_written(len(message))

    def _note_written(self, size: int) -> None:
        if self._backlog is not None:
            self._backlog += size
            if self._backlog > self.factory.context.limits.queued_bytes:
                self._give_up_on_reader()

    def _give_up_on_reader(self) -> None:
        # The session ends when the connection does: now, a table may be in the middle of a broadcast.
        self._send_close(*with_reason(pb.CLOSE_CODE_TOO_SLOW))
        self._stop_reading()

    def pauseProducing(self) -> None:
        self._backlog = self._backlog or 0

    def resumeProducing(self) -> None:
        self._backlog, self._backlog_rounds = None, 0

    def stopProducing(self) -> None:
        pass

    # Closing

    def check(self) -> None:
        self._silent_rounds += 1
        self._backlog_rounds += self._backlog is not None
        logged_in = self._session is None or self._session.client.user is not None
        is_screen = self._session is not None and self._session.client.is_screen
        self._anonymous_rounds = 0 if logged_in or is_screen else self._anonymous_rounds + 1
        # After a polite close Twisted waits for the peer to read the rest, which it may never do.
        self._closed_rounds += self.state == self.STATE_CLOSED
        if self._silent_rounds >= DEAD_AFTER_ROUNDS or self._closed_rounds > 1:
            self.transport.abortConnection()
        elif self._surplus and not (logged_in or self._surplus_timer):  # it has logged out again
            self.close(*self._surplus)
        elif self._backlog_rounds > DEAD_AFTER_ROUNDS:
            self._give_up_on_reader()
        elif (self._anonymous_rounds - 1) * ROUND_S >= self.factory.context.limits.login_seconds:
            self.close(*with_reason(pb.CLOSE_CODE_LOGIN_TIMEOUT))
        elif self._silent_rounds >= PING_AFTER_ROUNDS and self.state == self.STATE_OPEN:
            self.sendPing()

    def close(self, code: pb.CloseCode.ValueType, reason: str, *, provoked: bool = False) -> None:
        self._send_close(code, reason)
        if not provoked and code in (pb.CLOSE_CODE_FLOODING, pb.CLOSE_CODE_TOO_BIG) and self._frames >= 0:
            self._stop_reading()
            self.factory.context.rate_limits.penalise_flood(self.address)
        self._end_session()

    def _send_close(self, code: pb.CloseCode.ValueType, reason: str) -> None:
        if self.state == self.STATE_OPEN:
            self.factory.context.counters.closes[code] += 1
            log.debug("Closing a connection: %s", reason, extra={"address": self.address, "code": code})
            self.failedByMe = True  # Autobahn now drops what else arrives
            # sendClose takes only 1000 and private codes.
            self.sendCloseFrame(code, reason.encode()[:CLOSE_REASON_BYTES].decode(errors="ignore").encode())

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        factory = self.factory
        factory.admission.closed(self.address, self)
        factory.connections.discard(self)
        if self._surplus_timer is not None:
            self._surplus_timer.cancel()
            self._surplus_timer = None
        self._end_session()
        if self._slot is not None:  # or it was dropped on connecting, and Autobahn never met it
            self._slot.discard(self)
            super().connectionLost(reason)
            fast_path.break_cycles(self)

    def _end_session(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            session.closed()


class ServerFactory(WebSocketServerFactory):
    noisy = False

    def __init__(
        self, context: Context, reactor: IReactorTime, addresses: ClientAddresses, page: Page | None = None
    ) -> None:
        super().__init__(reactor=reactor, server="Teahouse")
        self.setProtocolOptions(
            versions=[13],
            webStatus=False,
            failByDrop=False,
            allowNullOrigin=True,  # origins are judged in onConnect
            openHandshakeTimeout=context.limits.handshake_seconds,
            closeHandshakeTimeout=2,
        )
        self.protocol = fast_path.with_shared_options(self, Connection)
        self.context = context
        self.addresses = addresses
        self.page = page
        self.page_urls = PageUrls(reactor.seconds)
        self.admission = Admission(context, reactor)
        self.connections: set[Connection] = set()
        """The sockets that have a session."""
        self.heartbeat = Heartbeat(reactor)

    @property
    def sockets(self) -> int:
        return self.admission.sockets
