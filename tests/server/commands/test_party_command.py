"""`teahouse-server party`, as its organiser runs it."""

import errno
import io
import os
import re
import socket
import subprocess
import sys
from contextlib import closing

import pytest
from websockets.sync.client import connect

from teahouse_protocol import pb
from teahouse_protocol.refusal import Refusal
from teahouse_server.accounts import login_codes
from teahouse_server.commands import party, party_start
from teahouse_server.commands.party_banner import Address, print_invitation
from teahouse_server.moderation import roles
from teahouse_server.net import urls
from teahouse_server.net.local_addresses import LocalAddress
from teahouse_server.net.server import CannotServe
from teahouse_server.settings.schema import Listener
from teahouse_server.storage import accounts
from tests.support.real.processes import SERVER, PartyServer, party_links, server_command
from tests.support.real.raw import Raw

LOOPBACK = ("--host", "127.0.0.1", "--port", "0")


def code_in(link):
    return link.split("/")[-2]


def follow(server, link):
    with connect(server.url, proxy=None) as websocket:
        websocket.send(pb.ClientMessage(id=1, login={"code": {"code": code_in(link)}}).SerializeToString())
        while not (reply := pb.ServerMessage.FromString(websocket.recv(timeout=20)).reply).id:
            pass
    return reply


