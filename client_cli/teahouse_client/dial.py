"""From an address to an open WebSocket on which a Teahouse server has greeted us."""

import asyncio
import logging
import os
import socket
import ssl
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Protocol
from urllib.parse import urlsplit

from google.protobuf.message import DecodeError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidMessage, WebSocketException

from teahouse_client.close_codes import close_cause
from teahouse_client.errors import BadAddress, BadCertificate, Unreachable
from teahouse_protocol import pb

DIAL_TIMEOUT_S = 10.0
MAX_MESSAGE_BYTES = 1 << 20
# Together these find a dead connection within 24 s.
PING_INTERVAL_S = 10
PING_TIMEOUT_S = 13
CLOSE_TIMEOUT_S = 1
_NO_ISSUER = range(18, 22)  # OpenSSL's codes for a chain that leads to no known authority

# A lost connection is reported as an event, so it must not also land on standard error.
_log = logging.getLogger(__name__)
_log.addHandler(logging.NullHandler())


@dataclass(frozen=True, slots=True)
class OpenSocket:
    """An open WebSocket and the greeting that came on it."""

    websocket: ClientConnection
    greeting: bytes
    url: str


class Dial(Protocol):
    async def __call__(self, redirect: str = "") -> OpenSocket:
        """Opens a socket to the service, or to the server that a redirect named. Raises Unreachable."""


def is_secure(url: str) -> bool:
    return url.startswith("wss://")


def server_url(address: str) -> str:
    """The full URL for `ws://host:port/ws`, `wss://...` or a bare `host:port`."""
    address = address.strip()
    bare = "://" not in address
    try:
        parts = urlsplit(f"ws://{address}" if bare else address)
        (parts.hostname or "").encode("idna")
        port = parts.port
    except ValueError:
        problem = "its host or port is malformed"
    else:
        if parts.scheme not in ("ws", "wss"):
            problem = "it must begin with ws:// or wss://"
        elif not parts.hostname or "@" in parts.netloc or " " in address or not address.isprintable():
            problem = "its host is missing or malformed"
        elif port == 0 or (bare and port is None):
            problem = "it has no port"
        else:
            path = parts.path if parts.path.strip("/") else "/ws"
            return parts._replace(netloc=parts.netloc.lower(), path=path, fragment="").geturl()
    raise BadAddress(f"{address!r} is no server address: {problem} (write host:port or ws://host:port/ws)")


async def dial(url: str, timeout_s: float = DIAL_TIMEOUT_S, tls: ssl.SSLContext | None = None) -> OpenSocket:
    try:
        async with asyncio.timeout(timeout_s):
            websocket = await connect(
                url,
                ssl=tls,
                compression=None,
                proxy=None if _is_loopback(url) else True,
                open_timeout=None,
                ping_interval=PING_INTERVAL_S,
                ping_timeout=PING_TIMEOUT_S,
                close_timeout=CLOSE_TIMEOUT_S,
                max_size=MAX_MESSAGE_BYTES,
                logger=_log,
            )
            try:
                return OpenSocket(websocket, await _greeting(websocket), url)
            except BaseException:
                websocket.transport.abort()
                raise
    except ssl.SSLCertVerificationError as error:
        problem = error.verify_message.rstrip(".")
        if error.verify_code in _NO_ISSUER:
            problem += " (for a private authority, give its certificate with --ca FILE)"
        raise BadCertificate(f"cannot trust the certificate of {url}: {problem}") from error
    except (OSError, WebSocketException, DecodeError, ImportError) as error:  # a SOCKS proxy needs an extra
        code = error.rcvd.code if isinstance(error, ConnectionClosed) and error.rcvd else None
        raise Unreachable(
            f"cannot reach {url}: {close_cause(code) if code else _cause(error)}", code
        ) from error


async def _greeting(websocket: ClientConnection) -> bytes:
    data = await websocket.recv()
    if isinstance(data, str) or not pb.ServerMessage.FromString(data).HasField("greeting"):
        raise DecodeError
    return data


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _cause(error: Exception) -> str:
    match error:
        case TimeoutError():
            return "no answer in time"
        case ConnectionRefusedError():
            return "connection refused (is the server running?)"
        case socket.gaierror():
            return "the host name is unknown"
        case InvalidMessage(__cause__=EOFError() | ConnectionResetError()) | ConnectionResetError():
            return "it hung up without a word (is it ws:// or wss://? too many connections from here?)"
        case ssl.SSLError(reason="WRONG_VERSION_NUMBER" | "RECORD_LAYER_FAILURE"):
            return "it does not speak TLS (try ws://)"
        case DecodeError() | InvalidMessage():
            return "what answers there is not a Teahouse server"
        case OSError(errno=int(number)) if not isinstance(error, ssl.SSLError):
            return os.strerror(number)
    return str(error) or type(error).__name__
