"""Reading the settings file, and saying exactly what is wrong with it."""

import codecs
import difflib
import ipaddress
import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import tomli_w
from msgspec.inspect import StructType, VarTupleType, type_info
from msgspec.structs import replace

from teahouse_protocol.refusal import Refusal
from teahouse_server.api.validation import check_line
from teahouse_server.settings.schema import Settings
from teahouse_server.table.game_api import Rules
from teahouse_server.table.room import PRIVATE, Durations, Room

T = TypeVar("T")
Toml = dict[str, Any]

LARGEST_FILE_BYTES = 2**20
MOST_ROOMS = 500
LONGEST_ROOM_NAME = 40

_ESCAPED = "a value has a control character; put a Windows path in 'single quotes'"
_TYPE_NAMES = {
    "int": "a whole number",
    "float": "a number",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list",
    "object": "a [table]",
}


class SettingsError(Exception):
    """What is wrong with the settings, and where."""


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
    document = _read_toml(_decode(data))
    _check_keys(document, [*Settings.__struct_fields__, "durations", "games"], "")
    common = {"durations": document.pop("durations", {})}
    _convert(common["durations"], Durations, "durations")
    by_game = _convert(document.pop("games", {}), dict[str, Toml], "games")
    _check_keys(by_game, games, "games")
    for name, shared in by_game.items():
        _check_keys(shared, set(Room.__struct_fields__) - {"id", "game", "name"}, f"games.{name}")
        _room(
            {"id": "any", "game": name, "seats": games[name].usual_seats, **shared},
            games,
            f"games.{name}",
        )

    rooms: dict[str, Room] = {}
    if "rooms" in document:
        listed = _convert(document.pop("rooms"), list[Toml], "rooms")
        for place, own in enumerate(listed, 1):
            game = str(own.get("game"))
            usual = {"seats": games[game].usual_seats if game in games else 0}
            layers = _merge(usual, common, by_game.get(game, {}), own)
            _add_rooms(rooms, layers, games, f"rooms[{place}]")
        if not rooms:
            raise SettingsError("rooms: the list is empty; leave it out for the default rooms")
    else:
        for room in default_rooms:
            layers = _merge(msgspec.to_builtins(room), common, by_game.get(room.game, {}))
            _add_rooms(rooms, layers, games, f"games.{room.game}")
    settings = _convert(document, Settings, "")
    _check_network(settings)
    return replace(settings, rooms=tuple(rooms.values()))


def _check_network(settings: Settings) -> None:
    for proxy in settings.trusted_proxies:
        try:
            ipaddress.ip_network(proxy, strict=False)
        except ValueError:
            raise SettingsError(
                f"trusted_proxies: {proxy!r:.60} is no address or network, such as 10.0.0.0/8"
            ) from None
    for origin in settings.origins:
        if not re.fullmatch(r"\*|null|[A-Za-z][\w+.-]*://[^/\s*]+/?", origin):
            raise SettingsError(f"origins: {origin!r:.60} is not of the form https://play.example.org")
    for place, listener in enumerate(settings.listeners, 1):
        if listener.key and not listener.certificate:
            raise SettingsError(f"listeners[{place}]: a key needs a certificate")
        if not all(text.isprintable() for text in (listener.host, listener.certificate, listener.key)):
            raise SettingsError(f"listeners[{place}]: {_ESCAPED}")
    if not settings.database or not settings.database.isprintable():
        raise SettingsError(f"database: it is empty, or {_ESCAPED}")


def to_toml(settings: Settings, games: Mapping[str, Rules]) -> str:
    """The effective settings, in a form that reads back."""
    document = msgspec.to_builtins(settings)
    for room in document["rooms"]:
        rules = games[room["game"]]
        room["clocks"], room["options"] = (
            {**rules.clocks, **room["clocks"]},
            {**rules.options, **room["options"]},
        )
    return tomli_w.dumps(document)


def _decode(data: bytes) -> str:
    if len(data) > LARGEST_FILE_BYTES:
        raise SettingsError(f"the file is larger than {LARGEST_FILE_BYTES} bytes")
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encodings = ["utf-32"]
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    else:
        # Only GBK's common core: almost any bytes are valid in the rest, which would hide other encodings.
        encodings = ["utf-8-sig", "gb2312"]
    line = 0
    for encoding in encodings:
        try:
            return re.sub("\r\n?", "\n", data.decode(encoding))
        except UnicodeDecodeError as error:
            line = max(line, data[: error.start].count(b"\n") + 1)
    raise SettingsError(
        f"line {line} is not in UTF-8, UTF-16 or common GBK characters; save the file as UTF-8"
    )


def _read_toml(text: str) -> Toml:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise SettingsError("the file is nested too deeply") from None
    except ValueError as error:
        advice = ""
        if where := re.search(r"line (\d+)", str(error)):
            line = text.split("\n")[int(where[1]) - 1]
            if odd := re.search("[“”‘’＝，［］＃\u3000\u00a0\ufeff]", line):
                advice = (
                    f"; it has U+{ord(odd[0]):04X}, where TOML needs plain ASCII quotes, spaces and signs"
                )
            elif "\\" in line:
                advice = "; put a Windows path in 'single quotes'"
        raise SettingsError(f"not valid TOML: {error}{advice}") from None


