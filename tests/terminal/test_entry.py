"""Getting in: rooms as people name them, links, and damaged files."""

import asyncio
from dataclasses import replace
from unittest.mock import AsyncMock

import pytest

from teahouse_client import ClientError, pb
from teahouse_client.receipts import Receipt
from teahouse_terminal.i18n import Say
from teahouse_terminal.i18n.entry import EntrySay
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.places.first_room import ask_until_room_fits
from teahouse_terminal.places.seating import choose_rooms
from teahouse_terminal.players.identity import Identity
from teahouse_terminal.players.profiles import Profiles, SavedPlayer
from teahouse_terminal.players.recent_games import MOST_GAMES
from teahouse_terminal.typed.links import first_route, following

MEI = SavedPlayer("Mei", "secret", registered=False)
ROOMS = [
    pb.RoomList.Entry(room=pb.Room(id=id, game=id.split("-")[0], name=name, seats=3, single_table=single))
    for id, name, single in [
        ("doudizhu-3", "斗地主 大厅", False),
        ("bobing-1", "博饼 研发部", True),
        ("bobing-2", "博饼 大厅", True),
    ]
]


@pytest.fixture
def profiles(tmp_path):
    return Profiles(tmp_path, None)


@pytest.mark.parametrize(
    ("game", "word", "room"),
    [
        (None, "研发部", "bobing-1"),
        (None, "1", "bobing-1"),
        (None, "２", "bobing-2"),
        (None, "DOUDIZHU-3", "doudizhu-3"),
        ("bobing", "大厅", "bobing-2"),
    ],
)
def test_a_room_is_found_by_name_or_number(game, word, room):
    assert [each.id for each in choose_rooms(ROOMS, PlayOptions(game=game, room=word))] == [room]


@pytest.mark.parametrize(("answer", "room"), [("研发部", "研发部"), ("", None)])
def test_the_room_for_a_browser_is_asked_again(answer, room):
    client, ask = AsyncMock(table=None), AsyncMock(side_effect=["大厅", answer])
    client.rooms.return_value = ROOMS
    assert asyncio.run(ask_until_room_fits(client, PlayOptions(room="nowhere"), ask)).room == room


def test_an_ambiguous_room_lists_what_it_could_be():
    with pytest.raises(ClientError) as raised:
        choose_rooms(ROOMS, PlayOptions(room="大厅"))
    rooms = "斗地主 大厅 (doudizhu-3), 博饼 大厅 (bobing-2)"
    assert str(raised.value) == EntrySay.SEVERAL_ROOMS(word="大厅", rooms=rooms)


@pytest.mark.parametrize(
    ("route", "flags", "changes"),
    [
        ("join/ABC234", {}, {"code": "ABC234"}),
        ("join/ABC234", {"watch": ""}, {"watch": "ABC234"}),
        ("join/ABC234", {"room": "1"}, {}),
        ("room/bobing-1", {}, {"room": "bobing-1"}),
        ("table/7", {}, {"room": "#7"}),
        ("party/8888/table/2", {}, {"game": "bobing", "door_code": "8888", "table": "2"}),
        ("party/table/2", {}, {"game": "bobing", "table": "2"}),
        ("join", {}, {}),
    ],
)
def test_a_link_leads_to_its_place(route, flags, changes):
    options = PlayOptions(**flags)
    assert following(first_route([f"http://host:8765/#/{route}"]), options) == replace(options, **changes)


@pytest.mark.parametrize("damage", [b"", b"{", b"[]", b"\xff\xfe", b"[" * 100_000], ids=range(5))
def test_a_damaged_profile_is_named_and_locks_nobody_out(profiles, damage):
    damaged, told = profiles.named("a").path, []
    damaged.write_bytes(damage)
    damaged.with_name("profile-a copy.json").write_text("{}")
    profiles.named("b").save(MEI)
    assert Identity.for_play(profiles, None, "Mei", told.append).profile.name == "b"
    assert told == [EntrySay.PROFILE_SKIPPED(path=damaged)]
    assert damaged.read_bytes() == damage


def test_a_damaged_default_profile_is_kept_each_time(profiles):
    path = profiles.named("default").path
    for number in (1, 2):
        path.write_text(f"broken {number}")
        told, kept = [], path.with_suffix(f".damaged-{number}")
        assert Identity.for_play(profiles, None, "", told.append).profile.load() is None
        assert told == [EntrySay.PROFILE_SET_ASIDE(profile="default", path=kept)]
        assert kept.read_text() == f"broken {number}"


def test_a_damaged_receipt_is_named_and_the_others_count(profiles, tmp_path):
    receipt, told = Receipt("1-1", b"hash", 1, b"bytes", 0), []
    for account_id in (1, 2):
        profiles.receipts.save(account_id, receipt)
    [damaged] = tmp_path.rglob("*-1.json")
    damaged.write_text("{")
    assert profiles.receipts.find("1-1", warn=told.append) == [receipt]
    assert told == [EntrySay.RECEIPT_SKIPPED(path=damaged)]
    with pytest.raises(ClientError) as raised:
        profiles.receipts.find("1-1", 1)
    assert str(raised.value) == Say.DAMAGED_RECEIPT(path=damaged)


def test_recent_games_are_bounded_and_go_with_the_account(profiles, tmp_path):
    recent = profiles.recent_games("Mei")
    for number in range(MOST_GAMES + 3):
        recent.save(7, last := pb.GameResult(game={"id": f"1-{number}"}))
    assert len(list(tmp_path.rglob("*.binpb"))) == MOST_GAMES
    assert recent.find("") == (last, 7)
    recent.forget_latest()
    assert (recent.find(""), recent.find(last.game.id)) == (None, (last, 7))
    profiles.named("default").save(MEI)
    Identity.for_subcommand(profiles, None, print).forget(7)
    assert list(tmp_path.rglob("*.binpb")) == []
