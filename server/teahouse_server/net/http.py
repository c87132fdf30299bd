"""The two HTTP routes that load balancers and supervisors ask for."""

import re
from importlib.resources import files

from teahouse_server.node import Node

_REQUEST = re.compile(rb"(GET|HEAD) /(healthz|readyz)[ ?]")


def health_response(request: bytes, node: Node) -> bytes | None:
    """None if the request is for neither. An answer at all shows that the process lives."""
    if request.startswith(b"GET / "):
        page = files("teahouse_server").joinpath("page/index.html").read_bytes()
        return b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%s" % (
            len(page),
            page,
        )
    asked = _REQUEST.match(request)
    if asked is None:
        return None
    trouble = asked[2] == b"readyz" and (
        (node.halted and "stopping")
        or (node.storage_failing and "storage is failing")
        or (node.draining and "draining")
    )
    body = f"{trouble or 'ok'}\n"
    head = (
        f"HTTP/1.1 {'503 Service Unavailable' if trouble else '200 OK'}\r\nContent-Type: text/plain\r\n"
        f"Content-Length: {len(body)}\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n"
    )
    return (head + body * (asked[1] == b"GET")).encode()
