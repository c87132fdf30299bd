"""The real commands, as real processes on loopback."""

import re
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress

SERVER = [sys.executable, "-m", "teahouse_server"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def wait_for(condition, seconds=30):
    """Gives its first true value. An OSError counts as false."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if value := condition():
                return value
        time.sleep(0.05)
    raise AssertionError(f"not within {seconds} s")


def server_command(*args, stdin=None):
    return subprocess.run(
        [*SERVER, *map(str, args)], input=stdin, capture_output=True, encoding="utf-8", timeout=60
    )


class Server:
    """`teahouse-server serve` on a free port, which it keeps when started again."""

    subcommand = ("serve",)

    def __init__(self, folder, *args, database=None, command=SERVER):
        self.command = command
        self.database = database or folder / "teahouse.db"
        self.log = folder / "server.log"
        self.args = [str(arg) for arg in args]
        self.port = 0
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    @property
    def url(self):
        return f"ws://{self.address}/ws"

    def start(self):
        flags = ["--port", str(self.port), "--database", str(self.database), *self.args]
        command = [*self.command, *self.subcommand, *flags]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, encoding="utf-8")
        try:
            listening = re.search(r":(\d+)/ws", self.process.stdout.readline())
            assert listening, self.log.read_text()
            self._read_invitation()
        except BaseException:  # the test's time limit, for one
            self.kill()
            raise
        self.port = int(listening[1])

    def kill(self):
        self._end(self.process.kill)

    def stop(self):
        """SIGTERM; gives the exit status."""
        return self._end(lambda: self.process.send_signal(signal.SIGTERM))

    @contextmanager
    def locked_out(self):
        """Another program holds its SQLite database."""
        with closing(sqlite3.connect(self.database, isolation_level=None)) as intruder:
            intruder.execute("BEGIN IMMEDIATE")
            yield

    def audit(self):
        return server_command("audit", "--database", self.database)

    def _read_invitation(self):
        """Whatever is wanted of the lines after the first."""

    def _end(self, how):
        if self.process.poll() is None:
            how()
        status = self.process.wait(timeout=20)
        self.process.stdout.close()
        return status


class PartyServer(Server):
    """`teahouse-server party`. Each start sets `guests_link`, `organisers_link` and `printed` anew."""

    subcommand = ("party", "--host", "127.0.0.1", "--no-browser")

    def run_again(self):
        """The same command, while this one is running."""
        return server_command(*self.subcommand, "--port", self.port, "--database", self.database, *self.args)

    def _read_invitation(self):
        self.printed = ""
        while not self.printed.endswith("/organise\n"):
            line = self.process.stdout.readline()
            assert line, self.log.read_text()
            self.printed += line
        self.guests_link, self.organisers_link = party_links(self.printed)


def party_links(printed):
    """The guests' link and the organiser's."""
    return tuple(re.findall(r"^  (http\S+#/\S+)$", printed, re.MULTILINE))
