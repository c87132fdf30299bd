"""What the server prints when it starts: where it listens, and how to join."""

import shlex
import shutil
import sysconfig

from teahouse_server.net.client_address import is_loopback
from teahouse_server.net.urls import host_and_port, reachable_host, websocket_url
from teahouse_server.settings.schema import Listener, Mode


def invitation(listener: Listener, port: int, mode: Mode) -> str:
    flag = f"--server {host_and_port(reachable_host(listener), port)}"
    if listener.certificate:
        advice = "Players must connect by a name that is in the certificate."
    elif is_loopback(listener.host):
        advice = f"To play on this machine:  {_client_command()} play {flag}\n" + (
            "This is a development server: players can fix the cards and dice."
            if mode.development
            else "To let friends on your network in, start the server with --host 0.0.0.0"
        )
    else:
        advice = (
            f'Friends can join with:  teahouse play {flag}\nor in a clone, with:    make play ARGS="{flag}"'
        )
    return f"Teahouse is listening on {websocket_url(listener, port)}\n{advice}"


def _client_command() -> str:
    """Under `make serve` the client is installed, but not on the PATH."""
    beside = shutil.which("teahouse", path=sysconfig.get_path("scripts"))
    return "teahouse" if shutil.which("teahouse") or not beside else shlex.quote(beside)
