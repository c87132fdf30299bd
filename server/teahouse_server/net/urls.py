"""This server's own addresses, as others should write them."""

import socket

from teahouse_server.net.local_addresses import LocalAddress, local_addresses
from teahouse_server.settings.schema import Listener

WEBSOCKET_PATH = "/ws"
_EVERY_ADDRESS = ("0.0.0.0", "::", "")


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def websocket_url(listener: Listener, port: int, host: str | None = None) -> str:
    address = host_and_port(listener.host if host is None else host, port)
    return f"{'wss' if listener.certificate else 'ws'}://{address}{WEBSOCKET_PATH}"


def candidate_addresses(listener: Listener) -> list[LocalAddress]:
    """Best first, for a listener on every address. Any other has no choice to offer."""
    return local_addresses() if listener.host in _EVERY_ADDRESS else []


def reachable_host(listener: Listener) -> str:
    """Its host; for one on every address, the likeliest on the local network."""
    if listener.host not in _EVERY_ADDRESS:
        return listener.host
    return next((each.host for each in local_addresses()), socket.gethostname())
