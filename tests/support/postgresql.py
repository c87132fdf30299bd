"""A private PostgreSQL, on loopback, for whatever needs one."""

import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.real.processes import free_port

on_both_databases = pytest.mark.parametrize("engine", ["sqlite", "postgresql"], indirect=True)


def find_programs():
    """The folder that holds initdb: on the PATH, or where Debian puts it."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


class Postgres:
    def __init__(self, *, durable=False):
        self.folder = Path(tempfile.mkdtemp(prefix="teahouse-postgres-"))
        # It refuses to run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self.folder, self._user)
        self.port = free_port()
        self._options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync={'on' if durable else 'off'}"
        self._numbers = itertools.count()

    def __enter__(self):
        self._run(
            "initdb", "-D", "data", "-U", "tea", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"
        )
        self.start()
        return self

    def __exit__(self, *_):
        self.stop("immediate")
        shutil.rmtree(self.folder)

    @property
    def pid(self):
        return int((self.folder / "data" / "postmaster.pid").read_text().split()[0])

    def start(self):
        self._run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", self._options)

    def stop(self, mode):
        self._run("pg_ctl", "stop", "-w", "-D", "data", "-m", mode)

    def new_database(self, like=None):
        name = f"tea{next(self._numbers)}"
        template = like.rpartition("/")[2] if like else "template1"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "tea", "-T", template, name)
        return f"postgresql://tea@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *args):
        command = [find_programs() / program, *args]
        subprocess.run(
            command, cwd=self.folder, user=self._user, check=True, stdout=subprocess.DEVNULL, timeout=60
        )
