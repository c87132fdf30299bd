"""The browser client's two pages, each one file, and the policies that they are served under."""

import gzip
import hashlib
import re
from collections.abc import Iterable
from importlib.resources import files

_SOURCE = re.compile(r"wss?://[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63}){0,16}\.?(:[0-9]{1,5})?")
"""All that a policy can name. An IPv6 address is left to 'self'."""

_LATER = ("rules.js", "study.js", "tournament.js", "qr.js")
"""The parts that a page fetches when it first needs them."""

STAFF_PAGE = "admin"
"""Relative to the players' page. It holds no secret: the server checks each request for the role."""


class PageFile:
    def __init__(self, name: str, policy_name: str, media_type: str = "text/html") -> None:
        self.media_type = media_type
        folder = files("teahouse_server").joinpath("page")
        self.plain = folder.joinpath(name).read_bytes()
        self.gzipped = gzip.compress(self.plain, mtime=0)
        self._digest = hashlib.sha256(self.plain).digest()
        self._inline = folder.joinpath(policy_name).read_text(encoding="ascii").strip()

    def policy(self, host: str, node_urls: Iterable[str]) -> str:
        """Older Safari does not take 'self' to cover WebSockets, so the hosts are named."""
        own = [f"{scheme}://{host.lower()}" for scheme in ("ws", "wss")]
        nodes = sorted("/".join(url.lower().split("/")[:3]) for url in node_urls)
        sources = dict.fromkeys(filter(_SOURCE.fullmatch, own + nodes))
        connect = " ".join(["'self'", *sources])
        return (
            f"default-src 'none'; {self._inline}; img-src data:; connect-src {connect}; "
            "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
        )

    def etag(self, policy: str, gzipped: bool) -> str:
        """It changes with the policy too, since a cache may not take a new one from a 304."""
        digest = hashlib.sha256(self._digest + policy.encode()).hexdigest()[:24]
        return f'"{digest}-gzip"' if gzipped else f'"{digest}"'


class Page:
    """The client as players get it, and with the screens of admins and organisers added."""

    def __init__(self) -> None:
        self.by_path = {
            "/": PageFile("index.html", "inline-policy.txt"),
            **{f"/{name}": PageFile(name, "inline-policy.txt", "text/javascript") for name in _LATER},
            f"/{STAFF_PAGE}": PageFile("admin.html", "admin-policy.txt"),
        }
