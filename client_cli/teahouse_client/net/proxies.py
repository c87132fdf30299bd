"""Whether a server is reached through the proxy that the environment names, and how that failed."""

import socket
from ipaddress import ip_address

from websockets.exceptions import InvalidProxy, InvalidProxyStatus, ProxyError
from websockets.proxy import get_proxy, parse_proxy
from websockets.uri import parse_uri

from teahouse_client.errors import BadProxy, Fault

_LOCAL_DOMAINS = (".localhost", ".local", ".lan", ".internal", ".home.arpa")


def proxy_for(url: str) -> str | None:
    """None for a server on this machine or the local network, which a proxy may be unable to reach."""
    server = parse_uri(url)
    proxy = None if _is_local(server.host) else get_proxy(server)
    if proxy is not None:
        try:
            parse_proxy(proxy)
        except (InvalidProxy, ValueError):  # either may quote the password
            raise _bad(url, proxy, "is not written as http://HOST:PORT") from None
    return proxy


def fault_of(proxy: str, url: str, error: Exception) -> BadProxy | None:
    """None if the error may as well be the server's."""
    match error:
        case InvalidProxyStatus():
            return _bad(url, proxy, f"answered HTTP {error.response.status_code}")
        case ProxyError():
            return _bad(url, proxy, "did not pass the connection on")
        case ImportError():
            return _bad(url, proxy, "speaks SOCKS, which needs the package python-socks[asyncio]")
        case socket.gaierror():
            return _bad(url, proxy, "has an unknown host name")
        case TimeoutError():
            return _bad(url, proxy, "or the server behind it gave no answer in time")
        case ConnectionRefusedError():
            return _bad(url, proxy, "refused the connection")
        case OSError() if type(error) is OSError:  # no route to it, or each of its addresses failed
            return _bad(url, proxy, "cannot be reached")
    return None


def _bad(url: str, proxy: str, problem: str) -> BadProxy:
    shown = proxy.rpartition("@")[2].rpartition("://")[2].rstrip("/")
    return BadProxy.of(Fault.PROXY, shown, url=url, proxy=shown, problem=problem)


def _is_local(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.rstrip(".").endswith(_LOCAL_DOMAINS)
