"""This server's own addresses, as others should write them."""

import socket

import ifaddr

from teahouse_server.settings.schema import Listener

WEBSOCKET_PATH = "/ws"
_EVERY_ADDRESS = ("0.0.0.0", "::", "")


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def websocket_url(listener: Listener, port: int, host: str | None = None) -> str:
    address = host_and_port(listener.host if host is None else host, port)
    return f"{'wss' if listener.certificate else 'ws'}://{address}{WEBSOCKET_PATH}"


def reachable_host(listener: Listener) -> str:
    """Its host; for one on every address, this machine's first that is neither loopback nor link-local."""
    if listener.host not in _EVERY_ADDRESS:
        return listener.host
    addresses = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str))
    return next(
        (each for each in addresses if not each.startswith(("127.", "169.254."))), socket.gethostname()
    )
