"""The ways into the page and out of it: TLS, the QR code, `play --web`, and verifying its records."""

import asyncio
import io
import json
import os
import re
import signal
import subprocess
import sys
from functools import partial

import pyte
import pytest
import segno
from google.protobuf.json_format import MessageToDict

from teahouse_client import connect
from teahouse_command import main
from teahouse_server.commands.banner import page_invitation
from teahouse_server.commands.qr_code import print_qr_code
from teahouse_server.commands.serve import LOCAL_LINGER_S
from teahouse_server.settings.schema import Listener
from teahouse_terminal.browser import page_of
from tests.support.real.commands import with_settings
from tests.support.real.tls import get, issue_certificate
from tests.support.real.wire import PAGE
from tests.support.world import deal, play_out


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TEAHOUSE_HOME", str(tmp_path / "home"))


def test_the_page_is_served_over_tls(tmp_path):
    trust = issue_certificate(tmp_path)
    with with_settings(tmp_path, '[[listeners]]\ncertificate = "chain.pem"\nkey = "key.pem"') as server:
        assert get(server.port, trust, "/")[:2] == (200, PAGE.by_path["/"].plain)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "ascii"])
def test_the_qr_code_is_black_on_white_in_any_encoding(monkeypatch, encoding):
    for name, value in {"TERM": "xterm-256color", "NO_COLOR": "1", "COLUMNS": "80"}.items():
        monkeypatch.setenv(name, value)
    link, terminal = "http://192.168.1.23:8765/", io.TextIOWrapper(io.BytesIO(), encoding, newline="\r\n")
    terminal.isatty = lambda: True
    print_qr_code(link, terminal)
    pyte.Stream(screen := pyte.Screen(80, 40)).feed(terminal.buffer.getvalue().decode(encoding))
    expected = [["000000" if dark else "ffffff" for dark in row] for row in segno.make_qr(link).matrix_iter()]

    def colour(x, y):
        if encoding != "utf-8":
            return screen.buffer[y][2 * x].bg
        cell = screen.buffer[y // 2][x]
        return cell.fg if y % 2 and cell.data == "▄" else cell.bg

    assert [[colour(x, y) for x in range(len(expected))] for y in range(len(expected))] == expected
    text = page_invitation(Listener(host="192.168.1.23"), 8765, encoding)
    assert (link in text, "在浏览器打开" in text) == (True, encoding != "ascii")


@pytest.mark.slow
def test_play_web_opens_a_login_link_and_keeps_the_local_server(tmp_path):
    async def follow(address, code):
        await asyncio.sleep(LOCAL_LINGER_S + 1)
        async with await connect(address) as client:
            return (await client.log_in_with_code(code)).account.name

    command = [
        sys.executable,
        "-m",
        "teahouse_command",
        "play",
        "--web",
        "--name",
        "Ada",
        "--room",
        "bobing-2",
    ]
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    environment = {**os.environ, "BROWSER": "echo opened %s"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, encoding="utf-8", env=environment, preexec_fn=heed_ctrl_c
    ) as play:
        try:
            opened = next(line for line in play.stdout if "opened" in line)
            link = re.search(r"opened http://(.+)/#/login/(\w+)/room/bobing-2$", opened)
            assert asyncio.run(follow(*link.groups())) == "Ada"
        finally:
            play.send_signal(signal.SIGINT)
    assert play.returncode == 130


def test_the_page_is_beside_the_websocket():
    assert page_of("wss://tea.example/tea/ws") == "https://tea.example/tea/"


def test_play_web_refuses_what_it_cannot_honour(capsys):
    assert main.main(["play", "--web", "--watch", "--lang", "en"]) == 1
    assert "--watch does not go with --web" in capsys.readouterr().err


def test_a_browsers_record_is_verified_with_no_server(world, tmp_path, capsys):
    result, path = play_out(deal(world)), tmp_path / "teahouse-1-1.json"
    seen = {"seedHash": result.game.seed_hash.hex(), "seat": 1, "entropy": "", "drawerBefore": 0}

    def verify(record):
        path.write_text(record if isinstance(record, str) else json.dumps(record))
        return main.main(["verify", str(path), "--lang", "en"]), capsys.readouterr().err

    whole = MessageToDict(result)
    for receipt, status in ((seen, 0), (None, 3)):
        assert verify({"result": whole, "receipt": receipt}) == (status, "")
    for change in ({"seedHash": "00" * 32}, {"entropy": "ab"}):
        status, error = verify({"result": whole, "receipt": seen | change})
        assert (status, "no saved game" in error) == (1, False)
    bad_receipt = {"result": whole, "receipt": seen | {"entropy": "xyz"}}
    for bad in ("{", "[]", {}, {"result": {}}, {"result": {"game": 3}}, {"result": {"seed": 3}}, bad_receipt):
        status, error = verify(bad)
        assert (status, "is no saved game" in error) == (1, True)
