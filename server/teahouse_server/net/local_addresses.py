"""This machine's addresses, ranked by how likely a neighbour is to reach them. No packet is sent."""

import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from ipaddress import IPv4Address, IPv4Network

import ifaddr

_VIRTUAL_NAME = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|gpd|zt|ham\d|feth|docker|br-|bridge|veth|virbr|vmnet|vnic|vboxnet|lx[cd]|incus"
    r"|podman|cni|flannel|cali|cilium|kube|dummy|lo\d*(:|$))"
    r"|vpn|virtual|vmware|tunnel|wintun|tap-|wireguard|tailscale|zerotier|hamachi|nordlynx|warp|anyconnect"
    r"|pangp|fortinet|sangfor|clash|mihomo|loopback|bluetooth",
    re.IGNORECASE,
)
_OVERLAYS = (IPv4Network("100.64.0.0/10"), IPv4Network("198.18.0.0/15"))
"""Where mesh VPNs and transparent proxies put themselves."""
_LOCAL_NETWORKS = (IPv4Network("192.168.0.0/16"), IPv4Network("10.0.0.0/8"), IPv4Network("172.16.0.0/12"))
"""Likeliest first."""
_POINT_TO_POINT_PREFIX = 31
_FAR_AWAY = ("203.0.113.1", 9)
"""An address that is kept for examples, and so on nobody's own network."""


@dataclass(frozen=True, slots=True)
class LocalAddress:
    host: str
    adapter: str
    """As the system's network settings name it: `wlan0`, `en0`, `Wi-Fi`."""
    virtual: bool
    """It seems to belong to a VPN, a container, a virtual machine or their bridge."""


def local_addresses() -> list[LocalAddress]:
    """Every IPv4 address but loopback and link-local ones, best first."""
    found = []
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            if not isinstance(ip.ip, str):
                continue
            address = IPv4Address(ip.ip)
            if address.is_loopback or address.is_link_local or address.is_unspecified:
                continue
            virtual = (
                # On Windows the first is the driver's description, and the second the user's name for it.
                any(_VIRTUAL_NAME.search(name) for name in (adapter.nice_name, ip.nice_name))
                or ip.network_prefix >= _POINT_TO_POINT_PREFIX
                or any(address in network for network in _OVERLAYS)
            )
            found.append(LocalAddress(ip.ip, ip.nice_name, virtual))
    return sorted(found, key=partial(_rank, default_route_address()))


def default_route_address() -> str:
    """Empty with no such route. It is never an unplugged adapter's, which Windows goes on listing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_FAR_AWAY)  # for UDP, this only looks the route up
        return str(probe.getsockname()[0])
    return ""


def _rank(routed: str, candidate: LocalAddress) -> tuple[bool, bool, bool, bool, int]:
    address = IPv4Address(candidate.host)
    places = [place for place, network in enumerate(_LOCAL_NETWORKS) if address in network]
    is_gateway = candidate.host.endswith(".1")  # of a network that this machine made for its own guests
    return candidate.virtual, candidate.host != routed, not places, is_gateway, min(places, default=0)
