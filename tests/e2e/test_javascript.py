"""The JavaScript example, under Node, against the real server."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.e2e.processes import Server

EXAMPLE = Path(__file__).parents[2] / "protocol" / "examples" / "javascript"


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="module")
def node():
    program = shutil.which("node")
    if not program:
        unavailable("The JavaScript example needs Node 20.11 or later")
    if not (EXAMPLE / "node_modules" / "protobufjs").is_dir():
        unavailable("The JavaScript example needs `npm install` in protocol/examples/javascript")

    def run(*args):
        command = [program, "--experimental-websocket", *args]
        return subprocess.run(command, cwd=EXAMPLE, capture_output=True, encoding="utf-8", timeout=60)

    return run


@pytest.fixture(scope="module")
def server(node, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("javascript")) as server:
        yield server


@pytest.mark.parametrize("room", ["doudizhu-3", "doudizhu-4"])
def test_it_plays_resumes_and_verifies_a_deal(node, server, room):
    played = node("main.js", server.url, room)
    assert played.returncode == 0, played.stdout + played.stderr
    assert re.fullmatch(
        r"Logged in as (.+)\n"
        r"Dropping the link with a move in flight\n"
        r"Link lost \(1006\); redialling\n"
        r"Logged in as \1\n"
        r"Sent again, the move was accepted as update \d+\n"
        r"The kept table equalled [1-9]\d* fresh snapshots\n"
        r"Deal \d+-1 verified: ENDING_PLAYED, score -?\d+\n",
        played.stdout,
    ), played.stdout


def test_a_refusal_is_a_failure(node, server):
    played = node("main.js", server.url, "mahjong")
    assert played.returncode == 1
    assert "ERROR_CODE_NO_SUCH_ROOM" in played.stderr


def test_its_own_tests_pass(node):
    tested = node("example.test.js")
    assert tested.returncode == 0, tested.stdout + tested.stderr