def _merge(*layers: Toml) -> Toml:
    merged: Toml = {}
    for layer in layers:
        for key, value in layer.items():
            both_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
            merged[key] = _merge(merged[key], value) if both_tables else value
    return merged


def _add_rooms(rooms: dict[str, Room], table: Toml, games: Mapping[str, Rules], where: str) -> None:
    _check_keys(table, [*Room.__struct_fields__, "count"], where)
    count = _convert(table.pop("count", 1), int, f"{where}.count")
    if not 1 <= count <= MOST_ROOMS - len(rooms):
        raise SettingsError(f"{where}.count: must be at least 1, and there can be {MOST_ROOMS} rooms in all")
    room = _room(table, games, where)
    for number in range(1, count + 1):
        copy = {"id": f"{room.id}-{number}", "name": f"{room.name or room.id} {number}"} if count > 1 else {}
        each = _room(table | copy, games, where)
        if each.id == PRIVATE or rooms.setdefault(each.id, each) is not each:
            raise SettingsError(f"{where}.id: {each.id!r} is taken; give each room an id of its own")


def _room(table: Toml, games: Mapping[str, Rules], where: str) -> Room:
    room = _convert(table, Room, where)
    if room.game not in games:
        raise SettingsError(f"{where}.game: there is no game {room.game!r}{_suggest(room.game, games)}")
    rules = games[room.game]
    _check_keys(room.clocks, rules.clocks, f"{where}.clocks")
    _check_keys(room.options, rules.options, f"{where}.options")
    if room.seats not in rules.seat_counts:
        raise SettingsError(
            f"{where}.seats: {room.game} seats {rules.seat_counts[0]} to {rules.seat_counts[-1]}"
        )
    if rules.starts_when_ready and (room.party or room.late_join):
        raise SettingsError(f"{where}: party and late_join are not for {room.game}; remove them")
    try:
        check_line(room.name or room.id, LONGEST_ROOM_NAME)
    except Refusal as refusal:
        raise SettingsError(f"{where}.name: {refusal.message}") from None
    # Without what merely repeats a default, so that spelling one out does not count as a change of room.
    clocks = {name: seconds for name, seconds in room.clocks.items() if seconds != rules.clocks[name]}
    options = {name: value for name, value in room.options.items() if value != rules.options[name]}
    return replace(room, clocks=clocks, options=options)


def _convert(value: object, kind: type[T], where: str) -> T:
    _check_struct_keys(value, type_info(kind), where)
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$")
        path = re.sub(r"\[(\d+)\]", lambda index: f"[{int(index[1]) + 1}]", path)  # people count from 1
        key = f"{where}{path.rstrip('`').replace('[...]', '')}".lstrip(".")
        problem = re.sub(r"`(\w+)`", lambda name: _TYPE_NAMES.get(name[1], name[1]), problem)
        problem = problem.replace("Object missing required field", "needs the key")
        if "regex" in problem:
            problem = "must be 1 to 32 lower-case letters, digits and hyphens"
        elif "enum" in problem:
            problem = f"must be one of {', '.join(map(repr, _choices(kind, path)))}"
        raise SettingsError(f"{key}: {problem[0].lower()}{problem[1:]}") from None


def _choices(kind: type[Any], path: str) -> list[str]:
    for name in path.strip(".`").split("."):
        kind = next(field.type for field in msgspec.structs.fields(kind) if field.name == name)
    return [member.value for member in kind.__members__.values()]


def _check_struct_keys(value: object, kind: object, where: str) -> None:
    if isinstance(kind, VarTupleType) and isinstance(value, list):
        for place, item in enumerate(value, 1):
            _check_struct_keys(item, kind.item_type, f"{where}[{place}]")
    elif isinstance(kind, StructType) and isinstance(value, dict):
        fields = {field.name: field.type for field in kind.fields}
        _check_keys(value, fields, where)
        for key, inner in value.items():
            _check_struct_keys(inner, fields[key], f"{where}.{key}".lstrip("."))


def _check_keys(table: Mapping[str, object], known: Collection[str], where: str) -> None:
    for key in table:
        if key not in known:
            raise SettingsError(
                f"{where + ': ' if where else ''}unknown key {key!r:.60}{_suggest(key, known)}"
            )


def _suggest(given: str, known: Collection[str]) -> str:
    if given in ("host", "port") and "listeners" in known:
        return "; put it under a line that says [[listeners]]"
    if given in Settings.__struct_fields__[:4]:
        return "; put it at the top of the file, before any [table]"
    if close := difflib.get_close_matches(given.lower(), list(known), 1):
        return f"; did you mean {close[0]!r}?"
    return f"; the choices are {', '.join(sorted(known))}" if known else "; there are none to set here"
