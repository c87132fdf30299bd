import re
import tomllib

import pytest
from msgspec.structs import replace

from teahouse_server.app import DEFAULT_ROOMS, GAMES
from teahouse_server.settings import load
from teahouse_server.settings.rooms import PARTY_POLICIES
from teahouse_server.settings.schema import Limits, Rates, Settings
from teahouse_server.table.room import Durations
from tests.support.settings import EXAMPLE, parse

DEFAULTS = Settings(rooms=DEFAULT_ROOMS)
HALL = '[[rooms]]\nid = "hall"\ngame = "bobing"\nname = "中秋大厅"\n'


def test_the_example_shows_every_key_at_its_default():
    uncommented = re.sub(r"(?m)^#(?=[\w\[])", "", EXAMPLE)
    assert parse(EXAMPLE) == parse(uncommented.partition("[[rooms]]")[0]) == DEFAULTS
    assert len(parse(uncommented).rooms) == 17
    shown = tomllib.loads(uncommented)
    assert set(shown) >= set(Settings.__struct_fields__)
    for name, section in (("limits", Limits), ("rates", Rates), ("durations", Durations)):
        assert set(shown[name]) == set(section.__struct_fields__)


def test_the_effective_settings_read_back():
    assert parse(load.to_toml(DEFAULTS, GAMES)) == DEFAULTS


def test_a_room_overrides_its_game_which_overrides_the_common_durations():
    shared = "[durations]\nturn = 5\ngrace = 6\nready = 7\n"
    shared += "[games.bobing]\nparty = true\ndurations = {grace = 8, ready = 9}\n"
    (room,) = parse(shared + HALL + "durations = {ready = 10}").rooms
    assert (room.policies == PARTY_POLICIES, room.seats, room.durations) == (
        True,
        12,
        Durations(turn=5, grace=8, ready=10),
    )
    rooms = parse(shared).rooms
    assert rooms[0] == replace(DEFAULT_ROOMS[0], durations=Durations(turn=5, grace=6, ready=7))
    assert sum(room.policies == PARTY_POLICIES for room in rooms) == 16


@pytest.mark.parametrize(
    ("encoding", "bom"),
    [("utf-8", ""), ("utf-8", "\ufeff"), ("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff")],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_as_an_editor_saves_it(encoding, bom, newline):
    def saved(text):
        return parse((bom + text).replace("\n", newline).encode(encoding))

    for name in ("①号", "筼筜湖", "茶", "蚤毂虹摆", "Café"):
        assert saved(HALL.replace("中秋大厅", name)).rooms[0].name == name
        assert saved(f'database = "{name}.db"\n').database == f"{name}.db"
    assert saved(EXAMPLE) == saved("[log]") == saved("\n") == saved("") == DEFAULTS


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [
        ("gbk", "line 2 is not UTF-8, so the file may be GBK"),
        ("utf-32", "it is UTF-32, or UTF-16 with no byte-order mark"),
        ("utf-16-le", "it is UTF-32, or UTF-16 with no byte-order mark"),
        ("utf-16-be", "it is UTF-32, or UTF-16 with no byte-order mark"),
    ],
)
def test_any_other_encoding_is_refused_with_the_remedy(encoding, cause):
    for name in ("中", "中秋大厅"):
        with pytest.raises(load.SettingsError, match=f"^{cause}.*; save it as UTF-8"):
            parse(f'\ndatabase = "{name}"'.encode(encoding))


@pytest.mark.parametrize(
    "location",
    [
        "tea@db:5432",
        "tea@db:5432/teahouse",
        "tea@db.example.org/tea",
        "tea@db",
        "db:5432/tea",
        "t@[::1]:5432",
    ],
)
def test_a_databases_address_without_its_scheme_is_no_file_name(location):
    with pytest.raises(load.SettingsError, match="it looks like a connection string"):
        parse(f"database = '{location}'")


