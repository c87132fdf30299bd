"""The only code that relies on the insides of Twisted and Autobahn, to make a move cheaper.

Each short cut takes the commonest case and leaves every other to the library. On versions that have
not been checked against `tests/net/test_fast_path.py`, `KNOWN` is false and none is taken.
"""

import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any

from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from twisted.internet import tcp

CHECKED = {"twisted": "26.10.", "autobahn": "26.11."}
KNOWN = all(version(name).startswith(series) for name, series in CHECKED.items())

_FINAL_BINARY = 0x82
_MASKED = 0x80
_SHORT = 126
"""Shorter payloads have their length in a frame's second byte."""
_HEADS = [bytes((_FINAL_BINARY, size)) for size in range(_SHORT)]
_OPEN = WebSocketServerProtocol.STATE_OPEN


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


def is_plain_socket(transport: object) -> bool:
    return KNOWN and type(transport) is tcp.Server


def write_through(transport: Any, message: bytes) -> None:
    """Frame a message and, if nothing is queued before it, hand it straight to the socket."""
    size = len(message)
    if size < _SHORT:
        frame = _HEADS[size] + message
    elif size < 2**16:
        frame = b"\x82\x7e" + size.to_bytes(2) + message
    else:
        frame = b"\x82\x7f" + size.to_bytes(8) + message
    if transport.connected and not (transport.dataBuffer or transport._tempDataLen or transport._aborting):
        try:
            sent = transport.socket.send(frame)
        except OSError:  # full or broken, as Twisted will find for itself
            sent = 0
        frame = frame[sent:]
    if frame:
        transport.write(frame)


class _Silent:
    """Autobahn builds a debug record, several times a message, whether or not anyone listens."""

    def __init__(self, log: Any) -> None:
        self.error, self.critical, self.failure = log.error, log.critical, log.failure

    def debug(self, *args: object, **fields: object) -> None:
        pass

    trace = info = warn = debug


def slimmed(factory: WebSocketServerFactory, protocol: Any) -> Any:
    """The protocol with the factory's options on its class, which Autobahn would copy to each instance."""
    if not KNOWN:
        return protocol
    options = {name: getattr(factory, name) for name in protocol.CONFIG_ATTRS if not hasattr(protocol, name)}
    options["perMessageCompressionAccept"] = staticmethod(options["perMessageCompressionAccept"])
    return type(protocol.__name__, (protocol,), {**options, "CONFIG_ATTRS": (), "log": _Silent(protocol.log)})


def forget_handshake(connection: Any) -> None:
    """Free what Autobahn keeps of the handshake, and a queue that only options we leave off would use."""
    if KNOWN:
        connection.http_request_data = connection.http_response_data = connection.http_headers = None
        connection.http_request_params = connection.http_status_line = None
        connection.send_queue = ()


def break_cycles(connection: Any) -> None:
    """So that a closed connection is freed at once, without the cycle collector."""
    if KNOWN:
        connection.is_closed = None


class Port(tcp.Port):
    """Accepts a few connections in each turn of the reactor. Twisted's own takes ever more, stalling play."""

    noisy = False

    def doRead(self) -> None:
        self.numberAccepts = 16
        super().doRead()


def poll_in_beats(reactor: Any, next_beat: Callable[[], float]) -> None:
    """Sleep until the next beat instead of waking for each message.

    A move cannot be announced before the next commit anyway. Read together, moves find warm caches.
    """
    if not KNOWN:
        return
    poll = partial(_poll, reactor) if type(reactor).__name__ == "EPollReactor" else reactor.doIteration

    def iterate(timeout: float | None) -> None:
        if timeout and (rest := next_beat() - reactor.seconds()) > 0:
            time.sleep(min(rest, timeout))
            timeout = max(0, timeout - rest)
        poll(timeout)

    reactor.doIteration = iterate


def _poll(reactor: Any, timeout: float | None) -> None:
    """Twisted's own, less the logging context that it sets up around every read."""
    selectables = reactor._selectables
    for descriptor, event in reactor._poller.poll(timeout, len(selectables)):
        if (selectable := selectables.get(descriptor)) is not None:
            reactor._doReadOrWrite(selectable, descriptor, event)
