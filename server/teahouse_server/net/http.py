"""Plain HTTP: the pages, and two routes for load balancers. A connection makes one request."""

import re
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from io import BytesIO
from typing import Any, NamedTuple

import h11

from teahouse_server.net.page import STAFF_PAGE, Page
from teahouse_server.net.urls import WEBSOCKET_PATH
from teahouse_server.runtime.node import Node

RETRY_S = 10
PIECE_BYTES = 16_000
_HEALTH = re.compile(rb"(GET|HEAD) /(healthz|readyz)[ ?]")
"""A probe may send no more than this, which h11 would refuse."""
_HANDSHAKES = tuple(f"GET {WEBSOCKET_PATH}{following}".encode() for following in " ?")
COOKIE_S = 400 * 86_400  # the longest that browsers allow
_LOGIN_COOKIE = re.compile(r"(__Secure-)?teahouse-[\w-]{1,200}=[\w-]{1,100}", re.ASCII)
_ZERO_QUALITY = re.compile(r"q=0(\.0*)?")


@dataclass(frozen=True, slots=True)
class HttpRequest:
    method: str
    """Empty if the request is malformed."""
    path: str
    headers: Mapping[str, str]
    """By name in lower case, with repeated ones joined."""

    def listed(self, header: str) -> list[str]:
        return self.headers.get(header, "").replace(" ", "").split(",")


class Response(NamedTuple):
    head: bytes
    body: bytes = b""
    """A page's is shared by all who are being sent it."""


class Sender:
    """Writes a body a piece at a time, as the socket empties, so that a slow reader holds one piece."""

    def __init__(self, transport: Any, body: bytes, then: Callable[[], None]) -> None:
        self._transport = transport
        self._socket = getattr(transport, "transport", transport)  # beneath any TLS, which buffers by itself
        self._body = BytesIO(body)
        self._then = then
        self._socket.registerProducer(self, False)

    def resumeProducing(self) -> None:
        if piece := self._body.read(PIECE_BYTES):
            self._transport.write(piece)
        else:
            self._socket.unregisterProducer()
            self._then()

    def stopProducing(self) -> None:
        pass


_MALFORMED = HttpRequest("", "", {})


def health_response(request: bytes, node: Node) -> Response | None:
    """None if the request is for neither. An answer at all shows that the process lives."""
    asked = _HEALTH.match(request)
    if asked is None:
        return None
    trouble = asked[2] == b"readyz" and (
        (node.halted and "stopping")
        or (node.storage_failing and "storage is failing")
        or (node.draining and "draining")
        or (node.conflict and "in conflict with another node")
        or (node.health.certificate_ends_by(time.time()) and "the certificate has expired")
    )
    body = f"{trouble or 'ok'}\n"
    head = (
        f"HTTP/1.1 {'503 Service Unavailable' if trouble else '200 OK'}\r\nContent-Type: text/plain\r\n"
        f"Content-Length: {len(body)}\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n"
    )
    return Response(head.encode(), body.encode() * (asked[1] == b"GET"))


def read_request(head: bytes) -> HttpRequest | None:
    """None for a WebSocket handshake, which is Autobahn's to read."""
    if head.startswith(_HANDSHAKES):
        return None
    parser = h11.Connection(h11.SERVER)
    parser.receive_data(head)
    try:
        event = parser.next_event()
    except h11.RemoteProtocolError:
        return _MALFORMED
    if not isinstance(event, h11.Request):
        return _MALFORMED
    headers: dict[str, str] = {}
    for raw_name, raw_value in event.headers:
        name, value = raw_name.decode(), raw_value.decode("latin-1")
        headers[name] = f"{headers[name]},{value}" if name in headers else value
    if "websocket" in headers.get("upgrade", "").lower():
        return None
    return HttpRequest(event.method.decode(), event.target.decode().partition("?")[0], headers)


