"""Node, for the TypeScript package and its example."""

import os
import subprocess

import pytest

from tests.support.checkout import ROOT, require_program, unavailable

EXAMPLE = ROOT / "protocol" / "examples" / "javascript"


@pytest.fixture(scope="module")
def node():
    program = require_program("node")
    if not (EXAMPLE / "node_modules" / "teahouse-client" / "dist").is_dir():
        unavailable("The TypeScript package needs `make typescript`")

    def run(*args, cwd=EXAMPLE, **env):
        return subprocess.run(
            [program, *args], cwd=cwd, env=os.environ | env, capture_output=True, encoding="utf-8", timeout=90
        )

    return run
