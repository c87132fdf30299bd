"""The server on this machine that `teahouse play` uses when given no other: joined, or else started."""

import asyncio
import subprocess
import sys
from pathlib import Path
from time import monotonic

from filelock import FileLock, Timeout

from teahouse_client.errors import BadAddress, Unreachable
from teahouse_client.net.dial import OpenSocket, dial, server_url
from teahouse_terminal.i18n import Say

START_TIMEOUT_S = 60
MAX_STARTS = 3  # one may fail only because the last server has not quite let go of the database
MAX_LOG_BYTES = 1 << 20
_DIAL_TIMEOUT_S = 3
_POLL_S = 0.05


class LocalServer:
    def __init__(self, data: Path) -> None:
        self._data = data
        self._address = data / "local.address"
        self._log = data / "local.log"
        self._starting = FileLock(data / "local.starting", mode=0o600)
        self._process: subprocess.Popen[bytes] | None = None

    async def dial(self, redirect: str = "") -> OpenSocket:
        """Also serves for reconnecting, so a local server that dies is started again. It never redirects."""
        deadline = monotonic() + START_TIMEOUT_S
        starts = 0
        try:
            while monotonic() < deadline:
                our_turn = self._take_turn()  # first, or another's start could finish unseen in between
                if socket := await self._join():
                    return socket
                if our_turn and (self._process is None or self._process.poll() is not None):
                    if starts == MAX_STARTS:
                        raise Unreachable(Say.LOCAL_FAILED(cause=self._last_log_line(), log=self._log))
                    await asyncio.sleep(starts / 2)
                    self._start()
                    starts += 1
                await asyncio.sleep(_POLL_S)
        finally:
            self._starting.release(force=True)
        raise Unreachable(Say.LOCAL_SILENT(seconds=START_TIMEOUT_S, log=self._log))

    def _take_turn(self) -> bool:
        try:
            self._starting.acquire(timeout=0)
        except Timeout:
            return False
        return True

    async def _join(self) -> OpenSocket | None:
        try:
            return await dial(server_url(self._address.read_text(encoding="ascii")), _DIAL_TIMEOUT_S)
        except (OSError, UnicodeError, BadAddress, Unreachable):
            return None  # no file, or one left by a server that was killed

    def _start(self) -> None:
        command = [sys.executable, "-m", "teahouse_server", "serve", "--port", "0"]
        command += ["--database", str(self._data / "local.db"), "--local", str(self._address)]
        # Detached, so that neither Ctrl-C nor this player's leaving ends the other players' games.
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        overgrown = self._log.exists() and self._log.stat().st_size > MAX_LOG_BYTES
        with self._log.open("wb" if overgrown else "ab") as log:
            self._process = subprocess.Popen(
                command,
                cwd=self._data,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                creationflags=flags,
            )

    def _last_log_line(self) -> str:
        return self._log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
