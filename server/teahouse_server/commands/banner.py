"""What the server prints when it starts: where it listens, and how to join."""

import re
import shlex
import shutil
import sys
import sysconfig

from teahouse_server.net.client_address import is_loopback
from teahouse_server.net.urls import (
    candidate_addresses,
    host_and_port,
    page_url,
    reachable_host,
    websocket_url,
)
from teahouse_server.settings.schema import Listener, Mode

_SCAN = 'Join the same Wi-Fi and scan with the camera. In WeChat, choose "Open in Browser".'
_SCAN_IN_CHINESE = "连上同一个 Wi-Fi，用手机相机扫码；用微信扫码时，请选「在浏览器打开」。"


def invitation(listener: Listener, port: int, mode: Mode) -> str:
    flag = f"--server {host_and_port(reachable_host(listener), port)}"
    if listener.certificate:
        advice = "Players must connect by a name that is in the certificate."
    elif is_loopback(listener.host):
        advice = f"To play on this machine:  {_play_command(flag)}\n" + (
            "This is a development server: players can fix the cards and dice."
            if mode.development
            else "To let friends on your network in, start the server with --host 0.0.0.0"
        )
    else:
        advice = (
            f'Friends can join with:  teahouse play {flag}\nor in a clone, with:    make play ARGS="{flag}"'
        ) + _other_addresses(listener, port)
    return f"Teahouse is listening on {websocket_url(listener, port)}\n{advice}"


def link_for_phones(listener: Listener, port: int) -> str | None:
    if listener.certificate or is_loopback(listener.host):
        return None
    return page_url(listener, port, reachable_host(listener))


def page_invitation(listener: Listener, port: int, encoding: str) -> str:
    if listener.certificate:
        return f"In a browser, open {page_url(listener, port, 'NAME')} with such a name."
    if (link := link_for_phones(listener, port)) is None:
        return f"To play in a browser:  {page_url(listener, port, listener.host)}"
    lines = ["", f"On a phone or in any browser, open:  {link}", _SCAN]
    if can_encode(_SCAN_IN_CHINESE, encoding):
        lines.append(_SCAN_IN_CHINESE)
    return "\n".join(lines)


def can_encode(text: str, encoding: str) -> bool:
    return text.encode(encoding, "replace").decode(encoding) == text


def _other_addresses(listener: Listener, port: int) -> str:
    lines = [
        f"\n  --server {host_and_port(each.host, port)}  ({each.adapter})"
        for each in candidate_addresses(listener)[1:]
    ]
    return "\nIf they cannot connect, this machine's other addresses are:" + "".join(lines) if lines else ""


def _play_command(flag: str) -> str:
    """Under `make serve` the client is installed, but not on the PATH."""
    beside = shutil.which("teahouse", path=sysconfig.get_path("scripts"))
    program = "teahouse" if shutil.which("teahouse") or not beside else beside
    return command_line(program, f"play {flag}", sys.platform)


def command_line(program: str, arguments: str, platform: str) -> str:
    """Quoted for that platform's shell."""
    if platform != "win32":
        return f"{shlex.quote(program)} {arguments}"
    if re.fullmatch(r"[\w\\:.~-]+", program):
        return f"{program} {arguments}"
    return f'"{program}" {arguments}\nor in PowerShell:         & "{program}" {arguments}'