@pytest.mark.slow
def test_a_party_is_made_once_and_carries_on(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    with PartyServer(tmp_path) as server:
        assert re.fullmatch(f"http://{server.address}/#/party/code/[0-9]{{6}}", server.guests_link)
        assert f"  {server.database}\n" in server.printed
        links = [server.organisers_link]
        welcome = follow(server, links[0]).welcome
        assert (welcome.account.name, welcome.account.admin) == ("主持人", True)
        assert follow(server, links[0]).error.code == pb.ERROR_CODE_BAD_LOGIN_CODE
        organiser, guest = Raw(server, welcome.token), Raw(server)
        with closing(organiser.socket), closing(guest.socket):
            guest.ask(join_party={"door_code": server.guests_link[-6:]})
            setup = organiser.ask(get_party={"detail": "DETAIL_ORGANISER"}).party.setup
            assert (setup.name, [table.seats for table in setup.tables]) == ("中秋博饼", [12] * 4)
            assert [prize.quantity for prize in setup.prizes] == [32, 16, 8, 4, 2, 1, 1]
            setup.door_code = "月饼88"
            organiser.ask(administer={"key": "door" * 4, "party": {"set_up": setup}})

        server.kill()
        server.start()
        assert "The same party carries on" in server.printed
        assert server.guests_link == f"http://{server.address}/#/party/code/%E6%9C%88%E9%A5%BC88"
        links.append(server.organisers_link)
        assert follow(server, links[-1]).welcome.account.id == welcome.account.id
        with closing((back := guest.again()).socket):
            assert back.table.table_id == guest.table.table_id

        again = server.run_again()
        assert (again.returncode, again.stderr) == (0, "")
        assert again.stdout.startswith(f"Teahouse is listening on {server.url}\n")
        assert "already running" in again.stdout
        assert party_links(again.stdout)[0] == server.guests_link
        links.append(party_links(again.stdout)[1])
        assert follow(server, links[-1]).welcome.account.id == welcome.account.id
        assert server.stop() == 0
    logs = (
        server.log.read_text("utf-8") + server_command("admin", "log", "--database", server.database).stdout
    )
    assert not [link for link in links if code_in(link) in logs]


@pytest.mark.slow
def test_on_postgresql(tmp_path, shared_url, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    with PartyServer(tmp_path, database=shared_url) as server:
        with closing((guest := Raw(server)).socket):
            guest.ask(join_party={"door_code": server.guests_link[-6:]})
        again = server.run_again()
        assert "already running" in again.stdout
        assert follow(server, party_links(again.stdout)[1]).welcome.account.admin


def test_a_busy_port_gets_its_remedy(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        refused = server_command(*PartyServer.subcommand, "--port", port, "--database", tmp_path / "party.db")
    assert refused.returncode == 1
    assert refused.stderr.startswith(f"teahouse-server: port {port} is in use by another program")
    assert f"close that, or add --port {port + 1}\n" in refused.stderr


@pytest.mark.skipif(
    sys.platform != "linux", reason="it sets XDG_DATA_HOME, and its browser is a shell script"
)
def test_the_browser_gets_the_link_but_not_the_terminal(tmp_path):
    os.mkfifo(seen := tmp_path / "seen")
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho noise; echo noise >&2; echo "$1 ${{TERM:-none}}" > {seen}; exit 1\n')
    browser.chmod(0o700)
    env = {"BROWSER": str(browser), "TERM": "xterm", "XDG_DATA_HOME": str(tmp_path), "PATH": str(tmp_path)}
    with subprocess.Popen(
        [*SERVER, "party", *LOOPBACK],
        env=env | {"PYTHONPATH": os.environ.get("PYTHONPATH", "")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        try:
            opened = seen.read_text()
        finally:
            process.terminate()
        printed = process.stdout.read()
    assert process.returncode == 0
    code = re.fullmatch(r"http://127.0.0.1:\d+/admin#/login/(\w+)/organise none\n", opened)[1]
    assert code not in printed  # a pipe may be recorded
    assert "noise" not in printed
    assert f"  {tmp_path / 'teahouse' / 'party.db'}\n" in printed


def test_a_player_with_the_organisers_name_is_not_made_an_admin(engine):
    with engine.begin() as connection:
        accounts.create_guest(connection, "主持人", "", accounts.Standing.PLAYER, 0)
        party_start.prepare(connection, None, "first", 0)
        assert roles.names(connection) == ["主持人2"]
        roles.set_role(connection, "主持人2", False, 0)
        party_start.prepare(connection, None, "second", 0)
        assert roles.names(connection) == ["主持人2"]
        for code, now in (("first", 0), ("second", 12 * 3600)):
            with pytest.raises(Refusal) as refused:
                login_codes.use(connection, code, "", None, now)
            assert refused.value.code == pb.ERROR_CODE_BAD_LOGIN_CODE
        assert login_codes.use(connection, "second", "", None, 12 * 3600 - 1)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "ascii"])
@pytest.mark.parametrize(
    ("chosen", "page"),
    [
        ("", "http://192.168.1.20:8765/"),
        ("http://10.0.0.7:8765/", "http://10.0.0.7:8765/"),
        ("http://10.0.0.8:8765/", "http://192.168.1.20:8765/"),
        ("http://10.0.0.7:9000/", "http://192.168.1.20:8765/"),
        ("http://[broken/", "http://192.168.1.20:8765/"),
        ("https://tea.example.org/", "https://tea.example.org/"),
    ],
)
def test_the_chosen_address_is_used_while_it_is_this_machines(monkeypatch, chosen, page, encoding):
    found = [LocalAddress("192.168.1.20", "wlan0", False), LocalAddress("10.0.0.7", "eth0", False)]
    monkeypatch.setattr(urls, "local_addresses", lambda: found)
    out = io.TextIOWrapper(io.BytesIO(), encoding)
    party = party_start.Prepared(pb.Party.Setup(page_url=chosen), False, "abc")
    print_invitation(
        Address(Listener("0.0.0.0"), 8765, ""), party, "party.db", out, already_running=False, with_link=True
    )
    out.seek(0)
    printed = out.read()
    assert party_links(printed) == (f"{page}#/party", "http://127.0.0.1:8765/admin#/login/abc/organise")
    assert ("no longer this machine's" in printed) == (chosen not in ("", page))
    assert ("主持人" in printed) == (encoding != "ascii")


def test_a_server_on_loopback_is_noticed_where_the_system_lets_both_listen(monkeypatch):
    def as_on_windows(address, family):
        if address == ("127.0.0.1", 9):
            raise OSError(errno.EADDRINUSE, "in use")
        return io.BytesIO()

    monkeypatch.setattr(socket, "create_server", as_on_windows)
    with pytest.raises(CannotServe, match="port 9 is in use"):
        party._check_port_is_free(Listener(host="0.0.0.0", port=9))
