"""What relies on the insides of a library, mostly to make a move cheaper.

Each fast path here takes the commonest case and leaves every other to the library. `CHECKED` names the
versions on which `test_fast_path.py` has shown the two to agree. pyproject.toml allows exactly
those; if another is installed all the same, `ENABLED` is false and no fast path is taken.

These rely on a library's insides too, and cannot be turned off:

- `set_clock` and `Port`, below (Twisted).
- `websocket.Connection` (Autobahn) overrides `processHandshake`, `sendHttpErrorResponse`, `processData` and
  `onFrameBegin`, reads `data`, `message_is_binary` and `message_data_total_length`, closes with
  `failedByMe` and `sendCloseFrame`, and cancels `openHandshakeTimeoutCall` while it sends the page.
- `storage.engine.sqlite` replaces the SQLite dialect's `do_begin` (SQLAlchemy).
- `storage.engine.postgresql` joins the statements of an `executemany` in `do_executemany` (SQLAlchemy).
"""

import logging
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, Protocol

from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from OpenSSL import SSL
from twisted.internet import tcp
from twisted.protocols.tls import BufferingTLSTransport

log = logging.getLogger(__name__)

CHECKED = {"twisted": "26.10", "autobahn": "26.11"}
UNCHECKED = [
    f"{name} {version(name)}"
    for name, series in CHECKED.items()
    if not version(name).startswith(f"{series}.")
]
ENABLED = not UNCHECKED

_FINAL_BINARY = 0x82
_MASKED = 0x80
_SHORT = 126
"""Shorter payloads have their length in a frame's second byte."""
_HEADS = [bytes((_FINAL_BINARY, size)) for size in range(_SHORT)]
_TLS_RECORD = 2**14
_OPEN = WebSocketServerProtocol.STATE_OPEN


def log_if_off() -> None:
    if UNCHECKED:
        log.warning(
            "The fast paths are off, so each move costs more: they have not been checked against %s",
            " and ".join(UNCHECKED),
        )


def set_clock(reactor: Any, seconds: Callable[[], float]) -> None:
    """Twisted has no setting for its clock, but reads it only through this method."""
    reactor.seconds = seconds


def whole_message(connection: Any, data: bytes) -> bytes | None:
    """The payload, if these bytes are exactly one short binary message and the parser is between two.

    Such a message is within every limit on size and fragments that can be set.
    """
    size = len(data) - 6
    if (
        0 < size < _SHORT
        and data[0] == _FINAL_BINARY
        and data[1] == _MASKED | size
        and connection.state == _OPEN
        and not (connection.data or connection.inside_message or connection.current_frame)
    ):
        mask = (data[2:6] * 32)[:size]
        return (int.from_bytes(data[6:]) ^ int.from_bytes(mask)).to_bytes(size)
    return None


def writer_for(transport: object) -> Callable[[Any, bytes], None] | None:
    """What frames a message and, if nothing is queued before it, hands it straight to the socket."""
    if ENABLED and type(transport) is tcp.Server:
        return _write_plain
    if ENABLED and type(transport) is BufferingTLSTransport and type(transport.transport) is tcp.Server:
        return _write_encrypted
    return None


def _frame(message: bytes) -> bytes:
    size = len(message)
    if size < _SHORT:
        return _HEADS[size] + message
    if size < 2**16:
        return b"\x82\x7e" + size.to_bytes(2) + message
    return b"\x82\x7f" + size.to_bytes(8) + message


def _write_plain(transport: Any, message: bytes) -> None:
    _write_through(transport, _frame(message))


def _write_encrypted(tls: Any, message: bytes) -> None:
    frame = _frame(message)
    usual = tls.connected and not (tls.disconnecting or tls._lostTLSConnection)
    if usual and len(frame) <= _TLS_RECORD and not (tls._aggregator._buffer or tls._appSendBuffer):
        try:
            frame = frame[tls._tlsConnection.send(frame) :]
            _write_through(tls.transport, tls._tlsConnection.bio_read(2 * _TLS_RECORD))
        except SSL.Error:  # as Twisted will find for itself
            pass
    if frame:
        tls.write(frame)


def _write_through(transport: Any, data: bytes) -> None:
    if transport.connected and not (transport.dataBuffer or transport._tempDataLen or transport._aborting):
        try:
            sent = transport.socket.send(data)
        except OSError:  # full or broken, as Twisted will find for itself
            sent = 0
        data = data[sent:]
    if data:
        transport.write(data)


class _Silent:
    """Autobahn builds a debug record, several times a message, whether or not anyone listens."""

    def __init__(self, log: Any) -> None:
        self.error, self.critical, self.failure = log.error, log.critical, log.failure

    def debug(self, *args: object, **fields: object) -> None:
        pass

    trace = info = warn = debug


def with_shared_options(factory: WebSocketServerFactory, protocol: Any) -> Any:
    """The protocol with the factory's options on its class, which Autobahn would copy to each instance."""
    if not ENABLED:
        return protocol
    options = {name: getattr(factory, name) for name in protocol.CONFIG_ATTRS if not hasattr(protocol, name)}
    options["perMessageCompressionAccept"] = staticmethod(options["perMessageCompressionAccept"])
    return type(protocol.__name__, (protocol,), {**options, "CONFIG_ATTRS": (), "log": _Silent(protocol.log)})


def forget_handshake(connection: Any) -> None:
    """Free what Autobahn keeps of the handshake, and a queue that only options we leave off would use."""
    if ENABLED:
        connection.http_request_data = connection.http_response_data = connection.http_headers = None
        connection.http_request_params = connection.http_status_line = None
        connection.http_request_host = connection.http_request_path = connection.http_request_uri = None
        connection.websocket_extensions = connection.websocket_protocols = connection._wskey = None
        connection.send_queue = ()


def break_cycles(connection: Any) -> None:
    """So that a closed connection is freed at once, without the cycle collector."""
    if ENABLED:
        connection.is_closed = None


class Sockets(Protocol):
    """Whoever counts a port's connections."""

    def free_sockets(self) -> int: ...

    def could_not_accept(self) -> None: ...


class Port(tcp.Port):
    """Accepts a few connections in each turn of the reactor, and none that there is no room for.

    Twisted's own takes ever more, stalling play, until the process has no file left.
    """

    noisy = False
    ACCEPTS = 16
    REST_S = 0.05

    def __init__(self, *args: Any, sockets: Sockets) -> None:
        super().__init__(*args)
        self._sockets = sockets

    def doRead(self) -> None:
        accepted_before = self.sessionno
        self.numberAccepts = min(self.ACCEPTS, self._sockets.free_sockets())
        if self.numberAccepts > 0:
            super().doRead()
        if self.sessionno == accepted_before:
            self.stopReading()  # or the waiting caller would keep the reactor spinning
            reactor: Any = self.reactor
            reactor.callLater(self.REST_S, self._listen_again)
            self._sockets.could_not_accept()

    def _listen_again(self) -> None:
        if self.connected and not self.disconnecting:
            self.startReading()
