"""Finding a table, and rolling, in the words that people use."""

import asyncio
from unittest.mock import Mock

import pytest

from teahouse_client import ClientError, pb
from teahouse_terminal.commands.lobby import LobbyCommands
from teahouse_terminal.commands.records import _describe_game
from teahouse_terminal.games.bobing import BobingDisplay
from teahouse_terminal.i18n import Say
from teahouse_terminal.i18n.entry import EntrySay
from teahouse_terminal.i18n.language import set_language
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.text.columns import listed
from tests.support import panels

LINK = "http://tea.example:8765/#/"

client = panels.client


@pytest.fixture
def lobby(client):
    return LobbyCommands(client, Mock(), Mock(), PlayOptions())


@pytest.mark.parametrize(
    ("words", "seats", "stake", "turn_s"),
    [
        ("斗地主 三人", 3, 0, 0),
        ("四人斗地主", 4, 0, 0),
        ("4个人，底分2，限时 60 秒", 4, 2, 60),
        ("底分=2 人数=4", 4, 2, 0),
        ("底分2人数4", 4, 2, 0),
        ("stake=2 4人", 4, 2, 0),
    ],
)
def test_a_private_table_as_it_is_asked_for(client, lobby, words, seats, stake, turn_s):
    asyncio.run(lobby.commands["private"](words))
    client.open_private.assert_awaited_once_with(
        "doudizhu", seats=seats, stake=stake, turn_s=turn_s, late_join=False, untimed=False
    )


@pytest.mark.parametrize("words", ["十二人", "限时10分钟"])
def test_a_setting_is_never_half_read(lobby, words):
    with pytest.raises(ClientError) as raised:
        asyncio.run(lobby.commands["private"](words))
    assert str(raised.value) == Say.USAGE_PRIVATE(games="doudizhu|bobing|classic")


@pytest.mark.parametrize("word", ["7号桌", "７ 号桌", f"{LINK}table/7"])
def test_a_table_by_the_name_on_the_screen_or_by_its_link(client, lobby, word):
    asyncio.run(lobby.commands["join"](word))
    client.sit.assert_awaited_once_with(7)
    asyncio.run(lobby.commands["watch"](word))
    client.watch.assert_awaited_once_with(7)


@pytest.mark.parametrize("word", ["K7M0QP", "k1m2qp", "K7M2Q", "K7M2QPP", "Ｋ７Ｍ０ＱＰ"])
@pytest.mark.parametrize("way", ["join", "watch", "--room"])
def test_a_mistyped_code_is_answered_as_a_code(client, lobby, word, way):
    by_flag = LobbyCommands(client, Mock(), Mock(), PlayOptions(room=word))
    with pytest.raises(ClientError) as raised:
        asyncio.run(by_flag.enter() if way == "--room" else lobby.commands[way](word))
    assert str(raised.value) == EntrySay.MISTYPED_CODE(word=word)


@pytest.mark.parametrize("word", ["nowhere", "doudizhu-5", "17"])
def test_a_mistyped_room_is_answered_as_a_room(lobby, word):
    with pytest.raises(ClientError) as raised:
        asyncio.run(lobby.commands["join"](word))
    assert str(raised.value) == Say.NO_SUCH_ROOM(word=word)


@pytest.mark.parametrize("room_id", ["hall1", "hall22"])
def test_a_room_whose_id_looks_like_a_code_is_a_room(client, lobby, room_id):
    client.rooms.return_value = [pb.RoomList.Entry(room={"id": room_id, "game": "doudizhu", "seats": 3})]
    asyncio.run(lobby.commands["join"](room_id))
    assert client.sit.await_args.args == (room_id,)


def test_a_link_pasted_alone_takes_a_seat(client, lobby):
    asyncio.run(lobby.join_by_code(f"{LINK}join/k7m2qp", ""))
    client.join_private.assert_awaited_once_with("k7m2qp")


@pytest.mark.parametrize("word", ["掷骰子", "摇", "博!"])
def test_a_roll_as_it_is_said(word):
    assert BobingDisplay().read_move(word, pb.GameView()) == pb.GameMove(bobing={})


def test_lists_and_private_games_read_as_chinese():
    set_language("zh")
    try:
        assert listed(["小梅", "老王"]) == "小梅、老王"
        assert _describe_game(pb.ResultList.Entry(result={"room_id": "private"}), 0, {})[2] == "好友桌"
    finally:
        set_language("en")
