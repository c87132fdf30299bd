"""The club's recipe, with a real Caddy that gets its certificate from a test authority, all on loopback."""

import json
import os
import re
import shlex
import socket
import ssl
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.browser.moderating import PASSWORD, fits
from tests.support.browser.phone import HOST
from tests.support.checkout import require_program
from tests.support.real.processes import Server, free_port, server_command, wait_for
from tests.support.real.tls import get, issue_certificate

DOMAIN = f"tea.{HOST}"


@contextmanager
def running(folder, program, *args, **variables):
    command = [require_program(program), *map(str, args)]
    variables |= {"PATH": os.environ["PATH"], "HOME": str(folder)}  # and no proxy
    with (
        (folder / f"{program}.log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, env=variables) as process,
    ):
        try:
            yield
        finally:
            process.kill()


def printed(part):
    return server_command("club-config", DOMAIN, part).stdout


@contextmanager
def authority(folder, http, https):
    """Gives its directory's URL, and a context that trusts what it issues."""
    own = issue_certificate(folder)
    dns, names, acme, management = (free_port() for _ in range(4))
    pebble = {
        "listenAddress": f"127.0.0.1:{acme}",
        "managementListenAddress": f"127.0.0.1:{management}",
        "certificate": "chain.pem",
        "privateKey": "key.pem",
        "httpPort": http,
        "tlsPort": https,
    }
    (folder / "pebble.json").write_text(json.dumps({"pebble": pebble}))
    (folder / "authority.pem").write_text(ssl.DER_cert_to_PEM_cert(own.get_ca_certs(binary_form=True)[0]))
    only_dns = ["-http01=", "-https01=", "-tlsalpn01=", "-defaultIPv6=", "-defaultIPv4=127.0.0.1"]
    promptly = {"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"}
    with (
        running(
            folder,
            "pebble-challtestsrv",
            *only_dns,
            f"-dns01=127.0.0.1:{dns}",
            f"-management=127.0.0.1:{names}",
        ),
        running(folder, "pebble", "-config=pebble.json", f"-dnsserver=127.0.0.1:{dns}", **promptly),
    ):
        wait_for(lambda: get(acme, own, "/dir"))
        root = wait_for(lambda: get(management, own, "/roots/0"))[1]
        yield f"https://127.0.0.1:{acme}/dir", ssl.create_default_context(cadata=root.decode())


@pytest.fixture
def club(browser, tmp_path):
    """The three files as printed, with only their paths and ports changed."""
    http, https = free_port(), free_port()
    settings = printed("settings").replace("/var/lib/teahouse", str(tmp_path))
    settings = (
        settings.replace('name = ""', 'name = "鹭江棋牌社"')
        + "[durations]\nbot_pause = 0.05\ntrustee_pause = 0.05"
    )
    (tmp_path / "teahouse.toml").write_text(settings, "utf-8")
    _, serve, *flags = shlex.split(
        re.search("ExecStart=(.*)", printed("unit"))[1].replace("/etc", str(tmp_path))
    )
    assert (serve,) == Server.subcommand
    with Server(tmp_path, *flags) as server, authority(tmp_path, http, https) as (directory, trust):
        (tmp_path / "Caddyfile").write_text(f"""{{
            admin off
            default_bind 127.0.0.1
            http_port {http}
            https_port {https}
            ocsp_stapling off
            cert_issuer acme {{
                dir {directory}
                trusted_roots authority.pem
            }}
        }}\n{printed("caddyfile").replace("127.0.0.1:8765", server.address)}""")

        def certified():
            with trust.wrap_socket(socket.create_connection(("127.0.0.1", https)), server_hostname=DOMAIN):
                return True

        with running(tmp_path, "caddy", "run", "--config", "Caddyfile"):
            wait_for(certified)
            yield server, f"https://{DOMAIN}:{https}/"


def test_the_first_admin_comes_in_over_https_and_plays(club, phone):
    server, url = club
    code = server_command("invite", "--database", server.database).stdout.split()[-1]
    member = phone(server, ignore_https_errors=True)  # the chain has been checked
    response = member.page.goto(f"{url}#/invite/{code}")
    assert response.headers["strict-transport-security"] == "max-age=31536000"
    member.sees("鹭江棋牌社")
    member.page.locator("input[name=name]").fill("掌柜")
    member.tap("进茶馆")
    member.page.locator("a[href='#/register']").first.tap()
    member.page.locator("input[name=new]").fill(PASSWORD)
    member.tap("注册")
    member.sees("密码已保存")

    member.page.locator(".game-card").first.get_by_role("button", name="和机器人玩").tap()
    member.page.locator(".hand").wait_for()
    member.tap("托管")
    member.button("开始").wait_for(timeout=120_000)

    assert server_command("admin", "grant", "掌柜", "--database", server.database).returncode == 0
    member.tap("离开这桌")
    member.page.locator(".game-card").first.wait_for()
    member.page.goto(f"{url}admin#/admin/server")
    member.sees("由代理保管并续期")
    assert member.page.get_by_text(re.compile("代理挡住|备份失败|还没有")).count() == 0
    fits(member, "admin-health-https")
    assert "1 results" in server.audit().stdout
