"""The temporary server of a run that names no other."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from teahouse_load.plan import CannotRun


@contextmanager
def temporary_server() -> Iterator[str]:
    """Returns its URL. Afterwards the server and its database are gone."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
    with TemporaryDirectory(prefix="teahouse-load-", ignore_cleanup_errors=True) as folder:
        command = [sys.executable, "-m", "teahouse_server", "serve", "--load-test", "--port", "0"]
        log = Path(folder, "server.log")
        with (
            log.open("wb") as errors,
            subprocess.Popen(
                [*command, "--database", str(Path(folder, "load.db"))],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,  # it must outlast Ctrl-C, for the wind-down
                creationflags=flags,
            ) as process,
        ):
            try:
                assert process.stdout is not None
                if not (url := re.search(rb"ws://\S+", process.stdout.readline())):
                    process.wait()
                    cause = log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
                    raise CannotRun(f"the temporary server did not start: {cause}")
                yield url[0].decode()
            finally:
                process.kill()
