"""The addresses that the invitation offers, and the origins that are let in."""

import ifaddr
import pytest

from teahouse_server.commands.banner import command_line, invitation
from teahouse_server.net.client_address import ClientAddresses
from teahouse_server.net.local_addresses import LocalAddress, local_addresses
from teahouse_server.settings.errors import SettingsError
from teahouse_server.settings.schema import ORDINARY, Listener
from tests.support.settings import parse


@pytest.fixture
def adapters(monkeypatch):
    """Each is written `name address/prefix`, and on Windows `description|name address/prefix`."""

    def adapter(line):
        names, _, network = line.rpartition(" ")
        names, (host, prefix) = names.split("|"), network.split("/")
        ips = [ifaddr.IP(("fe80::1", 0, 2), 64, names[-1]), ifaddr.IP(host, int(prefix), names[-1])]
        return ifaddr.Adapter(names[0], names[0], ips)

    def have(*lines, routed=""):
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: [*map(adapter, lines)])
        monkeypatch.setattr(
            "teahouse_server.net.local_addresses.default_route_address", lambda: routed, raising=False
        )

    return have


def test_an_unplugged_adapter_comes_after_the_default_route_but_before_a_vpn(adapters):
    lines = "Realtek PCIe|以太网 192.168.1.50/24", "Intel Wi-Fi|WLAN 10.20.3.4/16", "tun0 10.8.0.6/24"
    adapters(*lines, routed="10.20.3.4")
    assert [each.host for each in local_addresses()] == ["10.20.3.4", "192.168.1.50", "10.8.0.6"]
    adapters(*lines, routed="10.8.0.6")
    assert local_addresses()[-1].host == "10.8.0.6"


FORWARDED = {"x-forwarded-for": "1.1.1.1, 9.9.9.9"}


@pytest.mark.parametrize(
    ("trusted", "peer", "host", "headers", "claimed"),
    [
        ([], "127.0.0.1", "127.0.0.1", FORWARDED, "9.9.9.9"),
        ([], "10.0.0.2", "tea.example", {"x-real-ip": "9.9.9.9"}, "9.9.9.9"),
        ([], "127.0.0.1", "tea.example", {}, ""),
        (["127.0.0.1"], "127.0.0.1", "tea.example", {}, ""),
        (["127.0.0.1"], "127.0.0.1", "tea.example", FORWARDED, None),
        (["127.0.0.1"], "127.0.0.1", "localhost", {}, None),
        ([], "10.0.0.2", "tea.example", {}, None),
        ([], "8.8.8.8", "tea.example", FORWARDED, None),
    ],
)
def test_a_proxy_that_hides_addresses_is_told_from_other_callers(trusted, peer, host, headers, claimed):
    assert ClientAddresses(trusted, []).claimed_address(peer, host, headers) == claimed


@pytest.mark.parametrize(
    "other",
    [
        "tun0 10.8.0.6/24",
        "utun3 192.168.200.7/24",
        "wg0 10.0.0.2/24",
        "office 10.0.0.2/32",
        "mesh 100.101.1.2/10",
        "Meta 198.18.0.1/30",
        "docker0 172.17.0.1/16",
        "br-5f2a 192.168.16.1/20",
        "virbr0 192.168.122.1/24",
        "bridge100 192.168.64.1/24",
        "Hyper-V Virtual Ethernet Adapter|vEthernet (WSL) 172.22.0.1/20",
        "TAP-Windows Adapter V9|以太网 2 10.8.0.6/24",
        "VirtualBox Host-Only Ethernet Adapter|Ethernet 3 192.168.56.1/24",
    ],
)
@pytest.mark.parametrize("name", ["wlan0", "Intel(R) Wi-Fi 6 AX201|WLAN"])
def test_the_local_network_comes_first(adapters, other, name):
    adapters("lo 127.0.0.1/8", "eth1 169.254.3.4/16", other, f"{name} 172.20.10.2/28")
    first, second = local_addresses()
    assert (first, second.virtual) == (LocalAddress("172.20.10.2", name.split("|")[-1], False), True)


def test_the_invitation_offers_the_best_and_lists_the_rest(adapters):
    adapters("tun0 10.8.0.6/24", "eth0 203.0.113.5/24", "wlan0 192.168.1.23/24")
    assert invitation(Listener(host="0.0.0.0"), 9, ORDINARY).splitlines() == [
        "Teahouse is listening on ws://0.0.0.0:9/ws",
        "Friends can join with:  teahouse play --server 192.168.1.23:9",
        'or in a clone, with:    make play ARGS="--server 192.168.1.23:9"',
        "If they cannot connect, this machine's other addresses are:",
        "  --server 203.0.113.5:9  (eth0)",
        "  --server 10.8.0.6:9  (tun0)",
    ]
    assert "other addresses" not in invitation(Listener(host="10.8.0.6"), 9, ORDINARY)


def test_a_command_is_quoted_for_its_platform():
    assert command_line("/a b/teahouse", "play", "linux") == "'/a b/teahouse' play"
    assert command_line(r"C:\茶\teahouse.exe", "play", "win32") == r"C:\茶\teahouse.exe play"
    cmd, powershell = command_line(r"C:\a b\teahouse.exe", "play", "win32").splitlines()
    assert cmd == r'"C:\a b\teahouse.exe" play'
    assert powershell.endswith(f"& {cmd}")


@pytest.mark.parametrize(
    ("written", "sent", "allowed"),
    [
        ("https://Play.example.org:443/", "https://play.example.org", True),
        ("http://play.example.org:80", "http://play.example.org", True),
        ("https://例子。中国:8443", "https://xn--fsqu00a.xn--fiqs8s:8443", True),
        ("https://faß.example", "https://xn--fa-hia.example", True),
        ("https://[2001:db8:0:0::1]:443", "https://[2001:db8::1]", True),
        ("capacitor://my_app", "capacitor://my_app", True),
        ("http://play.example.org:443", "http://play.example.org", False),
        ("https://play.example.org:443", "http://play.example.org", False),
    ],
)
def test_an_origin_matches_as_a_browser_sends_it(written, sent, allowed):
    origins = parse(f"\ufefforigins = ['{written}']").origins
    assert ClientAddresses([], origins).allows_origin(sent, "tea.example") is allowed


@pytest.mark.parametrize(
    "origin", ["https://a:99999", "https://a?b", "https://茶..org", "https://u:hunter2@a"]
)
def test_an_origin_that_no_browser_sends_is_refused(origin):
    with pytest.raises(SettingsError, match=r"origins: .* is not of the form") as raised:
        parse(f"\ufefforigins = ['{origin}']")
    assert "hunter2" not in str(raised.value)
