"""The manual's reverse-proxy example, in a real nginx."""

import re
import socket
import subprocess
import time

import pytest

from tests.support.checkout import read_manual, require_program
from tests.support.real.commands import with_settings
from tests.support.real.processes import free_port, server_command
from tests.support.real.raw import Raw
from tests.support.real.tls import get, issue_certificate
from tests.support.real.wire import PAGE

MANUAL = read_manual("operating.md")


def connect_when_up(port):
    for _ in range(100):
        try:
            return socket.create_connection(("127.0.0.1", port), source_address=("127.0.0.9", 0))
        except ConnectionRefusedError:
            time.sleep(0.05)
    raise AssertionError("nginx did not start")


@pytest.mark.parametrize("prefix", ["", "/tea"])
def test_a_player_comes_through_nginx_under_their_own_address(tmp_path, prefix):
    require_program("nginx")
    trust = issue_certificate(tmp_path)
    port = free_port()
    with with_settings(tmp_path, 'trusted_proxies = ["127.0.0.1"]') as server:
        block, under_a_path = re.findall(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)
        if prefix:
            block = block.partition("location")[0] + under_a_path + "}"
        for example, here in {
            "443": f"127.0.0.1:{port}",
            "127.0.0.1:8765": server.address,
            "/etc/ssl/tea/fullchain.pem": tmp_path / "chain.pem",
            "/etc/ssl/tea/privkey.pem": tmp_path / "key.pem",
        }.items():
            block = re.sub(f"{example}(?=[ ;/])", str(here), block)
        scratch = "".join(
            f"{each}_temp_path .;" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        alone = "daemon off; master_process off; pid nginx.pid; events {}"
        (tmp_path / "nginx.conf").write_text(f"{alone} http {{ access_log off; {scratch} {block} }}")
        with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            try:
                player = Raw(
                    server,
                    url=f"wss://127.0.0.1:{port}{prefix}/ws",
                    ssl=trust,
                    sock=connect_when_up(port),
                    additional_headers={"X-Forwarded-For": "203.0.113.9"},
                )
                server_command("admin", "grant", player.welcome.account.name, "--database", server.database)
                assert player.ask(list_online={}).online.players[0].address == "127.0.0.9"
                for path in ("/healthz", "/readyz"):
                    assert get(port, trust, prefix + path)[:2] == (200, b"ok\n")
                status, body, headers = get(port, trust, f"{prefix}/?from=timeline")
                assert (status, body) == (200, PAGE.by_path["/"].plain)
                assert f" wss://127.0.0.1:{port};" in headers["Content-Security-Policy"]
                assert get(port, trust, f"{prefix}/", {"If-None-Match": headers["ETag"]})[0] == 304
                assert get(port, trust, f"{prefix}/admin")[:2] == (200, PAGE.by_path["/admin"].plain)
                if prefix:
                    assert get(port, trust, "/tea?a=1")[2]["Location"] == "/tea/?a=1"
            finally:
                nginx.terminate()
