"""`teahouse-server club-config`: the three files that put a server on https, behind Caddy."""

import argparse
import re
import sys
from importlib.resources import files
from string import Template

import idna

PARTS = {
    "settings": "/etc/teahouse.toml",
    "unit": "/etc/systemd/system/teahouse.service",
    "caddyfile": "/etc/caddy/Caddyfile",
}
"""Each has a template in `club_files`, and this place."""


def domain(typed: str) -> str:
    """In ASCII. It may be pasted from a browser's address bar."""
    name = re.sub(r"(?i)^https?://|/$", "", typed.strip())
    try:
        encoded = idna.encode(name, uts46=True).decode().removesuffix(".")
    except idna.IDNAError:
        encoded = ""
    if not re.fullmatch(r".+\.[a-z][a-z0-9-]+", encoded):
        raise argparse.ArgumentTypeError(
            f"{typed!r} is not a domain name such as tea.example.org, with no port or path"
        )
    return encoded


def print_config(arguments: argparse.Namespace) -> None:
    folder = files("teahouse_server.commands") / "club_files"
    texts = [
        f"# {place}\n" + Template((folder / part).read_text("utf-8")).substitute(domain=arguments.domain)
        for part, place in PARTS.items()
        if arguments.part in (None, part)
    ]
    sys.stdout.buffer.write("\n".join(texts).encode())
