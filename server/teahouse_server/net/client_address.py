"""Who is really calling: the address behind a proxy, and the web page behind a browser."""

import ipaddress
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import urlsplit

from teahouse_server.settings.origins import as_browsers_send

_Address = ipaddress.IPv4Address | ipaddress.IPv6Address
_PROXY_HEADERS = ("x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "forwarded", "via")


def _parse(text: str) -> _Address | None:
    """Some proxies add a port, and a dual-stack socket shows IPv4 in IPv6 form."""
    text = text.strip()
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_loopback(host: str) -> bool:
    address = _parse(host)
    return host == "localhost" or (address is not None and address.is_loopback)


def _host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


class ClientAddresses:
    def __init__(self, trusted_proxies: Sequence[str], origins: Sequence[str]) -> None:
        self._proxies = [ipaddress.ip_network(each, strict=False) for each in trusted_proxies]
        self._origins = {as_browsers_send(each) for each in origins}
        self._origins |= {each.lower().rstrip("/") for each in origins}  # a program may send it as written

    def is_proxy(self, host: str) -> bool:
        address = _parse(host)
        return address is not None and any(address in network for network in self._proxies)

    def address(self, host: str, forwarded_for: str = "") -> str:
        """What limits are counted by. Only what trusted proxies appended to the header is believed."""
        hops = forwarded_for.split(",")
        while hops and self.is_proxy(host) and _parse(hops[-1]) is not None:
            host = hops.pop()
        address = _parse(host)
        if isinstance(address, ipaddress.IPv6Address):  # one subscriber has a whole /64
            return str(ipaddress.IPv6Network((int(address), 64), strict=False))
        return str(address)

    def allows_origin(self, origin: str, own_host: str, node_urls: Iterable[str] = ()) -> bool:
        if not origin or "*" in self._origins or origin.lower() in self._origins:
            return True
        if not (page := _host_of(origin)):
            return False
        return is_loopback(page) or page == own_host.strip("[]").lower() or page in map(_host_of, node_urls)

    def is_on_this_machine(self, peer: str, own_host: str, headers: Mapping[str, str]) -> bool:
        """A proxy calls from loopback too, and may not have been declared, so any sign of one counts."""
        return not self.is_proxy(peer) and _seems_local(peer, own_host, headers)

    def claimed_address(self, peer: str, own_host: str, headers: Mapping[str, str]) -> str | None:
        """None unless `address` gives a proxy's own. Then whom it says that it calls for, if it says.

        Anyone can send a proxy's headers, so only a caller on this machine or its network is taken for one.
        """
        forwarded_for = headers.get("x-forwarded-for", "")
        if _seems_local(peer, own_host, headers):
            return None
        if self.is_proxy(peer):
            return None if _parse(forwarded_for.rpartition(",")[2]) else ""
        nearby = (address := _parse(peer)) is not None and not address.is_global
        if not (is_loopback(peer) or (nearby and any(name in headers for name in _PROXY_HEADERS))):
            return None
        claimed = forwarded_for.rpartition(",")[2] or headers.get("x-real-ip", "")
        return self.address(claimed) if _parse(claimed) else ""


def _seems_local(peer: str, own_host: str, headers: Mapping[str, str]) -> bool:
    names = [own_host, _host_of(headers["origin"])] if "origin" in headers else [own_host]
    return (
        is_loopback(peer)
        and not any(name in headers for name in _PROXY_HEADERS)
        and all(is_loopback(name) or name == "0.0.0.0" for name in names)
    )
