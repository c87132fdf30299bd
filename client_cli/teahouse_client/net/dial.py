"""From an address to an open WebSocket on which a Teahouse server has greeted us."""

import asyncio
import logging
import os
import re
import socket
import ssl
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import unquote, urlsplit

from google.protobuf.message import DecodeError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidMessage, WebSocketException

from teahouse_client.errors import BadAddress, BadCertificate, Fault, Unreachable
from teahouse_client.net.close_codes import close_cause
from teahouse_client.net.proxies import fault_of, proxy_for
from teahouse_protocol import pb
from teahouse_protocol.cards import FROM_FULL_WIDTH

DIAL_TIMEOUT_S = 10.0
MAX_MESSAGE_BYTES = 16 << 20
# Together these find a dead connection within 24 s.
PING_INTERVAL_S = 10
PING_TIMEOUT_S = 13
CLOSE_TIMEOUT_S = 1
_NO_ISSUER = range(18, 22)  # OpenSSL's codes for a chain that leads to no known authority
_CERTIFICATE_FAULTS = {
    10: Fault.CERTIFICATE_EXPIRED,
    62: Fault.CERTIFICATE_MISMATCH,
    64: Fault.CERTIFICATE_MISMATCH,
}
_AROUND = " \t\r\n\u3000\u200b\ufeff<>\"'“”‘’「」(),;"
_PAGE_SCHEMES = {"http": "ws", "https": "wss"}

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


def _tidied(pasted: str) -> str:
    """Without a Chinese keyboard's full-width forms, or the marks of the sentence that it came from."""
    return pasted.translate(FROM_FULL_WIDTH).replace("。", ".").strip(_AROUND + ".")


def route_of(address: str) -> list[str]:
    """Where a link to the page leads: ["join", "CODE"] for one that ends in #/join/CODE."""
    route = _tidied(address).partition("#/")[2].partition("?")[0]
    return [unquote(part) for part in route.split("/") if part]


def server_url(address: str) -> str:
    """The full URL for `ws://host:port/ws`, `wss://...`, a bare `host:port`, or a link to the page."""
    address = _tidied(address)
    bare = "://" not in address
    try:
        parts = urlsplit(f"ws://{address}" if bare else address)
        (parts.hostname or "").encode("idna")
        port = parts.port
    except ValueError:
        problem = "its host or port is malformed"
    else:
        if parts.scheme in _PAGE_SCHEMES:
            folder = re.sub(r"(/(ws|admin|index\.html))?/*$", "", parts.path, count=1)
            parts = parts._replace(scheme=_PAGE_SCHEMES[parts.scheme], path=f"{folder}/ws", query="")
        if parts.scheme not in ("ws", "wss"):
            problem = "it must begin with ws://, wss://, http:// or https://"
        elif not parts.hostname or "@" in parts.netloc or " " in address or not address.isprintable():
            problem = "its host is missing or malformed"
        elif port == 0 or (bare and port is None):
            problem = "it has no port"
        else:
            path = re.sub("/ws/+$", "/ws", parts.path) if parts.path.strip("/") else "/ws"
            return parts._replace(netloc=parts.netloc.lower(), path=path, fragment="").geturl()
    raise BadAddress(f"{address!r} is no server address: {problem} (write host:port or ws://host:port/ws)")


async def dial(url: str, timeout_s: float = DIAL_TIMEOUT_S, tls: ssl.SSLContext | None = None) -> OpenSocket:
    proxy = proxy_for(url)
    try:
        async with asyncio.timeout(timeout_s):
            websocket = await connect(
                url,
                ssl=tls,
                compression=None,
                proxy=proxy,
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
        if known := _CERTIFICATE_FAULTS.get(error.verify_code):
            raise BadCertificate.of(known, url=url, problem=problem) from error
        if error.verify_code in _NO_ISSUER:
            problem += " (for a private authority, give its certificate with --ca FILE)"
        raise BadCertificate(f"cannot trust the certificate of {url}: {problem}") from error
    except (OSError, WebSocketException, DecodeError, ImportError) as error:  # a SOCKS proxy needs an extra
        if proxy and (fault := fault_of(proxy, url, error)):
            raise fault from None
        code = error.rcvd.code if isinstance(error, ConnectionClosed) and error.rcvd else None
        problem = close_cause(code) if code else _problem(error)
        raise Unreachable.of(_fault(error), code, url=url, problem=problem) from error


async def _greeting(websocket: ClientConnection) -> bytes:
    data = await websocket.recv()
    if isinstance(data, str) or not pb.ServerMessage.FromString(data).HasField("greeting"):
        raise DecodeError
    return data


def _fault(error: Exception) -> Fault:
    match error:
        case TimeoutError():
            return Fault.NO_ANSWER
        case ConnectionRefusedError():
            return Fault.REFUSED
        case socket.gaierror():
            return Fault.UNKNOWN_HOST
        case InvalidMessage(__cause__=EOFError() | ConnectionResetError()) | ConnectionResetError():
            return Fault.HUNG_UP
        case ssl.SSLError(reason="WRONG_VERSION_NUMBER" | "RECORD_LAYER_FAILURE"):
            return Fault.NO_TLS
        case DecodeError() | InvalidMessage():
            return Fault.NOT_TEAHOUSE
    return Fault.UNREACHABLE


def _problem(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno and not isinstance(error, ssl.SSLError):
        return os.strerror(error.errno)
    return str(error) or type(error).__name__
