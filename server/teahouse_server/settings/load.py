"""Reading a settings file into checked `Settings`, and writing them back."""

import ipaddress
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import tomli_w
from msgspec.structs import replace

from teahouse_server.settings.convert import check_keys, convert
from teahouse_server.settings.database import NOT_A_PATH, is_connection_string
from teahouse_server.settings.errors import SettingsError
from teahouse_server.settings.origins import as_browsers_send
from teahouse_server.settings.rooms import ROOM_SECTIONS, as_settings, read_rooms
from teahouse_server.settings.schema import Settings
from teahouse_server.settings.toml_file import LARGEST_FILE_BYTES, read_toml
from teahouse_server.table.game_api import Rules
from teahouse_server.table.room import Room

__all__ = ["SettingsError", "parse", "read_file", "to_toml"]

_ESCAPED = "a value has a control character; put a Windows path in 'single quotes'"


def read_file(path: Path, games: Mapping[str, Rules], default_rooms: Sequence[Room]) -> Settings:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE_BYTES + 1)
        return parse(data, games, default_rooms).anchored(path.resolve().parent)
    except OSError as error:
        raise SettingsError(f"cannot read {path}: {error.strerror}") from None
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None


def parse(data: bytes, games: Mapping[str, Rules], default_rooms: Sequence[Room]) -> Settings:
    document = read_toml(data)
    check_keys(document, {*Settings.__struct_fields__, *ROOM_SECTIONS}, "")
    rooms = read_rooms(document, games, default_rooms)
    others = {key: value for key, value in document.items() if key not in ROOM_SECTIONS}
    settings = convert(others, Settings, "")
    _check_network(settings)
    return replace(settings, rooms=rooms)


def _check_network(settings: Settings) -> None:
    for proxy in settings.trusted_proxies:
        try:
            ipaddress.ip_network(proxy, strict=False)
        except ValueError:
            raise SettingsError(
                f"trusted_proxies: {proxy!r:.60} is no address or network, such as 10.0.0.0/8"
            ) from None
    for origin in settings.origins:
        if not _is_origin(origin):
            shown = re.sub(r"[^/]*@", "***@", origin)
            raise SettingsError(f"origins: {shown!r:.60} is not of the form https://play.example.org")
    for place, listener in enumerate(settings.listeners, 1):
        if listener.key and not listener.certificate:
            raise SettingsError(f"listeners[{place}]: a key needs a certificate")
        if not all(text.isprintable() for text in (listener.host, listener.certificate, listener.key)):
            raise SettingsError(f"listeners[{place}]: {_ESCAPED}")
    if not settings.database or not settings.database.isprintable():
        raise SettingsError(f"database: it is empty, or {_ESCAPED}")
    if not settings.backups.folder.isprintable() or "://" in settings.backups.folder:
        raise SettingsError(f"backups.folder: it must be a folder on this machine, or {_ESCAPED}")
    if is_connection_string(settings.database):
        raise SettingsError(f"database: {NOT_A_PATH}")


def _is_origin(text: str) -> bool:
    try:
        as_browsers_send(text)
    except ValueError:
        return False
    return re.fullmatch(r"\*|null|[A-Za-z][\w+.-]*://[^/\s*]+/?", text) is not None


def to_toml(settings: Settings, games: Mapping[str, Rules]) -> str:
    """The effective settings, in a form that reads back."""
    document = msgspec.to_builtins(settings) | {"rooms": [as_settings(room) for room in settings.rooms]}
    for room in document["rooms"]:
        rules = games[room["game"]]
        room["clocks"], room["options"] = (
            {**rules.clocks, **room["clocks"]},
            {**rules.options, **room["options"]},
        )
    return tomli_w.dumps(document)
