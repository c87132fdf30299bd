"""This server's own addresses, as others should write them."""

import socket
from collections.abc import Callable

from teahouse_server.net.local_addresses import LocalAddress, local_addresses
from teahouse_server.settings.schema import Listener

WEBSOCKET_PATH = "/ws"
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}
"""Each with its loopback."""
_ADDRESSES_KEPT_S = 5


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def websocket_url(listener: Listener, port: int, host: str | None = None) -> str:
    address = host_and_port(listener.host if host is None else host, port)
    return f"{'wss' if listener.certificate else 'ws'}://{address}{WEBSOCKET_PATH}"


def page_url(listener: Listener, port: int, host: str) -> str:
    return f"{'https' if listener.certificate else 'http'}://{host_and_port(host, port)}/"


def candidate_addresses(listener: Listener) -> list[LocalAddress]:
    """Best first, for a listener on every address. Any other has no choice to offer."""
    return local_addresses() if listener.host in _EVERY_ADDRESS else []


def own_host(listener: Listener) -> str:
    """By which this machine reaches it."""
    return _EVERY_ADDRESS.get(listener.host, listener.host)


def reachable_host(listener: Listener) -> str:
    """Its host; for one on every address, the likeliest on the local network."""
    if listener.host not in _EVERY_ADDRESS:
        return listener.host
    return next((each.host for each in local_addresses()), socket.gethostname())


class PageUrls:
    """Where other devices can open the page. A laptop changes networks, so it is looked up again."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._listeners: dict[int, Listener] = {}
        self._found: dict[int, tuple[float, tuple[str, ...]]] = {}

    def add(self, listener: Listener, port: int) -> None:
        if listener.host in _EVERY_ADDRESS and not listener.certificate:  # which needs a name
            self._listeners[port] = listener

    def at(self, port: int) -> tuple[str, ...]:
        if (listener := self._listeners.get(port)) is None:
            return ()
        if port not in self._found or self._now() - self._found[port][0] > _ADDRESSES_KEPT_S:
            urls = tuple(page_url(listener, port, each.host) for each in local_addresses())
            self._found[port] = self._now(), urls
        return self._found[port][1]
