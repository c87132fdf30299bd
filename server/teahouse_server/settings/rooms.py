"""The rooms of a settings file. A room's own keys override its game's, which override `[durations]`."""

from collections.abc import Mapping, Sequence

import msgspec
from msgspec.structs import replace

from teahouse_protocol import party, tournament
from teahouse_protocol.refusal import Refusal
from teahouse_server.settings.convert import check_keys, convert, suggest
from teahouse_server.settings.errors import SettingsError
from teahouse_server.settings.toml_file import Toml
from teahouse_server.table.game_api import Rules
from teahouse_server.table.room import PRIVATE, Durations, Policies, Room, Stakes
from teahouse_server.validation import clean_line

ROOM_SECTIONS = ("durations", "games", "rooms")
PARTY_POLICIES = Policies(
    begun_by_admin=True, no_escapes=True, absent_play_on=True, trustee_for_absent=True, auto_play_allowed=True
)
"""What `party = true` stands for."""
_KEYS = {*Room.__struct_fields__, "party"} - {"policies"}
MOST_ROOMS = 500
LONGEST_ROOM_NAME = 40
LARGEST_SCORE = 2**31 - 1
"""What a result's fields hold."""


def read_rooms(document: Toml, games: Mapping[str, Rules], default_rooms: Sequence[Room]) -> tuple[Room, ...]:
    common = {"durations": document.get("durations", {})}
    convert(common["durations"], Durations, "durations")
    by_game = _game_sections(document, games)
    rooms: dict[str, Room] = {}
    if "rooms" in document:
        listed = convert(document["rooms"], list[Toml], "rooms")
        for place, own in enumerate(listed, 1):
            game = str(own.get("game"))
            usual = {"seats": games[game].usual_seats if game in games else 0}
            layers = _merge(usual, common, by_game.get(game, {}), own)
            _add_rooms(rooms, layers, games, f"rooms[{place}]")
        if not rooms:
            raise SettingsError("rooms: the list is empty; leave it out for the default rooms")
    else:
        for room in default_rooms:
            layers = _merge(as_settings(room), common, by_game.get(room.game, {}))
            _add_rooms(rooms, layers, games, f"games.{room.game}")
    return tuple(rooms.values())


def as_settings(room: Room) -> Toml:
    table: Toml = msgspec.to_builtins(room) | {"party": room.policies == PARTY_POLICIES}
    del table["policies"]
    return table


def _game_sections(document: Toml, games: Mapping[str, Rules]) -> dict[str, Toml]:
    """What `[games.NAME]` sets for every room of a game, checked by making a room of it."""
    by_game = convert(document.get("games", {}), dict[str, Toml], "games")
    check_keys(by_game, games, "games")
    for name, shared in by_game.items():
        check_keys(shared, _KEYS - {"id", "game", "name"}, f"games.{name}")
        _room(
            {"id": "any", "game": name, "seats": games[name].usual_seats, **shared},
            games,
            f"games.{name}",
        )
    return by_game


def _merge(*layers: Toml) -> Toml:
    merged: Toml = {}
    for layer in layers:
        for key, value in layer.items():
            both_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
            merged[key] = _merge(merged[key], value) if both_tables else value
    return merged


def _add_rooms(rooms: dict[str, Room], table: Toml, games: Mapping[str, Rules], where: str) -> None:
    check_keys(table, [*_KEYS, "count"], where)
    count = convert(table.pop("count", 1), int, f"{where}.count")
    if not 1 <= count <= MOST_ROOMS - len(rooms):
        raise SettingsError(f"{where}.count: must be at least 1, and there can be {MOST_ROOMS} rooms in all")
    room = _room(table, games, where)
    for number in range(1, count + 1):
        copy = {"id": f"{room.id}-{number}", "name": f"{room.name or room.id} {number}"} if count > 1 else {}
        each = _room(table | copy, games, where)
        if (
            each.id == PRIVATE
            or each.id.startswith((party.ROOM_PREFIX, tournament.ROOM_PREFIX))
            or rooms.setdefault(each.id, each) is not each
        ):
            raise SettingsError(f"{where}.id: {each.id!r} is taken; give each room an id of its own")


def _room(table: Toml, games: Mapping[str, Rules], where: str) -> Room:
    is_party = convert(table.get("party", False), bool, f"{where}.party")
    room = convert({key: table[key] for key in table if key != "party"}, Room, where)
    if room.game not in games:
        raise SettingsError(f"{where}.game: there is no game {room.game!r}{suggest(room.game, games)}")
    rules = games[room.game]
    check_keys(room.clocks, rules.clocks, f"{where}.clocks")
    check_keys(room.options, rules.options, f"{where}.options")
    for name, largest in rules.largest_options.items():
        if room.options.get(name, 0) > largest:
            raise SettingsError(f"{where}.options.{name}: must be from 0 to {largest}")
    if room.seats not in rules.seat_counts:
        raise SettingsError(
            f"{where}.seats: {room.game} seats {rules.seat_counts[0]} to {rules.seat_counts[-1]}"
        )
    _check_losses(room, rules, where)
    if rules.starts_when_ready and (is_party or room.late_join):
        raise SettingsError(f"{where}: party and late_join are not for {room.game}; remove them")
    try:
        clean_line(room.name or room.id, LONGEST_ROOM_NAME)
    except Refusal as refusal:
        raise SettingsError(f"{where}.name: {refusal.message}") from None
    # Without what merely repeats a default, so that spelling one out does not count as a change of room.
    clocks = {name: seconds for name, seconds in room.clocks.items() if seconds != rules.clocks[name]}
    options = {name: value for name, value in room.options.items() if value != rules.options[name]}
    return replace(room, clocks=clocks, options=options, policies=PARTY_POLICIES if is_party else Policies())


def _check_losses(room: Room, rules: Rules, where: str) -> None:
    for name in rules.loss_limits:
        if room.stakes is Stakes.COINS and room.options.get(name) == 0:
            raise SettingsError(
                f"{where}.options.{name}: a coin room needs a limit, since a seat must hold the most "
                f"that it can lose; use 1 or more, such as {rules.options[name]}"
            )
    in_stakes = rules.largest_loss(1, room.seats, room.options)
    if room.stake * in_stakes > LARGEST_SCORE:
        raise SettingsError(
            f"{where}.stake: a game can cost {in_stakes} stakes, and a score is at most {LARGEST_SCORE}; "
            f"use a stake of up to {LARGEST_SCORE // in_stakes}"
            + "".join(f", or limit it with options.{name}" for name in rules.loss_limits)
        )
