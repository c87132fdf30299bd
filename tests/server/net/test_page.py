"""The page over HTTP: its headers, its policy and its limits."""

import base64
import gzip
import hashlib
import re

import pytest

from teahouse_server.net import urls
from teahouse_server.net.local_addresses import LocalAddress
from teahouse_server.settings.schema import Limits, Listener, Rate, Rates, Settings
from tests.support.real.wire import PAGE, Wire, add_factory, get
from tests.support.world import World


def factory_with(**settings):
    return add_factory(World(settings=Settings(**settings)))


def test_the_page_is_served_plain_or_gzipped_and_revalidated():
    factory = factory_with()
    status, headers, body = get(factory, "GET /?from=singlemessage", Accept_Encoding="br, GZIP;q=0.5")
    assert (status, gzip.decompress(body), int(headers["Content-Length"])) == (
        200,
        PAGE.by_path["/"].plain,
        len(body),
    )
    assert (headers["X-Content-Type-Options"], headers["Referrer-Policy"]) == ("nosniff", "no-referrer")
    assert get(factory, Accept_Encoding="gzip;q=0.0")[2] == get(factory)[2] == PAGE.by_path["/"].plain
    _, of_head, nothing = get(factory, "HEAD /", Accept_Encoding="gzip")
    assert (of_head.items(), nothing) == (headers.items(), b"")
    status, again, body = get(factory, Accept_Encoding="gzip", If_None_Match=f'"x", W/{headers["ETag"]}')
    assert (status, body, again["Vary"]) == (304, b"", "Accept-Encoding")
    assert again["Content-Security-Policy"] == headers["Content-Security-Policy"]
    assert get(factory, If_None_Match=headers["ETag"])[0] == 200


@pytest.mark.parametrize(
    ("host", "sources"),
    [
        ("Tea.example:8765", " ws://tea.example:8765 wss://tea.example:8765"),
        ("192.168.1.2", " ws://192.168.1.2 wss://192.168.1.2"),
        ("[2001:db8::1]:8765", ""),
        ("a; script-src *", ""),
        ("*", ""),
        ("茶", ""),
    ],
)
def test_the_policy_names_only_a_well_formed_host(host, sources):
    policy = get(factory_with(), Host=host)[1]["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'; script-src 'sha256-")
    assert policy.endswith(
        f"connect-src 'self'{sources}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )


@pytest.mark.parametrize(
    ("line", "status"),
    [("GET /x", 404), ("GET /../app.py", 404), ("POST /", 405), ("GET / x", 400), ("", 400)],
)
def test_anything_else_is_refused(line, status):
    assert get(factory_with(), line)[0] == status


@pytest.mark.parametrize(("path", "most_bytes"), [("/", 130_000), ("/admin", 150_000)])
def test_each_page_has_its_own_policy_and_etag_and_keeps_to_its_size(path, most_bytes):
    factory = factory_with()
    _, headers, body = get(factory, f"GET {path}", Accept_Encoding="gzip")
    assert len(body) <= most_bytes
    for inline in re.search(
        rb"<style>(.*?)</style>.*?<script>(.*)</script>", gzip.decompress(body), re.S
    ).groups():
        digest = base64.b64encode(hashlib.sha256(inline).digest()).decode()
        assert f"'sha256-{digest}'" in headers["Content-Security-Policy"]
    for other in ("/", "/admin"):
        status = get(factory, f"GET {other}", Accept_Encoding="gzip", If_None_Match=headers["ETag"])[0]
        assert status == (304 if other == path else 200)


def test_a_slash_after_the_staff_page_leads_back_to_it_under_any_prefix():
    status, headers, _ = get(factory_with(), "GET /admin/")
    assert (status, headers["Location"]) == (308, "../admin")


@pytest.mark.parametrize("line", ["GET /", "GET /admin"])
def test_the_page_can_be_turned_off(line):
    assert get(factory_with(serve_page=False), line)[0] == 426


def test_a_request_has_the_limits_of_a_handshake():
    rates = Rates(connections_per_address=Rate(1, 60), pages_per_address=Rate(1, 60))
    factory = factory_with(trusted_proxies=("192.0.2.1",), rates=rates)
    assert get(factory, Cookie="x" * 17_000)[0] == 431
    etag = get(factory, X_Forwarded_For="203.0.113.1")[1]["ETag"]
    assert [get(factory, X_Forwarded_For="203.0.113.1")[0] for _ in range(2)] == [200, 429]
    assert get(factory, X_Forwarded_For="203.0.113.1", If_None_Match=etag)[0] == 304
    assert get(factory, X_Forwarded_For="203.0.113.2")[0] == 200
    full = factory_with(limits=Limits(connections=1))
    Wire(full)
    assert get(full)[0] == 503


def test_two_hundred_guests_at_one_address_load_connect_and_reload_at_once():
    factory = factory_with()
    for _ in range(2):
        assert {get(factory, "HEAD /")[0] for _ in range(200)} == {200}
        wires = [Wire(factory) for _ in range(200)]
        assert all(wire.messages()[0].HasField("greeting") for wire in wires)
        for wire in wires:
            wire.loseConnection()
        factory.world.wait()


@pytest.mark.parametrize(
    ("listener", "peer", "headers", "told"),
    [
        ("0.0.0.0", "127.0.0.1", {"Origin": "http://localhost:9"}, True),
        ("127.0.0.1", "127.0.0.1", {}, False),
        ("0.0.0.0", "192.0.2.1", {}, False),
        ("0.0.0.0", "127.0.0.2", {}, False),
        ("0.0.0.0", "127.0.0.1", {"X_Forwarded_For": "203.0.113.1"}, False),
        ("0.0.0.0", "127.0.0.1", {"Host": "tea.example"}, False),
        ("0.0.0.0", "127.0.0.1", {"Origin": "https://tea.example"}, False),
    ],
)
def test_only_a_direct_local_caller_is_told_the_machines_addresses(
    monkeypatch, listener, peer, headers, told
):
    monkeypatch.setattr(urls, "local_addresses", lambda: [LocalAddress("192.168.1.23", "wlan0", False)])
    factory = factory_with(trusted_proxies=("127.0.0.2",), origins=("*",))
    factory.page_urls.add(Listener(host=listener), port := Wire(factory).getHost().port)
    greeting = Wire(factory, peer, **{"Host": "localhost:9", **headers}).messages()[0].greeting
    assert greeting.page_urls == [f"http://192.168.1.23:{port}/"] * told


@pytest.mark.parametrize(
    ("asked", "cookies", "kept"),
    [
        (
            "teahouse-80-",
            "a=b; teahouse-80-=secret",
            "teahouse-80-=secret; Max-Age=34560000; SameSite=Strict",
        ),
        ("", "teahouse-80-=secret", None),
        ("other", "other=secret", None),
        ("teahouse-80-", "teahouse-81-=secret", None),
        ("teahouse-80-", "teahouse-80-=a Domain=example", None),
    ],
)
def test_only_the_pages_own_cookie_is_set_again_and_only_when_asked(asked, cookies, kept):
    assert get(factory_with(), "HEAD /", Teahouse_Keep=asked, Cookie=cookies)[1]["Set-Cookie"] == kept
