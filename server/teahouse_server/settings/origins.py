"""A web page's origin, in the one spelling that browsers send."""

import ipaddress
from urllib.parse import unquote, urlsplit

import idna

_DEFAULT_PORTS = {"http": 80, "https": 443}


def as_browsers_send(origin: str) -> str:
    """In lower case and ASCII, with no default port. Raises ValueError if it is no origin."""
    if origin in ("*", "null"):
        return origin
    parts = urlsplit(origin)
    host = unquote(parts.hostname or "")
    if not host or "@" in parts.netloc or parts.path not in ("", "/") or parts.query or parts.fragment:
        raise ValueError("an origin is a scheme, a host and perhaps a port")
    if ":" in host:
        host = f"[{ipaddress.IPv6Address(host)}]"
    elif not host.isascii():
        host = idna.encode(host, uts46=True).decode()
    port = "" if parts.port in (None, _DEFAULT_PORTS.get(parts.scheme)) else f":{parts.port}"
    return f"{parts.scheme}://{host}{port}"