def respond(request: HttpRequest, page: Page, node_urls: Iterable[str], busy: HTTPStatus | None) -> Response:
    """A caller who is one too many gets `busy` instead of the page, but may go on using a copy."""
    if not request.method:
        return _text(request, HTTPStatus.BAD_REQUEST, "This is not a well-formed HTTP request.")
    if request.method not in ("GET", "HEAD"):
        return _text(request, HTTPStatus.METHOD_NOT_ALLOWED, "Use GET or HEAD.", {"Allow": "GET, HEAD"})
    if request.path == f"/{STAFF_PAGE}/":  # relative, since a proxy may have taken a prefix off the path
        return _text(request, HTTPStatus.PERMANENT_REDIRECT, "Moved.", {"Location": f"../{STAFF_PAGE}"})
    if (file := page.by_path.get(request.path)) is None:
        return _text(request, HTTPStatus.NOT_FOUND, "没有这个页面，茶馆在 /\nNo such page. Teahouse is at /")
    if cookie := _cookie_to_keep(request):
        return _head(HTTPStatus.NO_CONTENT, {"Set-Cookie": cookie, "Cache-Control": "no-store"})
    policy, gzipped = file.policy(request.headers.get("host", ""), node_urls), _takes_gzip(request)
    headers = {
        "ETag": file.etag(policy, gzipped),
        "Cache-Control": "no-cache",
        "Vary": "Accept-Encoding",
        "Content-Security-Policy": policy,
        "Referrer-Policy": "no-referrer",
    }
    if {headers["ETag"], "*"} & {each.removeprefix("W/") for each in request.listed("if-none-match")}:
        return _head(HTTPStatus.NOT_MODIFIED, headers)
    if busy:
        advice = "现在人太多，稍后会自动重试。\nToo many are connecting just now. This page will try again."
        return _text(request, busy, advice, dict.fromkeys(("Retry-After", "Refresh"), str(RETRY_S)))
    headers["Content-Type"] = f"{file.media_type}; charset=utf-8"
    if gzipped:
        headers["Content-Encoding"] = "gzip"
    return _whole(request, HTTPStatus.OK, headers, file.gzipped if gzipped else file.plain)


def _cookie_to_keep(request: HttpRequest) -> str:
    """The page's own login cookie, set again: Safari keeps a server's for longer than a script's.

    The server never reads it as a login, and another site cannot send the header that asks for this.
    """
    name = request.headers.get("teahouse-keep", "")
    cookies = (each.strip() for each in re.split("[;,]", request.headers.get("cookie", "")))
    own = next(
        (each for each in cookies if _LOGIN_COOKIE.fullmatch(each) and each.startswith(f"{name}=")), ""
    )
    return own and f"{own}; Max-Age={COOKIE_S}; SameSite=Strict" + "; Secure" * own.startswith("__Secure-")


def _takes_gzip(request: HttpRequest) -> bool:
    offers = (each.lower().partition(";") for each in request.listed("accept-encoding"))
    return any(coding == "gzip" and not _ZERO_QUALITY.fullmatch(quality) for coding, _, quality in offers)


def _text(
    request: HttpRequest, status: HTTPStatus, text: str, more: dict[str, str] | None = None
) -> Response:
    headers = {"Content-Type": "text/plain; charset=utf-8", "Cache-Control": "no-store", **(more or {})}
    return _whole(request, status, headers, f"{text}\n".encode())


def _whole(request: HttpRequest, status: HTTPStatus, headers: dict[str, str], body: bytes) -> Response:
    head = _head(status, {**headers, "Content-Length": str(len(body))})
    return head if request.method == "HEAD" else head._replace(body=body)


def _head(status: HTTPStatus, headers: dict[str, str]) -> Response:
    fields = [*headers.items(), ("X-Content-Type-Options", "nosniff"), ("Connection", "close")]
    response = h11.Response(status_code=status, reason=status.phrase, headers=fields)
    return Response(h11.Connection(h11.SERVER).send(response))
