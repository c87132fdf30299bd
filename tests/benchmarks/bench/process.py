"""A server as a process on one core, and what the operating system says that it uses."""

import os
import re
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from tests.benchmarks.bench.players.wire import PATIENCE_S, Failure


def _family(pid):
    yield pid
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(FileNotFoundError, ProcessLookupError):  # the thread has just ended
            for child in listing.read_text().split():
                yield from _family(int(child))


def _stats(parent):
    """The fields of /proc/PID/stat, numbered as in proc(5), for a process and those under it."""
    for pid in _family(parent):
        try:
            yield dict(enumerate(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split(), 3))
        except (FileNotFoundError, ProcessLookupError):  # a child may have just ended
            if pid == parent:
                raise


class Process:
    def __init__(self, command, core, log, wrapper=(), environment=None):
        self.pid = 0
        """The server's own, so that a wrapper's work is not counted."""
        self.log = log
        self._command = [str(word) for word in command]
        self._core = core
        self._wrapper = wrapper
        self._environment = os.environ | {"NODE_ENV": "production"} | (environment or {})
        self._child = None

    def start(self):
        with self.log.open("wb") as log:
            self._child = subprocess.Popen(
                [*self._wrapper, *self._command],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self._environment,
                preexec_fn=lambda: os.sched_setaffinity(0, {self._core}),
            )
        self.pid = self._child.pid
        deadline = time.monotonic() + 2 * PATIENCE_S
        while b"is listening" not in self.log.read_bytes():
            if self._child.poll() is not None or time.monotonic() > deadline:
                raise Failure("the server did not start")
            time.sleep(0.005)
        for pid in _family(self._child.pid):
            if Path(f"/proc/{pid}/cmdline").read_text().split("\0")[1:-1] == self._command[1:]:
                self.pid = pid

    def cpu_s(self):
        """User and system time of every thread, and of children living or dead."""
        ticks = sum(int(stat[field]) for stat in _stats(self.pid) for field in (14, 15, 16, 17))
        return ticks / os.sysconf("SC_CLK_TCK")

    def written_bytes(self):
        """What every thread has sent on its way to the disk, in the kernel's whole pages.

        `wchar` would miss the rest of a page that is partly written, and count writes to pipes and sockets.
        """
        return int(re.search(r"^write_bytes: (\d+)", Path(f"/proc/{self.pid}/io").read_text(), re.M)[1])

    def resident_kib(self):
        return sum(int(stat[24]) for stat in _stats(self.pid)) * os.sysconf("SC_PAGE_SIZE") / 1024

    def kill(self):
        self._end(signal.SIGKILL)

    def stop(self):
        """Gently if there is a wrapper, which may have a profile to write."""
        self._end(signal.SIGTERM if self._wrapper else signal.SIGKILL)

    def _end(self, how):
        if self._child is None or self._child.poll() is not None:
            return
        with suppress(ProcessLookupError):
            os.kill(self.pid, how)
        try:
            self._child.wait(PATIENCE_S)
        except subprocess.TimeoutExpired:
            for pid in list(_family(self._child.pid)):
                os.kill(pid, signal.SIGKILL)
            self._child.wait()
