"""Chinese screens hold no English, and their columns line up."""

import argparse
import asyncio
import errno
import re
from importlib.resources import files
from unittest.mock import AsyncMock, Mock

import pytest
from rich.cells import cell_len

from teahouse_client import Fault, Refusal, events, pb
from teahouse_client.errors import BadAddress, Unreachable
from teahouse_protocol.refusal import because
from teahouse_terminal.balance import follow_balance
from teahouse_terminal.commands.accounts import list_accounts
from teahouse_terminal.commands.moderation import ModerationCommands
from teahouse_terminal.commands.prizes import PrizeCommands
from teahouse_terminal.commands.records import RecordCommands, describe_places
from teahouse_terminal.games.display import describe_quote
from teahouse_terminal.i18n import Say, explain, language
from teahouse_terminal.i18n.argparse_words import translate_argparse
from teahouse_terminal.i18n.language import Language, catalogue
from teahouse_terminal.places.seating import list_rooms
from teahouse_terminal.players.guest_name import log_in_as_guest
from teahouse_terminal.ui.event_log import EventLog, describe_result
from teahouse_terminal.ui.overview import rooms_overview
from tests.support.panels import cards, crowded_table, panel_of

CATALOGUES = sorted(
    each.name.removesuffix(".toml") for each in (files("teahouse_terminal.i18n") / "zh").iterdir()
)
# Fields, shell commands, flags, addresses, file endings and cards.
LITERAL = re.compile(
    r"\{.*?\}|%\(\w+\)|`.*?`|--profile default|--[a-z-]+|\w+://[!-~]*|\.[a-z]+|(?<![A-Za-z])[\dTJQKASX]+(?![A-Za-z])"
)
KEYS = {"Tab", "Esc", "PgUp", "Home", "End", "Ctrl"}
PROPER = {"teahouse", "Excel", "CSV", "JSON", "PEM", "MiB", "UTF", "protobuf", "en", "zh"}
NAMES = ["Al", "欧阳小梅" * 4, "梅 2"]


@pytest.fixture(autouse=True)
def chinese(monkeypatch):
    monkeypatch.setattr(language, "_current", Language.CHINESE)


def english_in(text):
    return set(re.findall("[A-Za-z]{2,}", LITERAL.sub(" ", text))) - KEYS - PROPER


@pytest.mark.parametrize("name", CATALOGUES)
def test_no_english_or_dropped_term_is_left(name):
    left = {
        key: english_in(text) | set(re.findall("巫师|主持人|明牌|{detail}", text))
        for key, text in catalogue(Language.CHINESE, name).items()
    }
    assert {key: words for key, words in left.items() if words} == {}


@pytest.mark.parametrize("figures", [{}, {"needed": 12, "limit": 16, "wait_seconds": 90, "character": "*"}])
def test_no_refusal_ends_in_english(figures):
    said = [explain(Refusal(code, "In English.", **figures)) for code in pb.ErrorCode.values()]
    assert [each for each in said if english_in(each)] == []


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (Refusal(pb.ERROR_CODE_NOT_ENOUGH_COINS, "", needed=12), "金币不足，至少要有 12 金币。"),
        (Refusal(pb.ERROR_CODE_RATE_LIMITED, "", wait_seconds=5), "操作太频繁，请 5 秒后再试。"),
        (Refusal(pb.ERROR_CODE_BAD_TEXT, "", character="\x1b"), "内容里不能有字符 U+001B，请删掉。"),
        (Refusal(pb.ERROR_CODE_BAD_NAME, "", limit=16), "名字要有 1 到 16 个字。"),
        (because(pb.CAUSE_SEATS_OUT_OF_RANGE, needed=3, limit=4), "人数须在 3 到 4 之间。"),
        (
            Unreachable.of(Fault.UNREACHABLE, url="ws://a:1/ws", problem="odd"),
            "连不上服务器 ws://a:1/ws，请检查地址和网络",
        ),
        (Unreachable("本机服务器未能启动"), "本机服务器未能启动"),
        (BadAddress("'茶' is no server address"), "服务器地址不对，请写成 192.168.1.20:8765 这样"),
        (OSError(errno.ENOENT, "No such file", "a.json"), "找不到文件或文件夹：a.json"),
    ],
)
def test_an_error_is_said_from_its_figures(error, said):
    assert explain(error) == said


def test_a_latecomer_is_told_once_to_wait():
    assert Say.TRY_LATER(cause=explain(Refusal(pb.ERROR_CODE_GAME_IN_PROGRESS, ""))).count("结束") == 1


def test_the_escape_question_is_that_of_the_rules():
    assert describe_quote(pb.Quote(points=3)) == "现在退出将会扣 3 积分，你真的要退出吗？"
    assert re.match("是 .* 否 ", Say.ASK_LEAVE())


