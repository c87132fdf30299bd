"""Real nodes whose link to PostgreSQL goes silent, with their time limits cut short."""

import subprocess
import sys

import pytest
from websockets.exceptions import ConnectionClosed

from teahouse_protocol import pb
from teahouse_server.storage import database
from teahouse_server.storage.engine import interruption
from teahouse_server.storage.engine.errors import UnusableDatabase
from tests.support.real.processes import Server
from tests.support.real.proxy import Proxy
from tests.support.real.raw import Raw


def server_with(give_up_after_s):
    script = f"""
from teahouse_server import app
from teahouse_server.commands import main
from teahouse_server.net import server
from teahouse_server.storage.engine import group_commit
app.LONG_OUTAGE_S, group_commit.STALL_S, server.STOP_WAIT_S = {give_up_after_s}, 0.5, 0.5
main.main()"""
    return [sys.executable, "-c", script]


def close_code(client):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            client.read()
    return closed.value.rcvd.code


@pytest.mark.slow
def test_a_stalled_node_sends_its_clients_away(shared_url, tmp_path):
    with Proxy(shared_url) as proxy, Server(tmp_path, database=proxy.url, command=server_with(1)) as node:
        client = Raw(node)
        proxy.go_silent()
        assert close_code(client) == pb.CLOSE_CODE_RESTARTING
        assert node.stop() == 0
    assert "Traceback" not in node.log.read_text()


@pytest.mark.slow
def test_a_stalled_node_stops_on_sigterm(shared_url, tmp_path):
    with Proxy(shared_url) as proxy, Server(tmp_path, database=proxy.url, command=server_with(999)) as node:
        client = Raw(node)
        proxy.go_silent()
        assert node.stop() == 0
        assert close_code(client) == pb.CLOSE_CODE_RESTARTING
    assert "Traceback" not in node.log.read_text()


@pytest.mark.parametrize("statement", [b"pg_catalog.version", b"version_num"])
def test_opening_a_stalled_database_ends(shared_url, monkeypatch, statement):
    monkeypatch.setattr(interruption, "START_WAIT_S", 0.5)
    with (
        Proxy(shared_url, statement) as proxy,
        pytest.raises(UnusableDatabase, match=r"gave no answer in 0\.5 s"),
        database.for_server(proxy.url),
    ):
        pass


@pytest.mark.slow
def test_joining_through_a_stalled_link_ends(shared_url):
    with Proxy(shared_url, b"INSERT INTO nodes") as proxy:
        command = [*server_with(1), "serve", "--port", "0", "--database", proxy.url]
        ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 1
    assert ended.stderr.endswith("the database cannot be written; the log above says why\n")
