"""Node, for the JavaScript example."""

import subprocess

import pytest

from tests.support.checkout import ROOT, require_program, unavailable

EXAMPLE = ROOT / "protocol" / "examples" / "javascript"


@pytest.fixture(scope="module")
def node():
    program = require_program("node")
    if not (EXAMPLE / "node_modules" / "protobufjs").is_dir():
        unavailable("The JavaScript example needs `npm install` in protocol/examples/javascript")

    def run(*args):
        command = [program, "--experimental-websocket", *args]
        return subprocess.run(command, cwd=EXAMPLE, capture_output=True, encoding="utf-8", timeout=60)

    return run
