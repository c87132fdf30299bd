"""Node and the peers' packages, installed under .venv on first use."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from tests.benchmarks.bench.players.wire import Failure

PEERS = Path(__file__).parent / "peers"
VENV = Path(__file__).parents[3] / ".venv"
INSTALLED = VENV / "peers"
MAJOR = 22


def _version(node):
    return subprocess.check_output([node, "--version"], text=True).strip().removeprefix("v")


def _install(what, command, **options):
    print(f"Installing {what} under .venv (first use only)...", file=sys.stderr)
    try:
        subprocess.run(command, stdout=sys.stderr, check=True, **options)
    except (OSError, subprocess.CalledProcessError) as fault:
        raise Failure(f"cannot install {what}: {fault}") from None


@cache
def executable():
    own = VENV / "node/bin/node"
    for node in (shutil.which("node"), shutil.which(own)):
        if node and int(_version(node).split(".")[0]) >= MAJOR:
            return Path(node)
    if not shutil.which("micromamba"):
        raise Failure(
            f"the Node peers need Node {MAJOR} or later, or micromamba to install it, on PATH; "
            "to do without them, pass --servers teahouse,autobahn"
        )
    create = ["micromamba", "create", "--quiet", "--yes", "--prefix", VENV / "node"]
    _install(f"Node {MAJOR}", [*create, "-c", "conda-forge", f"nodejs={MAJOR}"])
    return own


def _install_peers():
    node, wanted, stamp = executable(), (PEERS / "package.json").read_text(), INSTALLED / ".installed"
    if not stamp.exists() or stamp.read_text() != wanted:
        INSTALLED.mkdir(parents=True, exist_ok=True)
        shutil.copy(PEERS / "package.json", INSTALLED)
        _install(
            "the Node peers",
            ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"],
            cwd=INSTALLED,
            env=os.environ | {"PATH": f"{node.parent}{os.pathsep}{os.environ['PATH']}"},
        )
        stamp.write_text(wanted)


def command(script):
    """Runs a copy of the script, beside the packages that it imports."""
    _install_peers()
    return [executable(), shutil.copy(PEERS / script, INSTALLED)]


def versions():
    _install_peers()
    found = {"Node": _version(executable())}
    for name in json.loads((PEERS / "package.json").read_text())["dependencies"]:
        found[name] = json.loads((INSTALLED / "node_modules" / name / "package.json").read_text())["version"]
    return found
