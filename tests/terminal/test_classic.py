"""Classic Dou Dizhu as it is typed and shown, and the rooms that words choose beside it."""

import asyncio
from unittest.mock import Mock

import pytest

from teahouse_client import ClientError, Refusal, events, pb
from teahouse_protocol.cards import read_ranks
from teahouse_terminal.commands.lobby import LobbyCommands
from teahouse_terminal.commands.records import _describe_profile
from teahouse_terminal.games import DISPLAYS
from teahouse_terminal.i18n import explain, language
from teahouse_terminal.options import PlayOptions
from teahouse_terminal.places.seating import choose_rooms
from teahouse_terminal.text.fitting import fit
from teahouse_terminal.ui.event_log import EventLog
from tests.support import panels
from tests.support.panels import panel_of
from tests.support.world import World

DISPLAY = DISPLAYS["classic"]
BIDDING, PLAYING = (pb.GameView(classic={"phase": phase}) for phase in ("PHASE_BID", "PHASE_PLAY"))
client = panels.client


@pytest.fixture
def chinese(monkeypatch):
    monkeypatch.setattr(language, "_current", language.Language.CHINESE)


def cards(text):
    return {"play": {"ranks": read_ranks(text)}}


@pytest.mark.parametrize(
    ("words", "in_bidding", "in_play"),
    [
        ("3|三", {"bid": 3}, cards("3")),
        ("叫2分|两分|bid 2|我叫 二 分。|叫地主 2分|2 points", {"bid": 2}, {"bid": 2}),
        ("1|一", {"bid": 1}, None),
        ("0", {"bid": 0}, cards("T")),
        ("不叫|不叫了|no bid", {"bid": 0}, {"bid": 0}),
        ("p|pass|过|不要", {"bid": 0}, {"pass_turn": {}}),
        ("王炸", cards("SX"), cards("SX")),
        ("3到7|顺子34567", cards("34567"), cards("34567")),
        ("叫|叫地主|", None, None),
    ],
)
def test_moves_as_they_are_typed(words, in_bidding, in_play):
    for word in words.split("|"):
        for view, move in ((BIDDING, in_bidding), (PLAYING, in_play)):
            assert DISPLAY.read_move(word, view) == (move and pb.GameMove(classic=move)), word


@pytest.mark.parametrize("chosen", language.Language)
def test_a_hint_reads_back_as_itself(chosen, monkeypatch):
    monkeypatch.setattr(language, "_current", chosen)
    hints = [(BIDDING, {"bid": bid}) for bid in range(4)] + [
        (PLAYING, {"pass_turn": {}}),
        (PLAYING, cards("3")),
    ]
    for view, move in hints:
        hint = pb.GameMove(classic=move)
        assert DISPLAY.read_move(DISPLAY.write_move(hint), view) == hint


@pytest.mark.parametrize("amount", [1, 2, 4])
def test_a_bad_bid_is_explained_in_chinese(chinese, amount):
    players = World().seated("classic", 3)
    for player in players:
        player.ask(ready={})
    next(each for each in players if each.deciding).move(pb.GameMove(classic={"bid": 2}))
    player, bad = next(each for each in players if each.deciding), pb.GameMove(classic={"bid": amount})
    with pytest.raises(Refusal) as raised:
        player.move(bad)
    said = explain(raised.value, **DISPLAY.refusal_fields(bad, player.table.view, player.table.your_seat))
    assert said == "不能这样叫。已有人叫 2 分。请输入 3 或「不叫」。"


@pytest.mark.parametrize(
    ("left", "multiplier", "said"),
    [
        (0, 8, "倍数 8：叫 2 分、炸弹 x2、春天 x2。底分 2 x 8 = 每个农民 16。"),
        (5, 6, "倍数 6（封顶）：叫 2 分、炸弹 x2、反春 x2。底分 2 x 6 = 每个农民 12。"),
    ],
)
def test_the_result_accounts_for_the_multiplier(chinese, left, multiplier, said):
    view = {"landlord": 1, "bid": 2, "multiplier": multiplier, "cap": 6 * bool(left), "spring": True}
    view |= {"hands": [{"seat": 1, "count": left}], "history": [{"played": {"kind": "KIND_ROCKET"}}]}
    result = pb.GameResult(
        ending=pb.ENDING_PLAYED, shares=[{"seat": 1, "score": 4 * multiplier}], view={"classic": view}
    )
    assert DISPLAY.result(result, 1, str)[-1].plain.strip() == said


def test_a_small_window_keeps_the_hand_and_the_question():
    players = World().seated("classic", 3)
    for player in players:
        player.ask(ready={})
    lines = panel_of(next(each for each in players if each.deciding).table)[1:]
    shown = " ".join(row.plain for row in fit(lines, [], [], columns=40, rows=6).table)
    assert "Your hand" in shown
    assert "1, 2, 3 or pass." in " ".join(shown.split())


def chosen(rooms, **options):
    try:
        return [room.id for room in choose_rooms(rooms, PlayOptions(**options))]
    except ClientError:
        return None


def test_what_chose_a_room_before_the_classic_game_chooses_it_still():
    rooms = list(World().guest().ask(list_rooms={}).room_list.rooms)
    before = [each for each in rooms if each.room.game != "classic"]
    words = {word for each in before for word in (each.room.id, each.room.name, *each.room.name.split())}
    for options in [
        {},
        {"seats": 3},
        {"seats": 4},
        {"bots": True},
        *({"room": w} for w in {*words, "1", "3"}),
    ]:
        assert chosen(rooms, **options) == chosen(before, **options), options
    assert chosen(rooms, game="classic") == ["classic", "classic-coins"]


@pytest.mark.parametrize("words", ["classic", "经典", "经典斗地主 三人", "经典 斗地主", "斗地主 经典 底分2"])
def test_a_private_table_by_any_name_of_the_game(client, words):
    asyncio.run(LobbyCommands(client, Mock(), Mock(), PlayOptions()).commands["private"](words))
    assert client.open_private.await_args.args == ("classic",)


def test_a_declared_bot_is_marked_wherever_it_is_named():
    world = World()
    players = [world.guest("Mei"), world.guest("Alpha", bot=True), world.guest("Lan")]
    for player in players:
        player.ask(sit={"room_id": "classic"})
    log, table = EventLog(), players[0].table
    list(log.lines_for(events.Synced(table)))
    [chat] = log.lines_for(events.Chatted(pb.Chat(seat=2, name="Alpha", text="hi")))
    profile = _describe_profile(pb.Profile(account=players[1].account()))
    for text in ("\n".join(line.plain for line in panel_of(table)), chat.plain, profile[0].plain):
        assert text.count("[bot]") == text.count("[bot] Alpha") == text.count("Alpha") > 0
    with pytest.raises(Refusal) as raised:
        world.guest("[bot] Wu")
    assert raised.value.code == pb.ERROR_CODE_BAD_NAME