def test_argparse_speaks_chinese(monkeypatch, capsys):
    monkeypatch.setattr(argparse, "_", argparse._)
    translate_argparse()
    with pytest.raises(SystemExit):
        argparse.ArgumentParser(prog="teahouse").parse_args(["茶"])
    assert capsys.readouterr().err == "用法：teahouse [-h]\nteahouse：不认识这些参数：茶\n"


def test_bots_have_chinese_names():
    shown = "\n".join(line.plain for line in panel_of(crowded_table("Bot 2")))
    assert ("机器人#2" in shown, english_in(shown) - {"doudizhu"}) == (True, set())


def test_a_nameless_guest_gets_a_chinese_name_that_is_free():
    client = Mock(log_in_as_guest=AsyncMock(side_effect=[Refusal(pb.ERROR_CODE_NAME_TAKEN, ""), "welcome"]))
    assert asyncio.run(log_in_as_guest(client, "", invitation="")) == "welcome"
    assert re.fullmatch(r"茶客\d{5}", client.log_in_as_guest.call_args.args[0])


def test_losing_the_seat_fetches_the_balance():
    async def story():
        fetched = asyncio.Event()
        client = Mock(get_account=AsyncMock(side_effect=fetched.set))
        follow_balance(client)
        client.listen.call_args.args[0](events.Unseated(pb.SeatVacated.REASON_ESCAPED))
        await asyncio.wait_for(fetched.wait(), 30)
        client.get_account.assert_awaited_once_with()

    asyncio.run(story())


def test_a_replay_takes_no_bot_for_the_reader():
    result = pb.GameResult(
        game={"id": "1-1", "participants": [{"seat": 1, "account_id": 7}, {"seat": 2, "name": "Bot 2"}]},
        ending=pb.ENDING_PLAYED,
        shares=[{"seat": 1}, {"seat": 2, "won": True}],
        view={"doudizhu": {"landlord": 1}},
    )
    assert next(describe_result(result, 0)).plain == Say.ENDED(id="1-1")
    assert next(describe_result(result, 7)).plain == Say.LOST(id="1-1")


def told(log, table):
    return [line.plain for line in log.lines_for(events.Synced(table))]


def test_what_was_played_meanwhile_is_told_once():
    table, log = crowded_table("梅"), EventLog()
    history = table.view.doudizhu.history
    history.add(seat=4, passed={})
    history.add(seat=1, passed={})
    history.add(seat=2, played={"cards": cards("KK")})
    heading, play = told(log, table)
    assert (heading, "KK" in play) == (Say.WHILE_AWAY(), True)
    assert told(log, table) == []
    history.extend([pb.Doudizhu.Action(seat=1, passed={})] * 14)
    lines = told(log, table)
    assert (lines[1], len(lines)) == (Say.EARLIER_MOVES(count=2), 14)
    table.your_seat = 0
    assert told(EventLog(), table) == []


def assert_lined_up(lines, cell):
    starts = [cell_len(line.plain.partition(cell)[0]) for line in lines if cell in line.plain]
    assert starts == starts[:1] * len(NAMES)


def test_rooms_top_and_accounts_line_up():
    rooms = [
        pb.RoomList.Entry(room={"id": "r" * 7 * n, "name": name, "seats": 9}) for n, name in enumerate(NAMES)
    ]
    assert_lined_up(list_rooms(rooms), "9")
    assert_lined_up(rooms_overview(rooms, []), Say.EMPTY_SEAT())
    accounts = [{"name": name, "points": 777} for name in NAMES]
    assert_lined_up(
        describe_places(pb.Leaderboard(entries=[{"account": a, "total": 777} for a in accounts]), 1), "777"
    )
    assert_lined_up(list_accounts([pb.AccountDetails(account=each) for each in accounts]), "777")


def test_who_games_and_prizes_line_up():
    client, screen, pager = AsyncMock(table=None), Mock(), AsyncMock()
    client.rooms.return_value = [
        pb.RoomList.Entry(room={"id": f"r{n}", "name": name}) for n, name in enumerate(NAMES)
    ]
    client.admin.who.return_value = pb.Online(players=[{"name": name, "address": "::1"} for name in NAMES])
    client.profile.return_value = pb.Profile()
    client.results.return_value = pb.ResultList(
        entries=[{"result": {"room_id": f"r{n}", "ending": pb.ENDING_VOID}} for n in range(3)]
    )
    won = {"rank": pb.Party.RANK_FINAL, "count": 1, "table": 1, "rolls": [{"dice": [4] * 6}]}
    client.party.return_value = pb.Party(winnings=[{"name": name, **won} for name in NAMES])

    asyncio.run(ModerationCommands(client, screen).commands["who"](""))
    assert_lined_up(screen.show_page.call_args.args[0], "::1")
    asyncio.run(PrizeCommands(client, screen).commands["prizes"]("按桌"))
    assert_lined_up(screen.show_page.call_args.args[0], "444444")
    asyncio.run(RecordCommands(client, screen, pager, Mock()).commands["games"](""))
    assert_lined_up(asyncio.run(pager.show.call_args.args[1](""))[0], Say.IS_VOID())
