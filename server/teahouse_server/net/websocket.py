"""The WebSocket adapter: frames, their limits and close codes on one side, a Session on the other."""

import logging
from typing import Any

from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from autobahn.websocket.types import ConnectionDeny, ConnectionRequest
from twisted.internet.interfaces import IReactorTime
from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure

from teahouse_protocol import pb
from teahouse_server.api.request import Context
from teahouse_server.api.session import HEARTBEAT_S, Session
from teahouse_server.net import fast_path
from teahouse_server.net.client_address import ClientAddresses
from teahouse_server.net.heartbeat import ROUND_S, Checked, Heartbeat
from teahouse_server.net.http import health_response
from teahouse_server.net.urls import WEBSOCKET_PATH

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
    address = ""
    """Empty until it is known and counted."""
    _refusal: tuple[pb.CloseCode.ValueType, str] | None = None
    """Told once the handshake is over, since a browser can see a close code but no HTTP status."""
    _session: Session | None = None
    _slot: set[Checked] | None = None
    _plain = False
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
        factory.sockets += 1
        if not factory.addresses.is_proxy(host):
            self._admit(factory.addresses.address(host))
        if factory.sockets > factory.context.limits.connections:
            self._refusal = pb.CLOSE_CODE_SERVER_FULL, "The server has all the connections that it allows."
        if self._refusal and not factory.context.rate_limits.may_explain_refusal(self.address):
            self._stop_reading()
            self.transport.abortConnection()
        else:
            self._slot = factory.heartbeat.add(self)
            super().connectionMade()

    def _admit(self, address: str) -> None:
        self.address = address
        if reason := self.factory.context.rate_limits.admit(address):
            self._refusal = pb.CLOSE_CODE_TOO_MANY_CONNECTIONS, reason

    def processHandshake(self) -> None:
        context = self.factory.context
        end = self.data.find(b"\r\n\r\n")
        if (len(self.data) if end < 0 else end) > context.limits.handshake_bytes:
            self.failHandshake(f"The handshake is over {context.limits.handshake_bytes} bytes", 431)
        elif end >= 0 and (response := health_response(self.data, context.node)):
            self.sendData(response)
            self.dropConnection()
        else:
            super().processHandshake()

    def sendHttpErrorResponse(self, code: int, reason: str, responseHeaders: Any = None) -> None:
        """Autobahn quotes the client's own words in the status line."""
        plain = "".join(each if " " <= each <= "~" else "?" for each in reason[:200])
        super().sendHttpErrorResponse(code, plain, responseHeaders)

    def onConnect(self, request: ConnectionRequest) -> None:
        if request.path != WEBSOCKET_PATH:
            raise ConnectionDeny(ConnectionDeny.NOT_FOUND, f"Teahouse listens at {WEBSOCKET_PATH}")
        addresses = self.factory.addresses
        if not self.address:
            self._admit(
                addresses.address(self.transport.getPeer().host, request.headers.get("x-forwarded-for", ""))
            )
        if not addresses.allows_origin(request.origin, request.host):
            self._refusal = pb.CLOSE_CODE_BAD_ORIGIN, "This web page is not among the server's origins."

    def onOpen(self) -> None:
        if self._refusal:
            self.close(*self._refusal)
            return
        try:
            self.factory.connections.add(self)
            self.registerProducer(self, True)
            self._plain = fast_path.is_plain_socket(self.transport)
            fast_path.forget_handshake(self)
            self._session = Session(self, self.factory.context, self.address)
        except Exception:  # Autobahn would bury it
            log.exception("A connection failed to open")
            self.dropConnection(abort=True)

    # Reading

    def dataReceived(self, data: bytes) -> None:
        if self._frames >= 0:
            self._silent_rounds = self._frames = 0
            message = fast_path.whole_message(self, data) if fast_path.ENABLED else None
            if message is None:
                super().dataReceived(data)
            elif self._session is not None:
                self._session.receive(message)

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
            self.close(pb.CLOSE_CODE_TEXT_MESSAGE, "The protocol is binary protobuf, not text.")
        elif self.message_data_total_length > limits.message_bytes:
            self.close(pb.CLOSE_CODE_TOO_BIG, f"A message may have at most {limits.message_bytes} bytes.")
        elif self._fragments > limits.fragments:
            self.close(pb.CLOSE_CODE_TOO_BIG, f"A message may have at most {limits.fragments} fragments.")

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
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
            if self._plain:
                fast_path.write_through(self.transport, message)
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
        self._send_close(pb.CLOSE_CODE_TOO_SLOW, "You are not reading what the server sends.")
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
        self._anonymous_rounds = 0 if logged_in else self._anonymous_rounds + 1
        # After a polite close Twisted waits for the peer to read the rest, which it may never do.
        self._closed_rounds += self.state == self.STATE_CLOSED
        if self._silent_rounds >= DEAD_AFTER_ROUNDS or self._closed_rounds > 1:
            self.transport.abortConnection()
        elif self._backlog_rounds > DEAD_AFTER_ROUNDS:
            self._give_up_on_reader()
        elif (self._anonymous_rounds - 1) * ROUND_S >= self.factory.context.limits.login_seconds:
            self.close(pb.CLOSE_CODE_LOGIN_TIMEOUT, "No login came in time.")
        elif self._silent_rounds >= PING_AFTER_ROUNDS and self.state == self.STATE_OPEN:
            self.sendPing()

    def close(self, code: pb.CloseCode.ValueType, reason: str) -> None:
        self._send_close(code, reason)
        if code in (pb.CLOSE_CODE_FLOODING, pb.CLOSE_CODE_TOO_BIG) and self._frames >= 0:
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
        factory.sockets -= 1
        factory.connections.discard(self)
        if self.address:
            factory.context.rate_limits.release(self.address, self)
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

    def __init__(self, context: Context, reactor: IReactorTime, addresses: ClientAddresses) -> None:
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
        self.sockets = 0
        self.connections: set[Connection] = set()
        """The sockets that have a session."""
        self.heartbeat = Heartbeat(reactor)
