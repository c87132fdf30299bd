"""Running `teahouse` against a real server."""

import json
import subprocess
import sys
from contextlib import contextmanager

from tests.support.real.processes import Server

PASSWORD = "jasmine tea\n"


def with_settings(folder, text):
    (folder / "t.toml").write_text(text)
    return Server(folder, "--config", folder / "t.toml")


@contextmanager
def loading(flags, *more, **options):
    command = [sys.executable, "-m", "teahouse_command", "load", "--json", *flags.split(), *map(str, more)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def outcome(process):
    output, errors = process.communicate(timeout=90)
    return process.returncode, json.loads(output or "null"), errors


def load(flags, *more, **options):
    with loading(flags, *more, **options) as process:
        return outcome(process)
