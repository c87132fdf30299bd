"""The settings that a command runs with, and the commands that print them."""

import argparse
import sys
from importlib.resources import files
from typing import Any

from msgspec.structs import replace

from teahouse_server.app import GAMES
from teahouse_server.net.tls import Certificate
from teahouse_server.settings import load
from teahouse_server.settings.default_rooms import DEFAULT_ROOMS
from teahouse_server.settings.schema import Settings
from teahouse_server.storage.engine.errors import without_password
from teahouse_server.storage.engine.location import is_shared, postgresql_url, sqlite_path

DEFAULTS = Settings()


def settings_of(arguments: argparse.Namespace) -> Settings:
    def given(*names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}

    settings = load.read_file(arguments.config, GAMES, DEFAULT_ROOMS) if arguments.config else DEFAULTS
    first, *others = settings.listeners
    return replace(
        settings,
        listeners=(replace(first, **given("host", "port")), *others),
        **given("database", "advertise"),
    )


def check_config(arguments: argparse.Namespace) -> None:
    settings = settings_of(arguments)
    (postgresql_url if is_shared(settings.database) else sqlite_path)(settings.database)
    for listener in settings.listeners:
        if listener.certificate and (warning := Certificate(listener.certificate, listener.key).warning()):
            print(f"teahouse-server: warning: {warning}", file=sys.stderr)
    sys.stdout.buffer.write(
        load.to_toml(replace(settings, database=without_password(settings.database)), GAMES).encode()
    )  # TOML is UTF-8 in any locale


def print_example(_: argparse.Namespace) -> None:
    sys.stdout.buffer.write(files("teahouse_server.settings").joinpath("example.toml").read_bytes())
