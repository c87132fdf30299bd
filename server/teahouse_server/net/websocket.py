"""The WebSocket adapter: frames and close codes on one side, a Session on the other."""

import logging
from typing import Any

from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from autobahn.websocket.types import ConnectionDeny, ConnectionRequest
from twisted.internet.interfaces import IReactorTime

from teahouse_protocol import pb
from teahouse_server.net.call import Context
from teahouse_server.net.heartbeat import ROUND_S, Heartbeat
from teahouse_server.net.session import HEARTBEAT_S, Session

log = logging.getLogger(__name__)

PATH = "/ws"
PING_AFTER_ROUNDS = HEARTBEAT_S // ROUND_S
DEAD_AFTER_ROUNDS = 5
CLOSE_REASON_BYTES = 123


class Connection(WebSocketServerProtocol):
    tcpNoDelay = True  # Autobahn reads it from the class, before the factory's options arrive

    factory: "Listener"
    _session: Session | None = None
    _silent_rounds = 0

    def onConnect(self, request: ConnectionRequest) -> None:
        if request.path != PATH:
            raise ConnectionDeny(ConnectionDeny.NOT_FOUND, f"Teahouse listens at {PATH}")

    def onOpen(self) -> None:
        try:
            self.factory.connections.add(self)
            self._slot = self.factory.heartbeat.add(self)
            self._session = Session(self, self.factory.context)
        except Exception:  # Autobahn would bury it
            log.exception("A connection failed to open")
            self.dropConnection(abort=True)

    def dataReceived(self, data: bytes) -> None:
        self._silent_rounds = 0
        super().dataReceived(data)

    def onMessageFrameBegin(self, length: int) -> None:
        # Autobahn's own size limit would apply to what the server sends as well.
        super().onMessageFrameBegin(length)
        limit = self.factory.context.limits.message_bytes
        if not self.message_is_binary:
            self.close(pb.CLOSE_CODE_TEXT_MESSAGE, "The protocol is binary protobuf, not text.")
        elif self.message_data_total_length > limit:
            self.close(pb.CLOSE_CODE_TOO_BIG, f"A message may have at most {limit} bytes.")

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self._session is not None:
            self._session.receive(payload)

    def onClose(self, wasClean: bool, code: int | None, reason: str | None) -> None:
        if self in self.factory.connections:
            self.factory.connections.remove(self)
            self._slot.remove(self)
        self._end_session()

    # The session's link

    def send(self, message: bytes) -> None:
        if self.state == self.STATE_OPEN:
            self.sendMessage(message, isBinary=True)

    def close(self, code: pb.CloseCode.ValueType, reason: str) -> None:
        if self.state == self.STATE_OPEN:
            self.failedByMe = True  # Autobahn now drops what else arrives
            # sendClose takes only 1000 and private codes.
            self.sendCloseFrame(code, reason.encode()[:CLOSE_REASON_BYTES].decode(errors="ignore").encode())
        self._end_session()

    def check(self) -> None:
        self._silent_rounds += 1
        if self._silent_rounds >= DEAD_AFTER_ROUNDS:
            self.dropConnection(abort=True)
        elif self._silent_rounds >= PING_AFTER_ROUNDS and self.state == self.STATE_OPEN:
            self.sendPing()

    def _end_session(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            session.closed()


class Listener(WebSocketServerFactory):
    protocol: Any = Connection

    def __init__(self, context: Context, reactor: IReactorTime) -> None:
        super().__init__(reactor=reactor, server="Teahouse")
        self.setProtocolOptions(
            webStatus=False, failByDrop=False, openHandshakeTimeout=10, closeHandshakeTimeout=2
        )
        self.context = context
        self.connections: set[Connection] = set()
        self.heartbeat = Heartbeat(reactor)
