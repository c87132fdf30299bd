"""The addresses that a client started with, and which of them it dials next."""

import ssl
from collections.abc import Sequence
from functools import cache
from os import PathLike
from urllib.parse import urljoin

from teahouse_client.errors import BadAddress, BadCertificate, BadProxy, Fault, Unreachable
from teahouse_client.net.dial import DIAL_TIMEOUT_S, OpenSocket, dial, is_secure, server_url
from teahouse_protocol import pb

MOVE_ON_S = 3.0
"""How long a server may stay silent when there is another to try. A frozen one still accepts TCP."""

Authority = str | PathLike[str]
"""A PEM file with the certificates to trust instead of the system's."""


def trust(ca: Authority | None) -> ssl.SSLContext | None:
    if ca is None:
        return None
    try:
        context = ssl.create_default_context(cafile=ca)
    except ssl.SSLError:
        raise BadCertificate.of(Fault.NO_PEM, path=ca) from None
    except OSError as error:
        raise BadCertificate.of(Fault.AUTHORITY_UNREADABLE, path=ca, problem=error.strerror) from None
    # Python 3.13 would refuse an authority with no keyUsage, which is what a plain `openssl req -x509` makes.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


@cache
def _system_trust() -> ssl.SSLContext:
    """Loading it takes longer than a handshake."""
    return ssl.create_default_context()


def _require_storage(socket: OpenSocket) -> None:
    if pb.ServerMessage.FromString(socket.greeting).greeting.status.storage_failing:
        socket.websocket.transport.abort()
        raise Unreachable.of(Fault.STORAGE_FAILING, url=socket.url)


class Addresses:
    def __init__(self, addresses: Sequence[str], tls: ssl.SSLContext | None = None, first: int = 0) -> None:
        self.urls = [server_url(address) for address in addresses]
        if tls and not any(map(is_secure, self.urls)):
            raise BadAddress.of(Fault.AUTHORITY_UNUSED)
        self._tls = tls
        self._choice = first

    async def dial(self, redirect: str = "") -> OpenSocket:
        """Tries each address once, beginning with the last that answered; or else only the redirect.

        A server that cannot reach its database is taken only if it is the last to be tried.
        """
        if redirect:
            return await self._dial_one(redirect, MOVE_ON_S)
        if not self.urls:
            raise BadAddress("no server address was given")
        timeout_s = MOVE_ON_S if len(self.urls) > 1 else DIAL_TIMEOUT_S
        failures = []
        for untried in reversed(range(len(self.urls))):
            try:
                socket = await self._dial_one(self.urls[self._choice % len(self.urls)], timeout_s)
                if untried:
                    _require_storage(socket)
                return socket
            except Unreachable as error:
                failures.append(error)
                self._choice += 1
        if len(failures) == 1 or all(isinstance(each, BadProxy) for each in failures):
            raise failures[0]
        kind = BadCertificate if all(isinstance(each, BadCertificate) for each in failures) else Unreachable
        all_failed = kind("; ".join(map(str, failures)))
        all_failed.fault, all_failed.details = failures[0].fault, failures[0].details
        raise all_failed

    async def _dial_one(self, url: str, timeout_s: float) -> OpenSocket:
        return await dial(url, timeout_s, (self._tls or _system_trust()) if is_secure(url) else None)


def page_of(websocket_url: str) -> str:
    return urljoin("http" + websocket_url.removeprefix("ws"), ".")
