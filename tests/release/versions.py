"""The release and today's code, each reached only through its commands and its public exports."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.checkout import ROOT
from tests.support.real.processes import Server

RELEASE_FOLDER = ROOT / ".venv" / "release"
PATIENCE_S = 90


@dataclass(frozen=True)
class Version:
    programs: Path

    @property
    def python(self):
        """Isolated, so that PYTHONPATH cannot put one version's code in the other's place."""
        return [str(self.programs / "python"), "-I", "-X", "utf8"]

    @property
    def server(self):
        return [*self.python, "-m", "teahouse_server"]

    @property
    def client(self):
        return [*self.python, str(self.programs / "teahouse")]


RELEASE = Version(RELEASE_FOLDER / "bin")
TODAY = Version(Path(sys.executable).parent)


def run(*command, stdin="", status=0, errors=False):
    """Runs a command to its end, and gives its output."""
    done = subprocess.run(
        [*map(str, command)], input=stdin, capture_output=True, encoding="utf-8", timeout=PATIENCE_S
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stderr if errors else done.stdout


@contextmanager
def running(*command):
    """A process in the background. Whatever is left of it, or of those that it started, is killed."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*map(str, command)], **pipes, encoding="utf-8", process_group=0) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


class MeteredServer(Server):
    """A server of either version, with its metrics on a free port and no pause before a fast bot's move."""

    def __init__(self, version, folder, *args, database=None):
        settings = folder / "settings.toml"
        settings.write_text("[metrics]\nenabled = true\nport = 0\n[limits]\nfast_bot_ms = 0\n")
        super().__init__(folder, "--config", settings, *args, database=database, command=version.server)

    def start(self):
        super().start()
        self._metrics_url = None

    def replace_with(self, version):
        """`kill -9`, and then that version on the same database and port."""
        self.kill()
        self.command = version.server
        self.start()

    def metrics_page(self):
        if self._metrics_url is None:
            line = next(line for line in self.process.stdout if "/metrics" in line)
            self._metrics_url = urlsplit(next(word for word in line.split() if "/metrics" in word))
        connection = HTTPConnection(self._metrics_url.netloc, timeout=PATIENCE_S)
        try:
            connection.request("GET", self._metrics_url.path)
            return connection.getresponse().read().decode()
        finally:
            connection.close()

    def metric(self, name):
        samples = (line.split() for line in self.metrics_page().splitlines())
        return next(float(words[1]) for words in samples if words[0] == f"teahouse_{name}")


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, f"waited {PATIENCE_S} s for {what}"
        time.sleep(0.05)