@pytest.mark.parametrize(
    "location", ["tea@club.db", "me@home/tea.sqlite3", "./tea@db", r"C:\a@b\tea", "/srv/a@b/t"]
)
def test_a_files_name_may_have_an_at_sign(location):
    assert parse(f"database = '{location}'").database == location


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('databse = "x"', "unknown key 'databse'; did you mean 'database'?"),
        ("port = 1", "unknown key 'port'; put it under a line that says [[listeners]]"),
        (
            '[log]\ndatabase = "x"',
            "log: unknown key 'database'; put it at the top of the file, before any [table]",
        ),
        ("[[listeners]]\nprot = 1", "listeners[1]: unknown key 'prot'; did you mean 'port'?"),
        ('[[listeners]]\nport = "80"', "listeners[1].port: expected a whole number, got text in quotes"),
        ("[limits]\nfragments = 0", "limits.fragments: expected a whole number >= 1"),
        ("[rates]\nchat = {burst = 1}", "rates.chat: needs the key seconds"),
        ('[log]\nformat = "xml"', "log.format: must be one of 'plain', 'json'"),
        ("[durations]\nturn = nan", "durations.turn: expected a number >= 0.05"),
        (
            "[games.bobing.options]\nreward_yixu = 1",
            "games.bobing.options: unknown key 'reward_yixu'; did you mean 'reward_yixiu'?",
        ),
        (
            "[games.doudizhu]\nparty = true",
            "games.doudizhu: party and late_join are not for doudizhu; remove them",
        ),
        (HALL + "seats = 21", "rooms[1].seats: bobing seats 2 to 20"),
        (HALL + "options = {final = 2}", "rooms[1].options.final: must be from 0 to 1"),
        (HALL + "options = {count_erju = 201}", "rooms[1].options.count_erju: must be from 0 to 200"),
        (HALL + HALL, "rooms[2].id: 'hall' is taken; give each room an id of its own"),
        (
            HALL.replace('"hall"', '"大厅"'),
            "rooms[1].id: must be 1 to 32 lower-case letters, digits and hyphens",
        ),
        (HALL.replace("bobing", "bobin"), "rooms[1].game: there is no game 'bobin'; did you mean 'bobing'?"),
        (
            'trusted_proxies = ["nginx"]',
            "trusted_proxies: 'nginx' is no address or network, such as 10.0.0.0/8",
        ),
        ('origins = ["example.org"]', "origins: 'example.org' is not of the form https://play.example.org"),
        (
            "database = “x”",
            "(at line 1, column 12); it has U+201C, where TOML needs plain ASCII quotes, spaces and signs",
        ),
        (r'database = "C:\Users\tea.db"', "put a Windows path in 'single quotes'"),
        (r'database = "D:\tea.db"', "put a Windows path in 'single quotes'"),
        (f"club.name = '{'茶' * 31}'", "club.name: has 31 characters, and may have 30"),
        (HALL + 'stakes = "regex"', "rooms[1].stakes: must be one of 'none', 'points', 'coins'"),
        (HALL + 'stakes = "enum"', "rooms[1].stakes: must be one of 'none', 'points', 'coins'"),
        (HALL + "stakes = 1", "rooms[1].stakes: must be one of 'none', 'points', 'coins'"),
        (HALL + "stake = true", "rooms[1].stake: expected a whole number, got true or false"),
        (HALL + "bots = 1", "rooms[1].bots: expected true or false, got a whole number"),
        ('[[rooms]]\ngame = "bobing"', "rooms[1]: needs the key id"),
        ('[rooms]\nid = "hall"', "rooms: expected a list, got a [table]"),
        ("[[listeners]]\n[[listeners]]\nport = 65536", "listeners[2].port: expected a whole number <= 65535"),
        ("listeners = []", "listeners: expected a list of length >= 1"),
        ("[[listeners]]\n" * 17, "listeners: expected a list of length <= 16"),
        ('origins = ["*", 1.5]', "origins[2]: expected text in quotes, got a number"),
        ("database = 2026-01-01", "database: expected text in quotes, got a date or time"),
        ('log = "json"', "log: expected a [table], got text in quotes"),
        ("[games.doudizhu.clocks]\ngrab = 0", "games.doudizhu.clocks.grab: expected a number >= 0.05"),
        ('[games]\n"a\\nb" = 1', "games.'a\\nb': expected a [table], got a whole number"),
    ],
)
def test_an_error_names_the_key_and_the_fix(text, complaint):
    with pytest.raises(load.SettingsError) as error:
        parse(text)
    assert str(error.value).endswith(complaint)


def test_paths_are_relative_to_the_file(tmp_path):
    (tmp_path / "t.toml").write_text('database = "data/t.db"')
    assert load.read_file(tmp_path / "t.toml", GAMES, DEFAULT_ROOMS).database == str(
        tmp_path / "data" / "t.db"
    )


def test_a_room_name_may_have_emoji_and_odd_spaces():
    name = "👨\u200d👩\u200d👧\u00a0中秋\u3000厅"
    assert parse(HALL.replace("中秋大厅", name)).rooms[0].name == name
