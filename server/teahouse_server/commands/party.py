"""`teahouse-server party`: a server with a party ready to join, or a new link to one that is running."""

import errno
import hashlib
import os
import secrets
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from threading import Thread
from typing import TextIO

import msgspec
import platformdirs
from filelock import FileLock, Timeout

from teahouse_server.accounts import login_codes
from teahouse_server.commands import party_start
from teahouse_server.commands.party_banner import Address, organisers_link, print_invitation
from teahouse_server.commands.serve import serve
from teahouse_server.net.server import CannotServe, Server
from teahouse_server.net.urls import own_host
from teahouse_server.runtime.output import in_background
from teahouse_server.settings.schema import Listener, Mode, Settings
from teahouse_server.storage import database
from teahouse_server.storage.engine.errors import explained, without_password
from teahouse_server.storage.engine.location import is_shared, postgresql_url, sqlite_path


def default_database() -> Path:
    """Not in the current folder, so that the party is found again from any window."""
    return platformdirs.user_data_path("teahouse", appauthor=False) / "party.db"


def run_party(settings: Settings, mode: Mode, *, open_browser: bool) -> None:
    """While it runs, it holds a lock, and a file beside the lock says where it listens."""
    _check_settings(settings)
    address_file = _address_file(settings.database)
    lock = FileLock(f"{address_file}.lock", mode=0o600)
    with explained(address_file, f"write in the folder {address_file.parent} (see --database)"):
        address_file.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            pass
        else:
            address_file.unlink(missing_ok=True)
    if not lock.is_locked:
        _invite_again(settings.database, address_file, open_browser)
        return

    async def announce(server: Server) -> None:
        context = server.context
        code = login_codes.new_code(context.random_bytes)
        party = await context.store.run(party_start.prepare, context.node.id, code, context.epoch())
        address = Address(settings.listeners[0], server.port_numbers[0], settings.advertise)
        with explained(address_file, f"write {address_file}"):
            address_file.write_bytes(msgspec.json.encode(address))
        in_background(sys.stdout, partial(_invite, address, party, settings.database, open_browser, False))
        if open_browser:
            _open_in_browser(organisers_link(address, party))

    try:
        _check_port_is_free(settings.listeners[0])
        serve(settings, mode, announce=announce)
    finally:
        address_file.unlink(missing_ok=True)
        lock.release()


def _check_settings(settings: Settings) -> None:
    if not settings.serve_page:
        raise CannotServe("a party needs the page; take `serve_page = false` out of the settings")
    if settings.listeners[0].certificate and not settings.advertise:
        raise CannotServe(
            "with a certificate, the links need a name that is in it; give --advertise wss://NAME:PORT/ws"
        )


def _check_port_is_free(listener: Listener) -> None:
    """The likeliest mistake, so it is explained in both languages. The server explains the others."""
    family = socket.AF_INET6 if ":" in listener.host else socket.AF_INET
    try:
        # Windows and macOS let a server have every address but the one that another holds, which would then
        # be sent the organiser's link.
        for host in (own_host(listener), listener.host):
            socket.create_server((host, listener.port), family=family).close()
    except (OSError, TypeError, ValueError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            flag = f"--port {listener.port % 65_535 + 1}"
            raise CannotServe(
                f"port {listener.port} is in use by another program, perhaps another Teahouse;"
                f" close that, or add {flag}\n"
                f"端口 {listener.port} 已被别的程序占用，也可能是另一个 Teahouse。"
                f"请关掉它，或在命令后加上 {flag}"
            ) from None


def _address_file(location: str) -> Path:
    if is_shared(location):
        name = hashlib.sha256(str(postgresql_url(location)).encode()).hexdigest()[:16]
        return platformdirs.user_state_path("teahouse", appauthor=False) / f"{name}.party"
    return Path(f"{sqlite_path(location).resolve()}.party")


def _invite_again(location: str, address_file: Path, open_browser: bool) -> None:
    try:
        address = msgspec.json.decode(address_file.read_bytes(), type=Address)
    except (OSError, msgspec.DecodeError):
        raise CannotServe(
            "the party is starting or stopping in another window; try again in a moment\n"
            "活动正在另一个窗口里启动或停止，请稍后再试"
        ) from None
    code = login_codes.new_code(secrets.token_bytes)
    with database.for_command(location, write=True) as connection:
        party = party_start.prepare(connection, None, code, int(time.time()))
    if sys.stdout is not None:  # or it was started with it closed
        _invite(address, party, location, open_browser, True, sys.stdout)
    if open_browser:
        _open_in_browser(organisers_link(address, party))


def _invite(
    address: Address,
    party: party_start.Prepared,
    location: str,
    open_browser: bool,
    running: bool,
    out: TextIO,
) -> None:
    shown = without_password(location) if is_shared(location) else str(sqlite_path(location).resolve())
    with_link = out.isatty() or not open_browser
    print_invitation(address, party, shown, out, already_running=running, with_link=with_link)


def _open_in_browser(link: str) -> None:
    """Away from the terminal, and without TERM, which would let `webbrowser` choose a text-mode browser."""
    try:
        opener = subprocess.Popen(
            [sys.executable, "-I", "-m", "webbrowser", link],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={name: value for name, value in os.environ.items() if name != "TERM"},
            start_new_session=True,  # so Ctrl-C here does not close the browser
        )
    except OSError:  # the link has been printed
        return
    Thread(target=opener.wait, daemon=True).start()
